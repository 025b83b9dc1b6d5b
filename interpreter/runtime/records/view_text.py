"""Views and positions as the texts of GetView, SetView, GetPosition and SetPosition.

With names, fields go by caption and values by the region. Without, they are `Field3` and the same in every region.
"""

import re
from collections.abc import Callable
from functools import cached_property
from typing import TypeVar

from interpreter.runtime.records.record import Record
from interpreter.runtime.records.values import from_row
from sqlengine.errors import DataError, did_you_mean
from sqlengine.filters.parser import read_value
from sqlengine.filters.predicates import Compare, Predicate
from sqlengine.filters.text import filter_text, value_text
from sqlengine.schema.model import Field
from sqlengine.values.region import INVARIANT, Region

T = TypeVar("T")

_PIECE = re.compile(r"(?<![^\s(|&=<>.@*?])'(?:[^']|'')*+'|[^()]|([()])")  # a quoted value hides its parentheses
_QUOTED = re.compile(r"""'((?:[^']|'')*)'|"(.*)["]""", re.DOTALL)


def get_view(record: Record, use_names: bool) -> str:
    region, link = (record.session.region, "FILTER") if use_names else (INVARIANT, "1")
    text = f"VERSION(1) SORTING({','.join(_name(field, use_names) for field in record.current_key)})"
    if not record.ascending:
        text += " ORDER(Descending)" if use_names else " ORDER(1)"
    filters = [(record.table.field(id), predicate) for id, predicate in sorted(record.group_filters().items())]
    conditions = [f"{_name(f, use_names)}={link}({filter_text(each, f.type, region)})" for f, each in filters]
    return f"{text} WHERE({','.join(conditions)})" if conditions else text


def set_view(record: Record, text: str) -> None:
    """Replaces the key, the direction and the current group's filters."""
    reader = _Reader(record, text)
    reader.take(r"VERSION\s*\(\s*1\s*\)")
    key = reader.clause("SORTING", reader.field)
    order = reader.clause("ORDER", lambda: reader.expect("Ascending|Descending|0|1", "Ascending or Descending"))
    conditions = reader.clause("WHERE", reader.condition)
    reader.expect(r"\Z", "SORTING, ORDER or WHERE")
    record.set_current_key(key or record.table.primary_key)
    record.ascending = not order or order[0].lower() in ("ascending", "0")
    for field, predicate in [*((record.table.field(id), None) for id in record.group_filters()), *conditions]:
        record.put_filter(field, predicate, record.group)


def get_position(record: Record, use_names: bool) -> str:
    region, link = (record.session.region, "CONST") if use_names else (INVARIANT, "0")
    return ",".join(
        f"{_name(field, use_names)}={link}({_constant(value_text(value, field.type, region))})"
        for field, value in zip(record.table.primary_key, record.primary_key, strict=True)
    )


def set_position(record: Record, text: str) -> None:
    reader = _Reader(record, text)
    conditions = reader.listed(reader.condition)
    reader.expect(r"\Z", "a comma")
    for field, predicate in conditions:
        if not isinstance(predicate, Compare) or predicate.operator != "=":
            raise DataError(f"The position {text[:250]} does not give {field.label} a single value.")
        record.set_value(field, from_row(predicate.value, field))


def _name(field: Field, use_names: bool) -> str:
    return field.label if use_names else f"Field{field.id}"


def _constant(text: str) -> str:
    return "'" + text.replace("'", "''") + "'" if text != text.strip() or re.search("[()'\"]", text) else text


class _Reader:
    def __init__(self, record: Record, text: str) -> None:
        self._record = record
        self._text = text
        self._position = 0

    def take(self, pattern: str) -> str | None:
        match = re.compile(rf"\s*({pattern})", re.IGNORECASE).match(self._text, self._position)
        if match:
            self._position = match.end()
        return match[1] if match else None

    def expect(self, pattern: str, description: str) -> str:
        if (found := self.take(pattern)) is None:
            raise self._error(f"Expected {description} at character {self._position + 1}.")
        return found

    def clause(self, word: str, item: Callable[[], T]) -> list[T]:
        if not self.take(rf"{word}\s*\(") or self.take(r"\)"):
            return []
        items = self.listed(item)
        self.expect(r"\)", "a right parenthesis")
        return items

    def listed(self, item: Callable[[], T]) -> list[T]:
        items = [item()]
        while self.take(","):
            items.append(item())
        return items

    @cached_property
    def _fields(self) -> dict[str, Field]:
        fields = self._record.table.all_fields
        by_name = {name.lower(): field for field in fields for name in (f"Field{field.id}", field.name)}
        return {field.label.lower(): field for field in reversed(fields)} | by_name

    def field(self) -> Field:
        """A name needs no quotes, even with parentheses in it, so only the table's own names can tell its end."""
        names = "|".join(map(re.escape, sorted(self._fields, key=len, reverse=True)))
        if name := self.take(rf'(?:"(?:{names})"|{names})(?=\s*[,)=])'):
            return self._fields[name.strip('"').lower()]
        name = self.expect("[^,)=]*", "a field").strip('" ')
        raise self._error(f"There is no field {name}{did_you_mean(name, (f.name for f in self._fields.values()))}")

    def condition(self) -> tuple[Field, Predicate | None]:
        field = self.field()
        self.expect("=", "an equals sign")
        link = self.expect(r"(?:CONST|FILTER|0|1)\s*\(", "CONST or FILTER").upper()
        region, text = INVARIANT if link[0].isdigit() else self._record.session.region, self._bracketed()
        if link[0] in "F1":
            return field, self._record.parsed(field, text, region)
        return field, _equal_to(text.strip(), field, region)

    def _bracketed(self) -> str:
        start, depth = self._position, 1
        for piece in _PIECE.finditer(self._text, start):
            if piece[1] and not (depth := depth + (1 if piece[1] == "(" else -1)):
                self._position = piece.end()
                return self._text[start : piece.start()]
        raise self._error("A right parenthesis is missing.")

    def _error(self, cause: str) -> DataError:
        return DataError(f"The view {self._text[:250]} is not valid for the {self._record.table.label} table. {cause}")


def _equal_to(text: str, field: Field, region: Region) -> Predicate:
    if quoted := _QUOTED.fullmatch(text):
        text = quoted[2] if quoted[1] is None else quoted[1].replace("''", "'")
    return Compare("=", read_value(text, field.type, region))
