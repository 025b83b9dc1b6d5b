"""Functions of dates and times."""

import re
from datetime import date

from sqlengine.dialect.functions.formats import formatted
from sqlengine.dialect.functions.registry import FixedText, Integer, Moment, MomentOrTime, Part, Text, function
from sqlengine.dialect.typed import calendar
from sqlengine.dialect.typed.callbacks import callback
from sqlengine.dialect.typed.conversion import as_moment, convert
from sqlengine.dialect.typed.query import Translation
from sqlengine.dialect.typed.terms import DATE, DATE_TIME, INTEGER, TEXT, TIME, Term, constant, number, typed
from sqlengine.errors import DataError
from sqlengine.values import date_formula, dates
from sqlengine.values.region import EN_US
from sqlengine.values.types import Kind

_ZERO = number(0)


@function("GETDATE NOW CURRENT_TIMESTAMP SYSDATETIME")
def _now(*, translation: Translation) -> Term:
    """The moment when the statement began."""
    return constant(translation.now, DATE_TIME)


@function("CURRENT_DATE TODAY CURDATE")
def _today(*, translation: Translation) -> Term:
    """Today's date."""
    return constant(EN_US.to_local(translation.now) // dates.DAY * 2, DATE)


@function("CURRENT_TIME")
def _current_time(*, translation: Translation) -> Term:
    """The time of day."""
    return convert(_now(translation=translation), TIME)


@function("WORKDATE")
def _work_date(*, translation: Translation) -> Term:
    """The company's work date."""
    return constant(translation.company.work_date, DATE)


@function("YEAR QUARTER MONTH DAY DAYOFMONTH DAYOFYEAR DAYOFWEEK HOUR MINUTE SECOND")
def _named_part(date: MomentOrTime, *, name: str) -> Term:
    """That part as a number; NULL for a blank date. DAYOFWEEK is 1 on Sunday."""
    return calendar.part_of(calendar.part_named(name), date)


@function("EXTRACT DATE_PART")
def _extract(part: Part, date: MomentOrTime) -> Term:
    """A part as a number; NULL for a blank date. `week` is the ISO week."""
    return calendar.part_of(part, date)


@function("DATEPART")
def _date_part(part: Part, date: MomentOrTime) -> Term:
    """A part as a number; NULL for a blank date. As in T-SQL, `week` starts on Sunday: use `iso_week`."""
    if part != "week":
        return calendar.part_of(part, date)
    return typed(f"({calendar.boundaries(part, calendar.truncated('year', date), date).sql} + 1)", INTEGER, 54)


@function("DATENAME")
def _date_name(part: Part, date: Moment) -> Term:
    """A part as text: the English name of a month or weekday."""
    code = {"month": "%B", "weekday": "%A"}.get(part)
    return formatted(date, code) if code else convert(_date_part(part, date), TEXT)


@function("MONTHNAME DAYNAME")
def _name(date: Moment, *, name: str) -> Term:
    """The English name of the month or weekday."""
    return _date_name("month" if name == "MONTHNAME" else "weekday", date)


@function("DATEADD")
def _date_add(part: Part, amount: Integer, date: MomentOrTime) -> Term:
    """The date, moved by whole years, quarters, months, weeks, days or parts of a day."""
    return calendar.shifted(date, part, amount)


@function("ADD_MONTHS")
def _add_months(date: Moment, months: Integer) -> Term:
    """The date, moved by whole months."""
    return calendar.shifted(date, "month", months)


@function("DATE_ADD DATE_SUB")
def _by_interval(date: Term, interval: Term, *, name: str) -> Term:
    """The date, moved forward or back by an INTERVAL."""
    raise DataError(f"The function is written {name}(date, INTERVAL 1 DAY).")


@function("DATEDIFF DATE_DIFF")
def _date_diff(part: Term, start: MomentOrTime, end: MomentOrTime | None = None) -> Term:
    """How many starts of that part lie from start to end. MySQL's DATEDIFF(end, start) counts days."""
    if end is None:
        return calendar.boundaries("day", start, as_moment(part))
    return calendar.boundaries(calendar.part_named(part.text or ""), start, end)


@function("JULIANDAY")
def _julian_day(date: Term, *, translation: Translation) -> Term:
    """The days, with their fraction, from noon on 24 November 4714 BC to the date or to 'now'."""
    return calendar.julian_days(_now(translation=translation) if date.text == "now" else as_moment(date))


@function("DATE_TRUNC DATETRUNC")
def _date_trunc(part: Part, date: Moment) -> Term:
    """The start of the year, quarter, month, week (Monday), day, hour or minute."""
    return calendar.truncated(part, date)


@function("EOMONTH LAST_DAY")
def _end_of_month(date: Moment, months: Integer = _ZERO) -> Term:
    """The last day of the month, or of the one this many months on."""
    return calendar.moved(date, "'start of month'", f"({months.sql} + 1) || ' months'", "'-1 day'")


@function("DATEFROMPARTS MAKE_DATE")
def _from_parts(year: Integer, month: Integer, day: Integer) -> Term:
    """The date with these parts."""
    return Term(_make_date(year, month, day), DATE)


@callback
def _make_date(year: int, month: int, day: int) -> int:
    try:
        return dates.from_date(date(year, month, day))
    except ValueError:
        raise DataError(f"There is no date {year}-{month:02}-{day:02}.") from None


@function("DATE")
def _date(value: Term, *modifiers: FixedText, translation: Translation) -> Term:
    """The date of a value or of 'now', after SQLite's modifiers such as '-30 days' and 'start of month'."""
    day = _today(translation=translation) if value.text == "now" else convert(value, DATE)
    for modifier in modifiers:
        if start := re.fullmatch("start of (year|month|day)", modifier.lower()):
            day = calendar.truncated(start[1], day)
        else:
            for part, amount in calendar.read_interval(modifier):
                day = calendar.shifted(day, part, amount)
    return convert(day, DATE)


@function("CALCDATE")
def _calc_date(formula: Text, date: Moment | None = None, *, translation: Translation) -> Term:
    """The date that a date formula such as '<CM+1D>' leads to, from the date or from today."""
    if formula.text is not None:
        date_formula.canonical(formula.text)
    return Term(_by_formula(formula, calendar.date_of(date or _today(translation=translation))), DATE)


@callback
def _by_formula(formula: str, base: int) -> int | None:
    return date_formula.calculate(formula, base) if base else None


@function("CLOSINGDATE NORMALDATE")
def _closing_date(date: Moment, *, name: str) -> Term:
    """The closing date that follows the day, or the day itself."""
    if date.kind is not Kind.DATE:
        raise DataError("Only a Date has a closing date.")
    return Term(f"({date.sql} | ({date.sql} <> 0))" if name == "CLOSINGDATE" else f"({date.sql} & -2)", DATE)
