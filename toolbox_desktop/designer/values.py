"""What a model or a user gives as a value. It is read the same in every region: `.` decimals and ISO dates."""

from decimal import Decimal
from typing import TypeAlias

from sqlengine.errors import DataError
from sqlengine.values.formatting import XML
from sqlengine.values.parsing import parse_value
from sqlengine.values.region import INVARIANT
from sqlengine.values.types import CHOICES, FieldType, Kind, Value

Given: TypeAlias = str | bool | int | Decimal | bytes
_MOST_DIGITS = 40


def typed(given: Given, type: FieldType, name: str) -> Value:
    """`name` is that of the field or parameter, for the message."""
    if isinstance(given, bytes):
        return given
    if (text := _text(given)) == "":
        return type.default
    try:
        value = parse_value(text, type, INVARIANT, XML)
    except DataError as error:
        raise DataError(f"{name}: {error}{' Write a date as 2026-12-31.' * (type.kind is Kind.DATE)}") from None
    if type.kind in CHOICES and not type.member(value):
        raise DataError(f"{name} has no option {text}. It has: {', '.join(each.name for each in type.members)}.")
    return value


def _text(given: Given) -> str:
    if isinstance(given, Decimal) and abs(given.adjusted()) < _MOST_DIGITS:
        return f"{given:f}"
    return str(given).lower() if isinstance(given, bool) else str(given)
