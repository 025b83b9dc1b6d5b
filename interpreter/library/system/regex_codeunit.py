"""Codeunit Regex, with its tables Matches, Groups, Captures and Regex Options. Positions count from 0."""

import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from interpreter.library.arguments import check_range
from interpreter.library.properties import readable
from interpreter.library.registry import F, builtin, data_type
from interpreter.library.streams import encoded
from interpreter.library.system.expressions import OPTIONS, Expression, Match, expression
from interpreter.runtime.records import writing
from interpreter.runtime.records.record import Record
from interpreter.runtime.utf16 import joined, units
from interpreter.runtime.values import List, Ref
from sqlengine.errors import DataError
from sqlengine.values.types import Value

_OWNER = 'Codeunit "Regex"'
_PARAMETERS = {
    "text": "Input: Text",
    "pattern": "Pattern: Text",
    "replacement": "Replacement: Text",
    "count": "Count: Integer",
    "start": "StartAt: Integer",
    "length": "Length: Integer",
    "options": 'var RegexOptions: Record "Regex Options"',
    "matches": 'var Matches: Record "Matches"',
    "parts": "var Array: List of [Text]",
}
_ESCAPED = {"\t": "t", "\n": "n", "\f": "f", "\r": "r"}
_UNESCAPED = {letter: character for character, letter in _ESCAPED.items()} | {"a": "\a", "e": "\x1b", "v": "\v"}


@data_type(_OWNER)
@dataclass(slots=True)
class Regex:
    current: Expression | None = None
    milliseconds: int = 1000
    found: list[Match] = field(default_factory=list)
    grouped: Match = None
    cache_size: int = 15

    @property
    def expression(self) -> Expression:
        if self.current is None:
            raise DataError("Regex is not Instantiated. Call Regex first, or use an overload that takes a pattern.")
        return self.current

    def matches(self, text: str, start: int | None = None) -> Iterator[Match]:
        return self.expression.matches(units(text), start, self.milliseconds)


def _value(record: Record, name: str) -> Value:
    return record.value(record.table.field(name))


@builtin(f"{_OWNER}.Regex(Pattern: Text, {_PARAMETERS['options'].replace(':', '?:')})")
def set_pattern(regex: Regex, pattern: str, options: Record | None = None) -> None:
    """Sets the pattern for the calls that name none."""
    regex.milliseconds = 1000 if options is None else _value(options, "MatchTimeoutInMs")
    check_range("Regex", "MatchTimeoutInMs", regex.milliseconds, 1000, 10_000)
    regex.current = expression(pattern, frozenset(name for name in OPTIONS if options and _value(options, name)))


def _searching(name: str, result: str, *shapes: str, last: str = "", example: Any = None) -> Callable[[F], F]:
    """Declares each shape of arguments three times: with a pattern and options, with a pattern, and with neither."""

    def declare_one(function: Callable[..., Value], names: list[str]) -> None:
        def call(regex: Regex, *values: Value) -> Value:
            arguments = dict(zip(names, values, strict=True))
            if "pattern" in arguments:
                set_pattern(regex, arguments.pop("pattern"), arguments.pop("options", None))
            return function(regex, **arguments)

        call.__doc__ = function.__doc__
        parameters = ", ".join(_PARAMETERS[each] for each in names)
        builtin(f"{_OWNER}.{name}({parameters}){result}", example=example)(call)

    def declare(function: F) -> F:
        for shape in shapes:
            for form in (f"pattern {shape}", f"pattern {shape} options", shape):
                declare_one(function, f"text {form} {last}".split())
        return function

    return declare


@_searching(
    "IsMatch",
    ": Boolean",
    "",
    "start",
    example=(r"var Regex: Codeunit Regex; begin Message('%1', Regex.IsMatch('SO-12', '^[A-Z]+-\d+$')); end;", "Yes"),
)
def is_match(regex: Regex, text: str, start: int | None = None) -> bool:
    """Whether a regular expression matches anywhere in the input."""
    return next(regex.matches(text, start), None) is not None


@_searching(
    "Match",
    "",
    "",
    "start",
    "start length",
    last="matches",
    example=(
        r"var Regex: Codeunit Regex; Found: Record Matches; begin Regex.Match('a12 b345', '\d+', Found); "
        "Found.FindLast(); Message(Found.ReadValue()); end;",
        "345",
    ),
)
def match(regex: Regex, text: str, matches: Record, start: int | None = None, length: int | None = None) -> None:
    """Fills Matches with every match of a regular expression."""
    regex.found = list(regex.matches(text if length is None else units(text)[: (start or 0) + length], start))
    _fill(matches, (_row(each.string, each.span(), Success=True) for each in regex.found))


@_searching(
    "Replace",
    ": Text",
    "replacement",
    "replacement count",
    "replacement count start",
    example=(r"var Regex: Codeunit Regex; begin Message(Regex.Replace('a-1', '(\w)-(\d)', '$2$1')); end;", "1a"),
)
def replace(regex: Regex, text: str, replacement: str, count: int = -1, start: int | None = None) -> str:
    """Replaces the matches of a regular expression. `$1` and `${name}` stand for groups."""
    found = _first(regex, text, start, count if count >= 0 else None)
    return joined("".join(_between(text, found, lambda each: [regex.expression.expand(each, replacement)])))


