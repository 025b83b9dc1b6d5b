"""Calendar arithmetic on dates as a row holds them. A blank date has no parts, so it gives NULL.

A DateTime is taken as the clock on the wall shows it, as everywhere else in the product.
"""

import re
from collections.abc import Callable
from datetime import date

from sqlengine.dialect.typed import arithmetic
from sqlengine.dialect.typed.callbacks import callback
from sqlengine.dialect.typed.terms import BIG_INTEGER, DATE, DATE_TIME, INTEGER, TIME, Term, describe, number, typed
from sqlengine.errors import DataError, did_you_mean
from sqlengine.values.dates import DAY
from sqlengine.values.region import EN_US
from sqlengine.values.types import Kind

_JULIAN = 1721425  # the Julian day of the noon before day 1
_LAST_DAY = date.max.toordinal()
_SPELLINGS = {
    "year": "yy yyyy",
    "quarter": "qq q",
    "month": "mm m mon",
    "week": "wk ww",
    "day": "dd d dayofmonth",
    "hour": "hh",
    "minute": "mi n min",
    "second": "ss s sec",
    "millisecond": "ms",
    "dayofyear": "doy dy",
    "iso_week": "isowk isoww",
    "isoyear": "",
    "weekday": "dw dayofweek",
    "dow": "",
    "isodow": "",
}
_PARTS = {word: part for part, others in _SPELLINGS.items() for word in (part, f"{part}s", *others.split())}
_MONTHS = {"year": 12, "quarter": 3, "month": 1}
_DAYS = {"week": 7, "day": 1}
_MILLISECONDS = {"hour": 3_600_000, "minute": 60_000, "second": 1000, "millisecond": 1}
_CODES = {"year": "Y", "month": "m", "day": "d", "dayofyear": "j", "week": "V", "iso_week": "V", "isoyear": "G"}
_INTERVAL = re.compile(r"\s*([-+]?[0-9]{1,9})\s*([A-Za-z]+)\s*")


def part_named(name: str) -> str:
    if part := _PARTS.get(name.lower()):
        return part
    raise DataError(f"There is no date part {name[:40]}{did_you_mean(name, _SPELLINGS)}")


def read_interval(text: str) -> list[tuple[str, Term]]:
    """The parts and amounts of '1 year 2 months'."""
    if not text or _INTERVAL.sub("", text):
        raise DataError(f"'{text[:80]}' is not an interval. Write it as '1 month' or '-30 days'.")
    return [(part_named(unit), number(int(amount))) for amount, unit in _INTERVAL.findall(text)]


@callback
def _to_local(moment: int) -> int:
    return moment and EN_US.to_local(moment)


@callback
def _to_utc(local: int) -> int:
    return local and EN_US.to_utc(local)


def date_of(term: Term) -> Term:
    return term if term.kind is Kind.DATE else Term(f"({_to_local(term)} / {DAY} * 2)", DATE)


def _start_of_day(term: Term) -> Term:
    return Term(_to_utc(Term(f"({term.sql} >> 1) * {DAY}", DATE_TIME)), DATE_TIME)


def _time_of(term: Term) -> Term:
    return Term(f"iif({term.sql} = 0, 0, {_to_local(term)} % {DAY} + 1)", TIME)


CONVERSIONS: dict[tuple[Kind, Kind], Callable[[Term], Term]] = {
    (Kind.DATE, Kind.DATE_TIME): _start_of_day,
    (Kind.DATE_TIME, Kind.DATE): date_of,
    (Kind.DATE_TIME, Kind.TIME): _time_of,
}


def among_dates(moment: Term) -> Term:
    """For comparing a DateTime with Dates as they are stored, and so through their index."""
    return Term(_place_among_dates(moment), DATE)


@callback
def _place_among_dates(moment: int) -> float:
    """A closing date stands for 23:59:59, as in Business Central's database."""
    day, elapsed = divmod(moment and EN_US.to_local(moment), DAY)
    return day * 2 + (1 if elapsed == DAY - 1000 else 1.5 if elapsed > DAY - 1000 else 0.5 if elapsed else 0)


def _ordinal(term: Term) -> str:
    return f"(nullif({date_of(term).sql}, 0) >> 1)"


def _wall_clock(term: Term) -> str:
    """Milliseconds, such that whole days are ordinals."""
    if term.kind is Kind.DATE:
        return f"({_ordinal(term)} * {DAY})"
    return f"(nullif({term.sql}, 0) - 1)" if term.kind is Kind.TIME else f"nullif({_to_local(term)}, 0)"


def julian_day(term: Term) -> str:
    return f"{_ordinal(term)} + {_JULIAN}"


def julian_days(term: Term) -> Term:
    """With the time of day as a fraction. A Julian day starts at noon."""
    milliseconds = typed(f"({_wall_clock(term)} + {_JULIAN * DAY - DAY // 2})", BIG_INTEGER, 2**49)
    return arithmetic.divide(milliseconds, number(DAY))


def unix_seconds(term: Term) -> str:
    """On the wall clock."""
    return f"{_wall_clock(term)} / 1000 - {date(1970, 1, 1).toordinal() * 86_400}"


