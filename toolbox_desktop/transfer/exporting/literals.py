"""Values as AL expressions. What AL has no literal for is read from text by a procedure of the exported object."""

import re

from interpreter.syntax.writing import CONTROL, quoted, string
from sqlengine.schema.model import Field
from sqlengine.values import dates
from sqlengine.values.decimals import plain
from sqlengine.values.formatting import XML, format_value
from sqlengine.values.region import INVARIANT
from sqlengine.values.types import CHOICES, TEXTS, Kind, Value

_EVALUATED = """
    local procedure As{0}(Written: Text) Value: {0}
    begin
        if Written <> '' then
            Evaluate(Value, Written, 9);
    end;
"""
_WITH_CONTROLS = """
    // \\ stands before the four digits of a character's number.
    local procedure Unescaped(Written: Text) Value: Text
    var
        Parts: List of [Text];
        Letter: Char;
        Number: Integer;
        Index: Integer;
    begin
        Parts := Written.Split('\\');
        Value := Parts.Get(1);
        for Index := 2 to Parts.Count() do begin
            Evaluate(Number, CopyStr(Parts.Get(Index), 1, 4));
            Letter := Number;
            Value += Format(Letter) + CopyStr(Parts.Get(Index), 5);
        end;
    end;
"""
_ESCAPED = re.compile(rf"\\|{CONTROL.pattern}")


class Literals:
    def __init__(self) -> None:
        self.procedures: dict[str, None] = {}  # that the expressions so far call

    def of(self, record: str, field: Field, value: Value) -> str:
        """`record` is a variable of the field's table."""
        kind = field.type.kind
        if kind in TEXTS:
            return self._text(value)
        if kind in CHOICES:
            return _choice(record, field, value)
        if (written := _simple(kind, value)) is not None:
            return written
        self.procedures[_EVALUATED.format(kind)] = None
        return f"As{kind}({self._text(format_value(value, field.type, INVARIANT, XML) if value else '')})"

    def _text(self, text: str) -> str:
        if not CONTROL.search(text):
            return string(text)
        self.procedures[_WITH_CONTROLS] = None
        escaped = _ESCAPED.sub(lambda found: f"\\{ord(found[0]):04}", text)
        return f"Unescaped({string(escaped)})"


def _choice(record: str, field: Field, ordinal: int) -> str:
    member = field.type.member(ordinal)
    is_named = member and member.name and [each.name for each in field.type.members].count(member.name) == 1
    if member and is_named:
        return f"{record}.{quoted(field.name)}::{quoted(member.name)}"
    return f"Enum::{quoted(field.type.enum)}.FromInteger({ordinal})" if field.type.enum else str(ordinal)


def _simple(kind: Kind, value: Value) -> str | None:
    match kind:
        case Kind.BOOLEAN:
            return "true" if value else "false"
        case Kind.INTEGER:
            return str(value)
        case Kind.BIG_INTEGER if value > -(2**63):
            return f"{value}L"
        case Kind.DECIMAL:
            return plain(value) + (".0" if abs(value) >= 2**31 and value == int(value) else "")
        case Kind.DATE if value:
            day = f"{dates.to_date(value).isoformat().replace('-', '')}D"
            return f"ClosingDate({day})" if dates.is_closing(value) else day
        case Kind.TIME if value:
            return f"{dates.to_time(value).isoformat('milliseconds').replace(':', '').removesuffix('.000')}T"
    return {Kind.DATE: "0D", Kind.TIME: "0T"}.get(kind)
