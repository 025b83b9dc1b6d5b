"""The formats of dates and times."""

from collections.abc import Callable
from datetime import date
from functools import lru_cache
from typing import TypeAlias

from sqlengine.values import dates
from sqlengine.values.layout import XML, Field, Layout, invalid_field, read_layout
from sqlengine.values.region import Region
from sqlengine.values.types import Kind

# Writes one part of a format from a day, the milliseconds since midnight, whether it is closing, and a region.
_Writer: TypeAlias = Callable[[date, int, bool, Region], str]

SHORT_YEARS = range(1950, 2050)  # written with two digits, and meant by two digits

_XML_DATE = "<Year4>-<Month,2>-<Day,2>"
_XML_TIME = "<Hours24,2><Filler Character,0>:<Minutes,2>:<Seconds,2><Second dec>"


def standard_patterns(kind: Kind, order: str, separator: str, colon: str, twelve_hours: bool) -> dict[int, str]:
    fields = [{"D": "<Day,2>", "M": "<Month,2>", "Y": "<Year>"}[letter] for letter in order]
    day, digits = separator.join(fields), "".join(fields)
    if kind is Kind.DATE:
        month_first = order == "MDY"
        return {
            0: f"<Closing>{day}",
            1: f"<Closing>{day}",
            2: f"{digits}<Closing>D",
            3: f"<Closing><Year>{separator}<Month,2>{separator}<Day,2>",
            4: "<Month Text> <Closing><Day>, <Year4>" if month_first else "<Closing><Day>. <Month Text> <Year4>",
            5: f"<Closing>{digits}",
            6: "<Closing><Year><Month,2><Day,2>",
            7: "<Month Text,3> <Day>, <Year4>"
            if month_first
            else "<Day,2><Filler Character, >. <Month Text,3> <Year4>",
            XML: _XML_DATE,
        }
    hours, half = ("<Hours12,2>", " <AM/PM>") if twelve_hours else ("<Hours24,2>", "")
    minutes = f"{hours}{colon}<Minutes,2>"
    seconds = f"{minutes}{colon}<Seconds,2>"
    exact = f"{seconds}<Second dec>{half}"
    if kind is Kind.TIME:
        constant = "<Hours24,2><Filler Character,0><Minutes,2><Seconds,2><Second dec><Comma,.>T"
        return {0: exact, 1: exact, 2: constant, XML: _XML_TIME}
    short = f"{day} {minutes}{half}"
    return {0: short, 1: f"{day} {exact}", 2: short, 3: f"{day} {seconds}{half}", XML: f"{_XML_DATE}T{_XML_TIME}Z"}


def write(value: int, kind: Kind, region: Region, pattern: str) -> str:
    writers = _writers(pattern, kind)
    if not value:
        return ""
    if kind is Kind.DATE:
        day, elapsed, closing = dates.to_date(value), 0, dates.is_closing(value)
    elif kind is Kind.TIME:
        day, elapsed, closing = date.min, value - 1, False
    else:
        ordinal, elapsed = divmod(region.to_local(value), dates.DAY)
        day, closing = dates.to_date(ordinal * 2), False
    return "".join([each if isinstance(each, str) else each(day, elapsed, closing, region) for each in writers])


@lru_cache(maxsize=512)
def _writers(pattern: str, kind: Kind) -> tuple[_Writer | str, ...]:
    layout = read_layout(pattern)
    return tuple(part if isinstance(part, str) else _writer(layout, part, kind) for part in layout.parts)


def _writer(layout: Layout, field: Field, kind: Kind) -> _Writer:
    of_day = _day_writer(layout, field) if kind is not Kind.TIME else None
    of_clock = _clock_writer(layout, field, kind) if kind is not Kind.DATE else None
    if writer := of_day or of_clock:
        return writer
    raise invalid_field(field.name)


_DAY_NUMBERS: dict[str, Callable[[date], int]] = {
    "day": lambda day: day.day,
    "month": lambda day: day.month,
    "quarter": lambda day: (day.month + 2) // 3,
    "week": lambda day: day.isocalendar().week,
    "weekday": date.isoweekday,
    "year": lambda day: day.year,
    "week year": lambda day: day.isocalendar().year,
}
_CLOCK_NUMBERS: dict[str, Callable[[int], object]] = {
    "hours24": lambda elapsed: elapsed // 3_600_000,
    "hours12": lambda elapsed: elapsed // 3_600_000 % 12 or 12,
    "minutes": lambda elapsed: elapsed // 60_000 % 60,
    "seconds": lambda elapsed: elapsed // 1000 % 60,
    "thousands": lambda elapsed: f"{elapsed % 1000:03}",
}


def _day_writer(layout: Layout, field: Field) -> _Writer | None:
    match field.name:
        case "closing":
            return lambda day, elapsed, closing, region: field.pad("C" if closing else "")
        case "month text":
            return lambda day, elapsed, closing, region: field.pad(region.months[day.month - 1])
        case "weekday text":
            return lambda day, elapsed, closing, region: field.pad(region.weekdays[day.weekday()])
        case "year" | "year4" | "week year" | "week year4":
            year = _DAY_NUMBERS[field.name.removesuffix("4")]
            return lambda day, elapsed, closing, region: layout.fit(_year_text(year(day), field), field, "0")
    number = _DAY_NUMBERS.get(field.name)
    return (lambda day, elapsed, closing, region: layout.fit(str(number(day)), field, "0")) if number else None


def _year_text(year: int, field: Field) -> str:
    digits = str(year).zfill(4)
    return digits[2:] if field.name[-1] != "4" and (year in SHORT_YEARS or field.width == 2) else digits


def _clock_writer(layout: Layout, field: Field, kind: Kind) -> _Writer | None:
    if field.name == "am/pm":
        return lambda day, elapsed, closing, region: field.pad("AM" if elapsed < dates.DAY // 2 else "PM")
    if field.name == "second dec":
        return lambda day, elapsed, closing, region: field.pad(
            layout.fraction(f"{elapsed % 1000:03}".rstrip("0").ljust(field.width - 1, "0"), region.decimal_point)
        )
    number = _CLOCK_NUMBERS.get(field.name)
    filler = " " if kind is Kind.TIME and field.name.startswith("hours") else "0"
    return (lambda day, elapsed, closing, region: layout.fit(str(number(elapsed)), field, filler)) if number else None
