"""#if and #define. Directives and the code that they leave out become blanks, so every offset stays as it was."""

import re
from dataclasses import dataclass
from typing import Any

from interpreter.syntax.builder import parse
from interpreter.syntax.lexer import COMMENT, QUOTED, STRING, UNCLOSED
from interpreter.syntax.source import SourceText, Span
from interpreter.syntax.tree import Binary, Literal, Name, Unary

_DIRECTIVE = r"^[ \t\ufeff]*+(?P<line>\#[ \t]*+(?P<word>\w*+)[^\n]*+)"
_IN_SKIPPED_CODE = re.compile(_DIRECTIVE, re.MULTILINE)
_IN_CODE = re.compile(rf"{_DIRECTIVE}|{COMMENT}|{STRING}|{QUOTED}|{UNCLOSED}", re.MULTILINE)
_MAY_MATTER = re.compile(r"\#[ \t]*+(?:if|elif|else|endif|define|undef)\b", re.IGNORECASE)


@dataclass(slots=True)
class _Branch:
    opening: Span
    is_active: bool
    is_decided: bool  # no later arm can be taken


def preprocess(text: str, symbols: frozenset[str] = frozenset()) -> tuple[str, list[tuple[Span, str]]]:
    """The text to parse, and what is wrong with the directives."""
    return _Preprocessor(text, symbols).run() if _MAY_MATTER.search(text) else (text, [])


class _Preprocessor:
    def __init__(self, text: str, symbols: frozenset[str]) -> None:
        self._source = SourceText(text)
        self._symbols = {symbol.lower() for symbol in symbols}
        self._branches: list[_Branch] = []
        self._errors: list[tuple[Span, str]] = []

    @property
    def _is_active(self) -> bool:
        return not self._branches or self._branches[-1].is_active

    def run(self) -> tuple[str, list[tuple[Span, str]]]:
        text, pieces = self._source.text, []
        done = position = 0
        while match := (_IN_CODE if self._is_active else _IN_SKIPPED_CODE).search(text, position):
            position = match.end()
            if match["line"]:
                kept_until = match.start() if self._is_active else done
                pieces += [text[done:kept_until], _blank(text[kept_until:position])]
                done = position
                self._obey(match["word"].lower(), Span(*match.span("line")), Span(match.end("word"), position))
        pieces.append(text[done:] if self._is_active else _blank(text[done:]))
        self._errors += [(branch.opening, "This #if has no #endif.") for branch in self._branches[-1:]]
        return "".join(pieces), self._errors

    def _obey(self, word: str, line: Span, argument: Span) -> None:
        if word == "if":
            self._branches.append(_Branch(line, False, not self._is_active))
        if word in ("if", "elif", "else", "endif") and not self._branches:
            self._errors.append((line, f"This #{word} has no #if."))
        elif word in ("if", "elif", "else"):
            branch = self._branches[-1]
            branch.is_active = not branch.is_decided and (word == "else" or self._holds(self._read(argument), line))
            branch.is_decided |= branch.is_active
        elif word == "endif":
            self._branches.pop()
        elif self._is_active and word not in ("pragma", "region", "endregion"):
            self._define(word, line, argument)

    def _define(self, word: str, line: Span, argument: Span) -> None:
        if word not in ("define", "undef"):
            self._errors.append((line, f"There is no directive #{word}."))
        elif isinstance(symbol := self._read(argument), Name):
            (self._symbols.add if word == "define" else self._symbols.discard)(symbol.key)
        else:
            self._errors.append((line, f"Expected one name after #{word}."))

    def _read(self, argument: Span) -> Any:
        expression, errors = parse(self._source, "expression", argument)
        return None if errors else expression

    def _holds(self, condition: Any, line: Span) -> bool:
        match condition:
            case Name():
                return condition.key in self._symbols
            case Literal(value=bool(value)):
                return value
            case Unary(operator="not"):
                return not self._holds(condition.operand, line)
            case Binary(operator="and"):
                return self._holds(condition.left, line) and self._holds(condition.right, line)
            case Binary(operator="or"):
                return self._holds(condition.left, line) or self._holds(condition.right, line)
        self._errors.append((line, "A directive's condition is made of names, 'not', 'and', 'or' and parentheses."))
        return False


def _blank(text: str) -> str:
    return "\n".join(" " * len(line) for line in text.split("\n"))
