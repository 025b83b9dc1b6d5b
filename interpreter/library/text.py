"""The methods of Text, Code and Label, and SecretText."""

import re
from collections.abc import Iterable

from interpreter.library.arguments import HIGHEST, LONGEST_PADDING, check_range
from interpreter.library.registry import builtin, data_type
from interpreter.runtime.utf16 import joined, units
from interpreter.runtime.values import List
from sqlengine.errors import DataError


@builtin("Text.Contains(Value: Text): Boolean", example=("'ledger'.Contains('edge')", "Yes"), inline="part in text")
def contains(text: str, part: str) -> bool:
    """Whether Value occurs in the text, minding case."""
    return part in text


@builtin(
    "Text.StartsWith(Value: Text): Boolean", example=("'INV-1'.StartsWith('inv')", "No"), inline="text.startswith(part)"
)
def starts_with(text: str, part: str) -> bool:
    """Whether the text begins with Value, minding case."""
    return text.startswith(part)


@builtin(
    "Text.EndsWith(Value: Text): Boolean", example=("'may.csv'.EndsWith('.csv')", "Yes"), inline="text.endswith(part)"
)
def ends_with(text: str, part: str) -> bool:
    """Whether the text ends with Value, minding case."""
    return text.endswith(part)


@builtin("Text.IndexOf(Value: Text, StartIndex?: Integer): Integer", example=("'a/b/c'.IndexOf('/', 3)", "4"))
def index_of(text: str, part: str, start: int = 1) -> int:
    """The position of the first Value at or after StartIndex, from 1; 0 when it is absent."""
    if start == 1 and text.isascii():
        return text.find(part) + 1
    return _from("IndexOf", text, start).find(units(part), start - 1) + 1


def _from(method: str, text: str, start: int) -> str:
    """The text in units, once `start` is known to lie in it or just after it."""
    text = units(text)
    check_range(method, "StartIndex", start, 1, len(text) + 1)
    return text


@builtin("Text.LastIndexOf(Value: Text, StartIndex?: Integer): Integer", example=("'a/b/c'.LastIndexOf('/')", "4"))
def last_index_of(text: str, part: str, start: int | None = None) -> int:
    """The position of the last Value, searching backwards from StartIndex; 0 when it is absent."""
    return _from("LastIndexOf", text, 1 if start is None else start).rfind(units(part), 0, start) + 1


@builtin(
    "Text.IndexOfAny(Values: Text, StartIndex?: Integer): Integer", example=("'AB-12'.IndexOfAny('0123456789')", "4")
)
def index_of_any(text: str, characters: str, start: int = 1) -> int:
    """The position of the first of any of some characters; 0 when there is none."""
    text = _from("IndexOfAny", text, start)
    found = re.compile(f"[{re.escape(units(characters))}]").search(text, start - 1) if characters else None
    return found.end() if found else 0


@builtin("Text.IndexOfAny(Values: List of [Char], StartIndex?: Integer): Integer")
def index_of_any_listed(text: str, characters: List, start: int = 1) -> int:
    """The position of the first of any of some characters; 0 when there is none."""
    return index_of_any(text, "".join(map(chr, characters)), start)


@builtin("Text.Substring(StartIndex: Integer, Count?: Integer): Text", example=("'budget'.Substring(4, 20)", "get"))
def substring(text: str, start: int, count: int = HIGHEST) -> str:
    """At most Count characters from StartIndex, which must lie in the text or just after it."""
    if 0 < start <= len(text) and count >= 0 and text.isascii():
        return text[start - 1 : start - 1 + count]
    check_range("Substring", "Count", count, 0)
    return joined(_from("Substring", text, start)[start - 1 : start - 1 + count])


