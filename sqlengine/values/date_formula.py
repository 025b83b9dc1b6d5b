"""Date formulas such as `CM+10D`: signed terms that move a date, one after the other."""

import re
from calendar import monthrange
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache
from itertools import count

from sqlengine.errors import DataError
from sqlengine.values import dates

_LONGEST = 250
_TERM = re.compile(r"([-+]?)(?:(C|[0-9]+)(WD|[DWMQY])|(WD|[DWMQY])([0-9]+))")
_DAYS = {"D": 1, "WD": 1, "W": 7}
_MONTHS = {"M": 1, "Q": 3, "Y": 12}
_HIGHEST = {"D": 31, "WD": 7, "W": 53, "M": 12, "Q": 4, "Y": 9999}


@dataclass(frozen=True, slots=True)
class _Term:
    sign: str
    before: str  # a count, or C for the edge of the current period
    unit: str
    after: str  # the number of the day, week, month, quarter or year to go to

    def move(self, day: date) -> date:
        step = -1 if self.sign == "-" else 1
        if self.after:
            return _numbered(day, self.unit, int(self.after), step)
        if self.before == "C":
            return _edge(day, self.unit, step)
        if self.unit in _DAYS:
            return day + timedelta(step * int(self.before) * _DAYS[self.unit])
        return _add_months(day, step * int(self.before) * _MONTHS[self.unit])


def canonical(text: str) -> str:
    """The formula as a field holds it: in upper case, without blanks and angle brackets."""
    return "".join(term.sign + term.before + term.unit + term.after for term in _terms(text))


def calculate(formula: str, base: int) -> int:
    """The Date that the formula leads to. A closing date counts as its day."""
    terms = _terms(formula)
    if not base:
        raise DataError(f"You cannot base a date calculation on an undefined date. Formula: {formula}.")
    day = dates.to_date(base)
    try:
        for term in terms:
            day = term.move(day)
    except (ValueError, OverflowError):
        raise DataError(f"The date is not valid: the formula {formula} leads outside the calendar.") from None
    return dates.from_date(day)


@lru_cache(maxsize=1024)
def _terms(text: str) -> tuple[_Term, ...]:
    bare = "".join(text.split()).upper()
    if len(bare) > _LONGEST:
        raise DataError(f"A date formula cannot be longer than {_LONGEST} characters.")
    return tuple(_read(bare[1:-1] if bare.startswith("<") and bare.endswith(">") else bare))


def _read(formula: str) -> Iterator[_Term]:
    at = 0
    while at < len(formula):
        match = _TERM.match(formula, at)
        if not match:
            raise DataError(
                f"The date formula {formula} should include a number and a time unit (D, WD, W, M, Q or Y), "
                "as in 30D, CM or WD2."
            )
        sign, before, unit, unit_first, after = match.groups("")
        if at and not sign:
            raise DataError(f"The date formula {formula} must include plus (+) or minus (-) between its terms.")
        if after and not 1 <= int(after) <= _HIGHEST[unit_first]:
            raise DataError(f"The number after {unit_first} in {formula} must be from 1 to {_HIGHEST[unit_first]}.")
        yield _Term(sign, before and (before.lstrip("0") or "0"), unit or unit_first, after.lstrip("0"))
        at = match.end()


def _add_months(day: date, months: int, day_of_month: int = 0) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day_of_month or day.day, monthrange(year, month + 1)[1]))


def _edge(day: date, unit: str, step: int) -> date:
    if unit == "W":
        return day + timedelta((6 if step > 0 else 0) - day.weekday())
    if unit in _DAYS:
        return day
    passed = (day.month - 1) % _MONTHS[unit]
    return _add_months(day, _MONTHS[unit] - 1 - passed, 31) if step > 0 else _add_months(day, -passed, 1)


def _numbered(day: date, unit: str, number: int, step: int) -> date:
    """The start of the next or previous period with that number: never the day itself."""
    if unit == "Y":
        return date(number, 1, 1)
    return next(start for start in _starts(day, unit, number, step) if (start - day).days * step > 0)


def _starts(day: date, unit: str, number: int, step: int) -> Iterator[date]:
    for distance in count(0, step):
        if unit == "WD":
            yield day + timedelta(7 * distance + number - day.isoweekday())
        elif unit == "D":
            yield _add_months(day, distance, number)
        elif unit != "W":
            yield date(day.year + distance, (number - 1) * _MONTHS[unit] + 1, 1)
        elif number <= date(year := day.isocalendar().year + distance, 12, 28).isocalendar().week:
            yield date.fromisocalendar(year, number, 1)