def moved(term: Term, *modifiers: str) -> Term:
    """The Date that SQLite's date modifiers lead to."""
    day = f"(CAST(julianday({', '.join([julian_day(term), *modifiers])}) + 0.5 AS INTEGER) - {_JULIAN}) * 2"
    return Term(f"({day})", DATE)


def part_of(part: str, term: Term) -> Term:
    if size := _MILLISECONDS.get(part):
        return typed(
            f"({_wall_clock(term)} / {size} % {({'hour': 24, 'millisecond': 1000}).get(part, 60)})", INTEGER, 999
        )
    if term.kind is Kind.TIME:
        raise DataError(f"A Time has no {part}.")
    if part == "quarter":
        return typed(f"(({part_of('month', term).sql} + 2) / 3)", INTEGER, 4)
    if code := _CODES.get(part):
        return typed(f"CAST(strftime('%{code}', {julian_day(term)}) AS INTEGER)", INTEGER, 9999)
    weekday = {"dow": "{} % 7", "weekday": "{} % 7 + 1", "isodow": "({} + 6) % 7 + 1"}[part]
    return typed(f"({weekday.format(_ordinal(term))})", INTEGER, 7)


def shifted(term: Term, part: str, amount: Term) -> Term:
    """A month that is too short for the day gives its last day. A closing date counts as its day."""
    amount = arithmetic.whole(amount, 32)
    if size := _MILLISECONDS.get(part):
        return plus_milliseconds(term, arithmetic.multiply(amount, number(size)))
    if term.kind is Kind.TIME or part not in _DAYS | _MONTHS:
        raise DataError(f"A {part} cannot be added to {describe(term)}.")
    if part in _DAYS:
        sql = f"({_ordinal(term)} + {amount.sql} * {_DAYS[part]}) * 2"
    else:  # past the year 9999 SQLite gives NULL, which is only right for a NULL operand
        months = moved(term, f"({amount.sql} * {_MONTHS[part]}) || ' months'", "'floor'")
        sql = f"coalesce({months.sql}, 0 * {_ordinal(term)} * {amount.sql})"
    day = Term(_in_range(Term(sql, DATE), 2), DATE)
    return day if term.kind is Kind.DATE else _on_wall(f"({day.sql} >> 1) * {DAY} + {_wall_clock(term)} % {DAY}")


@callback
def _in_range(value: int, a_day: int) -> int:
    if not 1 <= value // a_day <= _LAST_DAY:
        raise DataError("The date is outside the years 1 to 9999.")
    return value


def _on_wall(milliseconds: str) -> Term:
    return Term(_to_utc(Term(milliseconds, DATE_TIME)), DATE_TIME)


def plus_milliseconds(term: Term, amount: Term) -> Term:
    amount = arithmetic.whole(amount, 50)
    if term.kind is Kind.TIME:
        return Term(f"((({_wall_clock(term)} + {amount.sql}) % {DAY} + {DAY}) % {DAY} + 1)", TIME)
    moment = _start_of_day(term) if term.kind is Kind.DATE else term
    return Term(_in_range(Term(f"nullif({moment.sql}, 0) + {amount.sql}", DATE_TIME), DAY), DATE_TIME)


def boundaries(part: str, start: Term, end: Term) -> Term:
    """How many starts of a year, month or other part lie between them, as T-SQL counts."""
    if (start.kind is Kind.TIME) != (end.kind is Kind.TIME):
        raise DataError("A Time can only be measured against another Time.")
    largest = 2**50 if part in _MILLISECONDS else 2**36
    return typed(f"({_periods(part, end)} - {_periods(part, start)})", BIG_INTEGER, largest)


def _periods(part: str, term: Term) -> str:
    if part in _MILLISECONDS:
        return f"{_wall_clock(term)} / {_MILLISECONDS[part]}"
    if part in _MONTHS:
        return f"({part_of('year', term).sql} * 12 + {part_of('month', term).sql} - 1) / {_MONTHS[part]}"
    if part in _DAYS and term.kind is not Kind.TIME:
        return f"{_ordinal(term)} / {_DAYS[part]}"
    raise DataError(f"{term.kind}s cannot be measured by the {part}.")


def truncated(part: str, term: Term) -> Term:
    """A week starts on Monday."""
    if size := _MILLISECONDS.get(part):
        return term if term.kind is Kind.DATE else _on_wall(f"{_wall_clock(term)} / {size} * {size}")
    if part in ("year", "month"):
        day = moved(term, f"'start of {part}'")
    elif part == "quarter":
        day = moved(term, "'start of year'", f"({part_of(part, term).sql} * 3 - 3) || ' months'")
    elif part in ("week", "iso_week", "day"):
        size = _DAYS.get(part, 7)
        day = Term(f"((({_ordinal(term)} - 1) / {size} * {size} + 1) * 2)", DATE)
    else:
        raise DataError(f"A date cannot be cut to its {part}.")
    return day if term.kind is Kind.DATE else _start_of_day(day)