@_searching("Split", "", "", "count", "count start", last="parts")
def split(regex: Regex, text: str, parts: Ref, count: int = 0, start: int | None = None) -> None:
    """Adds the parts between the matches of a regular expression, and its groups, to a list: Count parts at most."""
    found = _first(regex, text, start, count - 1 if count > 0 else None)
    groups = list(regex.expression.groups.values())[1:]
    pieces = _between(text, found, lambda each: [each[group] for group in groups if each[group] is not None])
    parts.value.extend(map(joined, pieces))


def _first(regex: Regex, text: str, start: int | None, count: int | None) -> list[Match]:
    """In the order of the text, also when the search runs backwards."""
    return sorted(islice(regex.matches(text, start), count), key=lambda each: each.span())


def _between(text: str, found: list[Match], instead: Callable[[Match], list[str]]) -> Iterator[str]:
    text, at = units(text), 0
    for each in found:
        yield text[at : each.start()]
        yield from instead(each)
        at = each.end()
    yield text[at:]


def _row(text: str, span: tuple[int, int], **others: Value) -> dict[str, Value]:
    start, end = span
    return {"Index": max(start, 0), "Length": end - start, "ValueBlob": encoded(text[start:end], "utf-8"), **others}


def _fill(record: Record, rows: Iterable[dict[str, Value]]) -> None:
    writing.delete_all(record)
    record.init()
    for number, values in enumerate(rows):
        record.set_value(record.table.primary_key[0], number)
        for name, value in values.items():
            record.set_value(record.table.field(name), value)
        writing.succeed(writing.insert(record))
    record.find("-")


def _match_at(regex: Regex, matches: Record) -> Match:
    index = _value(matches, "MatchIndex")
    if not 0 <= index < len(regex.found):
        raise DataError(f"The last call of Match on this Regex found no match with the index {index}.")
    return regex.found[index]


@builtin(f'{_OWNER}.Groups({_PARAMETERS["matches"]}, var Groups: Record "Groups")')
def groups_of(regex: Regex, matches: Record, groups: Record) -> None:
    """Fills Groups with those of the current match. Group 0 is the whole of it."""
    found = regex.grouped = _match_at(regex, matches)
    named = regex.expression.groups.items()
    _fill(groups, (_row(found.string, found.span(at), Name=name, Success=found[at] is not None) for name, at in named))


@builtin(f'{_OWNER}.Captures(var Groups: Record "Groups", var Captures: Record "Captures")')
def captures_of(regex: Regex, groups: Record, captures: Record) -> None:
    """Fills Captures with every text that the current group matched."""
    index = regex.expression.groups.get(_value(groups, "Name"))
    if regex.grouped is None or index is None or index > regex.grouped.re.groups:
        raise DataError("Call Groups before Captures.")
    _fill(captures, (_row(regex.grouped.string, span) for span in regex.grouped.spans(index)))


@builtin(f"{_OWNER}.MatchResult({_PARAMETERS['matches']}, Replacement: Text): Text")
def match_result(regex: Regex, matches: Record, replacement: str) -> str:
    """What a replacement expands to for the current match."""
    return joined(regex.expression.expand(_match_at(regex, matches), replacement))


@builtin(f"{_OWNER}.GetGroupNames(GroupNames: List of [Text])")
def group_names(regex: Regex, names: List) -> None:
    """Adds the names of the pattern's groups to a list."""
    names.extend(regex.expression.groups)


@builtin(f"{_OWNER}.GetGroupNumbers(GroupNumbers: List of [Integer])")
def group_numbers(regex: Regex, numbers: List) -> None:
    """Adds the numbers of the pattern's groups to a list."""
    numbers.extend(range(len(regex.expression.groups)))


@builtin(f"{_OWNER}.GroupNameFromNumber(Number: Integer): Text")
def group_name(regex: Regex, number: int) -> str:
    """The name of a group; empty if there is none."""
    return dict(enumerate(regex.expression.groups)).get(number, "")


@builtin(f"{_OWNER}.GroupNumberFromName(Name: Text): Integer")
def group_number(regex: Regex, name: str) -> int:
    """The number of a group; -1 if there is none."""
    names = list(regex.expression.groups)
    return names.index(name) if name in names else -1


@builtin(f"{_OWNER}.Escape(String: Text): Text")
def escape(regex: Regex, text: str) -> str:
    """A pattern that matches exactly this text."""
    return re.sub(r"[\\*+?|{\[()^$.# \t\n\f\r]", lambda sign: "\\" + _ESCAPED.get(sign[0], sign[0]), text)


@builtin(f"{_OWNER}.Unescape(String: Text): Text")
def unescape(regex: Regex, text: str) -> str:
    """The reverse of Escape."""

    def character(escaped: re.Match[str]) -> str:
        return chr(int(escaped[1][1:], 16)) if escaped[1] else _UNESCAPED.get(escaped[2], escaped[2])

    return joined(re.sub(r"(?s)\\(?:(u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2})|(.))", character, text))


@builtin(f"{_OWNER}.GetHashCode(): Integer")
def hash_code(regex: Regex) -> int:
    """A number made from the pattern."""
    return zlib.crc32(encoded(regex.expression.pattern, "utf-8")) >> 1


readable(f"{_OWNER}.GetCacheSize(): Integer", "cache_size", "What SetCacheSize was given, or 15.")


@builtin(f"{_OWNER}.SetCacheSize(CacheSize: Integer)")
def set_cache_size(regex: Regex, size: int) -> None:
    """Is only remembered: ToolBox keeps compiled patterns by itself."""
    regex.cache_size = size
