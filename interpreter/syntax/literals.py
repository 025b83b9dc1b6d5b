"""The values of numbers, dates and times as AL spells them."""

import re
from collections.abc import Callable
from datetime import date, time
from decimal import Decimal

from sqlengine.values import dates
from sqlengine.values.types import Kind, Value

_MAX_DIGITS = 60


def read_number(text: str) -> tuple[Kind, Value]:
    """Raises a ValueError that says what is wrong."""
    if len(text) > _MAX_DIGITS:
        raise ValueError("This number has too many digits.")
    if text.isascii() and text.isdigit():
        return whole_number(int(text))
    for pattern, kind, read in _FORMS:
        if match := pattern.fullmatch(text):
            return kind, read(*match.groups())
    raise ValueError(f"{text} is not a number. A date is written like 20251231D, and a time like 235959T.")


def whole_number(value: int) -> tuple[Kind, Value]:
    """In the narrowest type that holds it."""
    if -(2**31) <= value < 2**31:
        return Kind.INTEGER, value
    return (Kind.BIG_INTEGER, value) if -(2**63) <= value < 2**63 else (Kind.DECIMAL, Decimal(value))


def _big_integer(digits: str) -> int:
    if int(digits) >= 2**63:
        raise ValueError(f"{digits} is too large for a BigInteger.")
    return int(digits)


def _date(year: str, month: str, day: str) -> int:
    try:
        return dates.from_date(date(int(year), int(month), int(day)))
    except ValueError:
        raise ValueError(f"There is no date {year}{month}{day}D; write the year, the month, then the day.") from None


def _time(hour: str, minute: str, second: str, fraction: str | None) -> int:
    try:
        return dates.from_time(time(int(hour), int(minute), int(second), int((fraction or "").ljust(6, "0"))))
    except ValueError:
        raise ValueError(f"There is no time {hour}{minute}{second}T; the last is 235959.999T.") from None


_FORMS: list[tuple[re.Pattern[str], Kind, Callable[..., Value]]] = [
    (re.compile(pattern, re.IGNORECASE | re.ASCII), kind, read)
    for pattern, kind, read in (
        (r"(\d+\.\d+)", Kind.DECIMAL, Decimal),
        (r"(\d+)L", Kind.BIG_INTEGER, _big_integer),
        (r"(0)D", Kind.DATE, int),
        (r"(0)T", Kind.TIME, int),
        (r"(0)DT", Kind.DATE_TIME, int),
        (r"00000101D", Kind.DATE, lambda: dates.from_date(date.min)),  # how AL writes the earliest date
        (r"(\d{4})(\d\d)(\d\d)D", Kind.DATE, _date),
        (r"(\d\d?)(\d\d)(\d\d)(?:\.?(\d{1,3}))?T", Kind.TIME, _time),
    )
]
