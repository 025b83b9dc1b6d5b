"""Regular expressions as .NET reads them, run by the `regex` library, which has its syntax and a time limit."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import Any, TypeAlias

from interpreter.library.arguments import check_range
from interpreter.runtime.utf16 import units
from sqlengine.errors import DataError

Match: TypeAlias = Any

_FLAGS = {
    "IgnoreCase": "i",
    "Multiline": "m",
    "Singleline": "s",
    "IgnorePatternWhitespace": "x",
    "RightToLeft": "r",
    "ECMAScript": "a",
}
OPTIONS = (*_FLAGS, "ExplicitCapture")

_DIALECT = re.compile(
    r"""\\k[<'](?P<reference>\w+)[>'] | \(\?'(?P<group>\w+)' | \\(?P<number>[1-9])(?![0-9]) | \\.
    | \[(?P<set>(?:[^\[\]\\]|\\.)+)-\[(?P<without>(?:[^\[\]\\]|\\.)+)\]\]""",
    re.DOTALL | re.VERBOSE,
)
_ESCAPES = {r"\z": r"\Z", r"\Z": r"(?=\n?\Z)", r"\e": "\x1b"}
_SUBSTITUTION = re.compile(r"\$(?:([0-9]{1,9})|\{(\w+)\}|([$&`'_+]))")
_CHARACTERS_A_SECOND = 100_000  # .NET limits each match and `regex` the whole search, so a long text gets longer


def _translated(indexes: Sequence[int], part: re.Match[str]) -> str:
    if part["reference"]:
        return f"(?P={part['reference']})"
    if part["group"]:
        return f"(?P<{part['group']}>"
    if part["set"]:
        return f"(?:(?![{part['without']}])[{part['set']}])"
    if part["number"] and int(part["number"]) < len(indexes):
        return rf"\g<{indexes[int(part['number'])]}>"
    return _ESCAPES.get(part[0], part[0])


def _compiled(pattern: str, options: frozenset[str], indexes: Sequence[int] = ()) -> Any:
    """`indexes` has the library's number for each of .NET's group numbers."""
    import regex

    flags = "".join(f"(?{flag})" for option, flag in _FLAGS.items() if option in options)
    try:
        return regex.compile(flags + _DIALECT.sub(partial(_translated, indexes), units(pattern)))
    except (regex.error, OverflowError, ValueError) as error:
        raise DataError(f"Invalid pattern '{pattern[:250]}': {error}.") from None


class Expression:
    def __init__(self, pattern: str, options: frozenset[str]) -> None:
        draft = _compiled(pattern, options)
        self.pattern = pattern
        self.backwards = "RightToLeft" in options
        named = dict(sorted(draft.groupindex.items(), key=lambda group: group[1]))
        last = 0 if "ExplicitCapture" in options else draft.groups
        unnamed = [index for index in range(last + 1) if index not in named.values()]
        # By .NET's names, in the order of its numbers: it counts the named groups after all the others.
        self.groups: dict[str, int] = {str(number): index for number, index in enumerate(unnamed)} | named
        self._compiled = _compiled(pattern, options, list(self.groups.values()))

    def matches(self, text: str, start: int | None, milliseconds: int) -> Iterator[Match]:
        """`text` is in UTF-16 units."""
        check_range("Regex", "StartAt", start or 0, 0, len(text))
        first, last = (None, start) if self.backwards else (start, None)
        seconds = milliseconds / 1000 + len(text) / _CHARACTERS_A_SECOND
        try:
            yield from self._compiled.finditer(text, first, last, timeout=seconds)
        except TimeoutError:
            raise DataError(f"The Regex engine has timed out while trying to match '{self.pattern[:250]}'.") from None

    def expand(self, match: Match, replacement: str) -> str:
        indexes, text = list(self.groups.values()), match.string

        def substituted(part: re.Match[str]) -> str:
            if sign := part[3]:
                spans = {"&": match.span(), "`": (0, match.start()), "'": (match.end(), None), "_": (0, None)}
                return "$" if sign == "$" else str(text[slice(*spans.get(sign) or match.span(indexes[-1]))])
            name = part[1] or part[2]
            index = indexes[int(name)] if name.isdecimal() and int(name) < len(indexes) else self.groups.get(name)
            return part[0] if index is None else match[index] or ""

        return _SUBSTITUTION.sub(substituted, replacement)


expression = lru_cache(maxsize=128)(Expression)
