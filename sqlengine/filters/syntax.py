"""The shape of a filter's text, before any field gives its values a type. `&` binds tighter than `|`."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

from sqlengine.errors import DataError

MAX_LENGTH = 200_000
MAX_TERMS = 10_000  # SQLite takes 32,766 values in a statement
MAX_DEPTH = 40

# A quote opens a value only at its start, so that O'Brien needs none.
_VALUE = r"""(?:[@*?]*+'(?:[^']|'')*+'[*?]*+\s*+|(?![@*?]*+')(?:[^&|()<>=.]|\.(?!\.))*+)"""
_TERM = re.compile(rf"\s*+(?:(@?)(<>|<=|>=|<|>|=)\s*+)?({_VALUE})(?:(\.\.)\s*+({_VALUE}))?")
_QUOTED = re.compile(r"([*?]*)'(.*)'([*?]*)", re.DOTALL)
_SIGN = re.compile(r"\s*+(.?)", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Word:
    """A value without its quotes."""

    text: str
    ignore_case: bool


@dataclass(frozen=True, slots=True)
class Term:
    operator: str  # empty when none is written
    word: Word


@dataclass(frozen=True, slots=True)
class Range:
    low: Word | None
    high: Word | None


@dataclass(frozen=True, slots=True)
class Group:
    sign: str  # & or |
    parts: tuple["Expression", ...]


Expression: TypeAlias = Term | Range | Group


@lru_cache(maxsize=256)
def read_expression(text: str) -> Expression:
    if len(text) > MAX_LENGTH:
        raise DataError(f"A filter can have at most {MAX_LENGTH:,} characters.")
    return _Reader(text).whole()


class _Reader:
    def __init__(self, text: str) -> None:
        self._text = text
        self._position = self._terms = 0

    def whole(self) -> Expression:
        expression = self._group("|", 0)
        if not self._take(""):
            raise DataError(
                f"Did not expect '{self._text[self._position :].lstrip()[0]}'. "
                "Put a value in single quotes if it contains & | ( ) < > or =."
            )
        return expression

    def _take(self, sign: str) -> bool:
        match = _SIGN.match(self._text, self._position)
        if not match or match[1] != sign:
            return False
        self._position = match.end()
        return True

    def _group(self, sign: str, depth: int) -> Expression:
        parts: list[Expression] = []
        while not parts or self._take(sign):
            parts.append(self._group("&", depth) if sign == "|" else self._operand(depth))
        return parts[0] if len(parts) == 1 else Group(sign, tuple(parts))

    def _operand(self, depth: int) -> Expression:
        if not self._take("("):
            return self._term()
        if depth == MAX_DEPTH:
            raise DataError(f"Parentheses can be nested at most {MAX_DEPTH} deep.")
        expression = self._group("|", depth + 1)
        if not self._take(")"):
            raise DataError("A right parenthesis is missing.")
        return expression

    def _term(self) -> Term | Range:
        self._terms += 1
        if self._terms > MAX_TERMS:
            raise DataError(f"A filter can have at most {MAX_TERMS:,} values and ranges.")
        match = _TERM.match(self._text, self._position)
        if not match:
            raise DataError("A closing quote is missing.")
        self._position = match.end()
        at, operator, first, dots, second = match.groups("")
        low, high = _word(at + first), _word(second)
        if dots and operator:
            raise DataError(f"A range cannot follow '{operator}'.")
        if dots and (low or high):
            return Range(low, high)
        if not low:
            raise DataError("A value is missing.")
        return Term(operator, low)


def _word(written: str) -> Word | None:
    written = written.strip()
    text = written.removeprefix("@")
    if not text:
        return None
    ignore_case = text != written
    if quoted := _QUOTED.fullmatch(text):
        text = quoted[1] + quoted[2].replace("''", "'") + quoted[3]
    return Word(text, ignore_case)