@builtin("Text.Remove(StartIndex: Integer, Count?: Integer): Text", example=("'budget'.Remove(1, 3)", "get"))
def remove(text: str, start: int, count: int | None = None) -> str:
    """The text without Count characters from StartIndex, or without all from there."""
    text = _from("Remove", text, start)
    if count is None:
        return joined(text[: start - 1])
    check_range("Remove", "Count", count, 0, len(text) - start + 1)
    return joined(text[: start - 1] + text[start - 1 + count :])


@builtin(
    "Text.Replace(OldValue: Text, NewValue: Text): Text",
    example=("'a b c'.Replace(' ', '_')", "a_b_c"),
    inline="text.replace(old, new) if old else replace(text, old, new)",
)
def replace(text: str, old: str, new: str) -> str:
    """The text with every OldValue replaced."""
    if not old:
        raise DataError("The OldValue of Replace cannot be an empty string.")
    return text.replace(old, new)


@builtin("Text.PadLeft(Count: Integer, Char?: Char): Text", example=("'731'.PadLeft(6, '0')", "000731"))
def pad_left(text: str, length: int, filler: int = 32) -> str:
    """Pads on the left to at least Count characters."""
    return _padding("PadLeft", text, length, filler) + text


@builtin("Text.PadRight(Count: Integer, Char?: Char): Text", example=("'731'.PadRight(5, '.')", "731.."))
def pad_right(text: str, length: int, filler: int = 32) -> str:
    """Pads on the right to at least Count characters."""
    return text + _padding("PadRight", text, length, filler)


def _padding(method: str, text: str, length: int, filler: int) -> str:
    check_range(method, "Count", length, 0, LONGEST_PADDING)
    return chr(filler) * (length - len(units(text)))


@builtin("Text.Split(Separator: Text): List of [Text]", inline="List(text.split(separator) if separator else [text])")
def split_at(text: str, separator: str) -> List:
    """The parts between separators, empty ones included."""
    return List(text.split(separator) if separator else [text])


@builtin("Text.Split(Separators...: Text): List of [Text]", example=("'x;;y'.Split(';').Count()", "3"))
def split(text: str, *separators: str) -> List:
    """The parts between separators, empty ones included. With no separator, it splits at each white space."""
    pattern = "|".join(map(re.escape, filter(None, separators))) if separators else r"\s"
    return List(re.split(pattern, text) if pattern else [text])


@builtin(
    "Text.Split(Separators: List of [Text]): List of [Text]", "Text.Split(Separators: List of [Char]): List of [Text]"
)
def split_at_listed(text: str, separators: Iterable[str | int]) -> List:
    """The parts between separators, empty ones included."""
    return split(text, *(chr(separator) if isinstance(separator, int) else separator for separator in separators))


@builtin("Text.Trim(): Text", example=("' due '.Trim()", "due"), inline="text.strip()")
def trim(text: str) -> str:
    """The text without white space at either end."""
    return text.strip()


@builtin("Text.TrimStart(Chars?: Text): Text", example=("'00120'.TrimStart('0')", "120"))
def trim_start(text: str, characters: str = "") -> str:
    """The text without any of a set of characters, or white space, at its start."""
    return text.lstrip(characters or None)


@builtin("Text.TrimEnd(Chars?: Text): Text", example=("'a, b, '.TrimEnd(', ')", "a, b"))
def trim_end(text: str, characters: str = "") -> str:
    """The text without any of a set of characters, or white space, at its end."""
    return text.rstrip(characters or None)


@data_type("SecretText")
def new_secret() -> str:
    return ""


@builtin("SecretText.IsEmpty(): Boolean", example=("SecretStrSubstNo('').IsEmpty()", "Yes"))
def secret_is_empty(secret: str) -> bool:
    """Whether the secret has no characters."""
    return not secret


@builtin(
    "SecretText.Unwrap(): Text", example=("SecretStrSubstNo('Bearer %1', SecretStrSubstNo('k')).Unwrap()", "Bearer k")
)
def unwrap(secret: str) -> str:
    """The secret as plain text. Business Central online does not allow this."""
    return secret
