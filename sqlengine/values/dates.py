"""Dates and times as integers that sort in time order, with 0 for undefined.

- Date: twice the day's ordinal, plus one for its closing date.
- Time: milliseconds since midnight, plus one.
- DateTime: milliseconds, in UTC, such that `value // DAY` is the day's ordinal.
- Duration: milliseconds.
"""

from datetime import UTC, date, datetime, time, timedelta
from time import time_ns

from sqlengine.errors import DataError

DAY = 86_400_000
LAST_DATE = date.max.toordinal() * 2 + 1
LAST_MOMENT = (date.max.toordinal() + 1) * DAY - 1
UNIX_EPOCH = date(1970, 1, 1).toordinal() * DAY
INVALID = "The date is not valid."
_FIRST_MOMENT = datetime(1, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)


def from_date(day: date, closing: bool = False) -> int:
    return day.toordinal() * 2 + closing


def to_date(value: int) -> date:
    if not 2 <= value <= LAST_DATE:
        raise DataError(INVALID)
    return date.fromordinal(value >> 1)


def is_closing(value: int) -> bool:
    return bool(value & 1)


def from_time(moment: time) -> int:
    return ((moment.hour * 60 + moment.minute) * 60 + moment.second) * 1000 + moment.microsecond // 1000 + 1


def to_time(value: int) -> time:
    return (_FIRST_MOMENT + (value - 1) * _MILLISECOND).time()


def from_datetime(moment: datetime) -> int:
    """A moment without a zone is taken as UTC."""
    aware = moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    return (aware - _FIRST_MOMENT) // _MILLISECOND + DAY


def to_datetime(value: int) -> datetime:
    try:
        return _FIRST_MOMENT + (value - DAY) * _MILLISECOND
    except OverflowError:
        raise DataError(INVALID) from None


def now() -> int:
    return time_ns() // 1_000_000 + UNIX_EPOCH


def as_stored(value: int) -> int:
    """A DateTime as Business Central's database keeps it, in steps of 1/300 second."""
    return ((value * 3 + 5) // 10 * 10 + 1) // 3
