"""Text to values, as AL's Evaluate reads it."""

import re
from collections.abc import Callable
from datetime import date, time
from decimal import Decimal
from functools import lru_cache

from sqlengine.errors import DataError
from sqlengine.values import date_formula, dates
from sqlengine.values.formatting import DURATION_UNITS, XML
from sqlengine.values.moments import SHORT_YEARS
from sqlengine.values.region import INVARIANT, Region
from sqlengine.values.types import CHOICES, NUMBERS, TEXTS, FieldType, Kind, Value, to_code, to_text

_LONGEST_VALUE = 250  # of anything but a text
_UNDEFINED = {Kind.DATE: "0D", Kind.TIME: "0T", Kind.DATE_TIME: "0DT"}


def parse_value(text: str, type: FieldType, region: Region, number: int = 0, work_date: int = 0) -> Value:
    """The value that `text` spells in the region or, when `number` is 9, as in XML.

    With a `work_date`, a date may leave out its year and month, or be `t` (today) or `w` (the work date).
    """
    kind = type.kind
    if kind in TEXTS:
        return to_code(text, type.length) if kind is Kind.CODE else to_text(text, type.length)
    if kind in (Kind.RECORD_ID, Kind.TABLE_FILTER):
        return text
    if kind is Kind.DATE_FORMULA:
        return date_formula.canonical(text)
    try:
        if len(bare := text.strip()) > _LONGEST_VALUE or kind is Kind.BLOB:
            raise ValueError
        if kind in CHOICES:
            return _choice(bare, type, number)
        if bare.upper() == _UNDEFINED.get(kind):
            return 0
        if kind is Kind.DATE and work_date and number != XML:
            return _typed_date(bare, region, work_date)
        return _READERS[kind](bare, region, number)
    except (ValueError, OverflowError):
        shown = text[:_LONGEST_VALUE]
        raise DataError(f'The value "{shown}" can\'t be evaluated into type {kind}.{_advice(type)}') from None


def parse_cell(text: str, type: FieldType, region: Region, work_date: int = 0) -> Value:
    """As `parse_value`, for text from a file, where 7,2 is more likely another region's decimal than 72."""
    if type.kind in NUMBERS and region.thousands in text:
        mark, point = re.escape(region.thousands), re.escape(region.decimal_point)
        if not re.fullmatch(
            rf"[-+]?[1-9][0-9]{{0,2}}(?:{mark}[0-9]{{2,3}})*{mark}[0-9]{{3}}(?:{point}[0-9]*)?-?", text.strip()
        ):
            raise DataError(f'"{text[:_LONGEST_VALUE]}" is not a number as the region {region.name} writes them.')
    return parse_value(text, type, region, work_date=work_date)


def _advice(type: FieldType) -> str:
    if type.kind in CHOICES:
        return f" '{type.enum or 'The field'}' has these options: {', '.join(m.caption for m in type.members)}."
    return " Invalid format of GUID string." if _READERS.get(type.kind) is _guid else ""


def _matched(pattern: re.Pattern[str], text: str) -> re.Match[str]:
    if match := pattern.fullmatch(text):
        return match
    raise ValueError


_NUMBER = re.compile(r"([-+]?) ?([0-9]{0,29})(?:\.([0-9]{0,60}))? ?([-+]?)")


def _decimal(text: str, region: Region, number: int) -> Decimal:
    if number != XML:
        region = INVARIANT if number == 2 else region
        for mark in {"\xa0": " \xa0\u202f", "’": "’'"}.get(region.thousands, region.thousands):
            text = text.replace(mark, "")
        if region.decimal_point != "." and "." in text:
            raise ValueError
        text = text.replace(region.decimal_point, ".")
    before, whole, places, after = _matched(_NUMBER, text).groups()
    if not (whole or places) or (after and (before or number == XML)):
        raise ValueError
    return Decimal(f"{before or after}{whole}.{places or ''}") or Decimal(0)


def _whole(bits: int) -> Callable[[str, Region, int], int]:
    def read(text: str, region: Region, number: int) -> int:
        value = int(text) if text.isascii() and text.isdigit() else _decimal(text, region, number)
        if value != int(value) or not -(1 << bits - 1) <= value < 1 << bits - 1:
            raise ValueError
        return int(value)

    return read


_XML_BOOLEANS = {"true": True, "1": True, "false": False, "0": False}
_BOOLEANS = _XML_BOOLEANS | {"yes": True, "y": True, "t": True, "no": False, "n": False, "f": False}


def _boolean(text: str, region: Region, number: int) -> bool:
    value = (_XML_BOOLEANS if number == XML else _BOOLEANS).get(text.lower())
    if value is None:
        raise ValueError
    return value


def _choice(text: str, type: FieldType, number: int) -> int:
    is_ordinal = text.isascii() and text.isdigit() and int(text) < 1 << 31
    if not (is_ordinal and number in (2, XML)):
        wanted = text.casefold()
        for member in type.members:
            if member.caption.strip().casefold() == wanted:
                return member.ordinal
        for member in type.members:
            if member.name.strip().casefold() == wanted:
                return member.ordinal
    if not is_ordinal:
        raise ValueError
    return int(text)


_ISO_DATE = re.compile(r"([0-9]{4})-([0-9]{2})-([0-9]{2})(?:Z|T00:00:00(?:\.0+)?Z?)?")
_DATE = re.compile(r"(?i)(C?) ?([0-9]+(?:[\W_]+[0-9]+){0,2})\.?(C?)D?")


def _date(text: str, region: Region, number: int) -> int:
    if not text:
        return 0
    if number == XML or _ISO_DATE.fullmatch(text):
        day = date(*map(int, _matched(_ISO_DATE, text).groups()))
        return 0 if day == date.min else dates.from_date(day)  # as Business Central's web services send 0D
    return _regional_date(text, region, None)


def _typed_date(text: str, region: Region, work_date: int) -> int:
    word = text.lower()
    if word and "today".startswith(word):
        return region.to_local(dates.now()) // dates.DAY * 2
    if word and "workdate".startswith(word):
        return work_date
    if not text or _ISO_DATE.fullmatch(text):
        return _date(text, region, 0)
    return _regional_date(text, region, dates.to_date(work_date))


def _regional_date(text: str, region: Region, base: date | None) -> int:
    if not text[-1].isdigit() or not text[0].isdigit() or any(map(str.isalpha, text)):
        text = _without_month_name(text, region)
    before, digits, after = _matched(_DATE, text).groups()
    is_literal = region is INVARIANT and re.fullmatch("[0-9]{8}[Dd]", text)  # 20250131D, as in AL's source
    parts = _date_parts(digits, "YMD" if is_literal else region.date_order)
    if base:
        parts = {"Y": f"{base.year:04}", "M": str(base.month)} | parts
    if len(parts) < 3 or len(parts["Y"]) == 3:
        raise ValueError
    year = int(parts["Y"])
    if len(parts["Y"]) <= 2:
        year = SHORT_YEARS[(year - SHORT_YEARS.start) % 100]
    return dates.from_date(date(year, int(parts["M"]), int(parts["D"])), bool(before or after))


def _without_month_name(text: str, region: Region) -> str:
    """`September 8, 2027` and `8. Sep 2027` as year, month and day in digits."""
    word, numbers = re.search(r"[^\W\d_]{3,}", text), re.findall("[0-9]+", text)
    if not word or len(numbers) != 2 or len(numbers[1]) != 4:
        return text
    months = [index for index, name in enumerate(region.months, 1) if name.lower().startswith(word[0].lower())]
    rest = re.sub(r"[\d\s.,/-]", "", text.replace(word[0], "", 1))
    return f"{rest}{numbers[1]}-{months[0]}-{numbers[0]}" if len(months) == 1 else text


def _date_parts(digits: str, order: str) -> dict[str, str]:
    numbers = re.findall("[0-9]+", digits)
    if len(numbers) == 1 and len(digits) > 2:
        if len(digits) not in (4, 6, 8):
            raise ValueError
        numbers = [digits[at : at + 2] for at in range(0, len(digits), 2)]
        if len(numbers) == 4:
            year = order.index("Y")
            numbers[year : year + 2] = [numbers[year] + numbers[year + 1]]
    elif len(numbers) == 3 and len(numbers[0]) == 4:
        order = "YMD"
    return dict(zip(("D", order.replace("Y", ""), order)[len(numbers) - 1], numbers, strict=True))


_TIME = re.compile(
    r"(?i)([0-9]{1,2})(?:[:. ]?([0-9]{2})(?:[:. ]?([0-9]{2})(?:[.,]([0-9]+))?)?)?T?\s*(?:([AP])M?)?",
)
_XML_TIME = re.compile(r"([0-9]{2}):([0-9]{2})(?::([0-9]{2})(?:\.([0-9]+))?)?()(?:Z|[-+][0-9:]{5})?")


def _time(text: str, region: Region, number: int) -> int:
    if not text:
        return 0
    hours, minutes, seconds, fraction, half = _matched(_XML_TIME if number == XML else _TIME, text).groups("")
    hour = int(hours)
    if half:
        if hour > 12:
            raise ValueError
        hour = hour % 12 + 12 * (half in "Pp")
    return dates.from_time(time(hour, int(minutes or 0), int(seconds or 0), int(fraction[:6].ljust(6, "0"))))


_ISO_MOMENT = re.compile(r"([0-9]{4}-[0-9]{2}-[0-9]{2})(?:[T ]([0-9:.]+))?(Z|([-+])([01][0-9]):?([0-5][0-9]))?")
_MOMENT = re.compile(r"([^\s:]+|[0-9]+ [0-9]+ [0-9]+)(?:\s+(.+))?")


def _date_time(text: str, region: Region, number: int) -> int:
    if number == XML and text:
        _matched(_ISO_MOMENT, text)
    if iso := _ISO_MOMENT.fullmatch(text):
        day, clock, zone, sign, hours, minutes = iso.groups("")
    else:
        day, clock = _matched(_MOMENT, text).groups("") if text else ("", "")
        zone = sign = hours = minutes = ""
    ordinal = _date(day, region, 0) >> 1
    if not ordinal:
        return 0
    moment = ordinal * dates.DAY + (_time(clock, region, 0) or 1) - 1
    if not zone:
        return region.to_utc(moment)
    return moment - (int(f"{sign}{hours or 0}") * 60 + int(f"{sign}{minutes or 0}")) * 60_000


_ISO_DURATION = re.compile(r"(-?)P(?=.)(?:([0-9]+)D)?(?:T(?:([0-9]+)H)?(?:([0-9]+)M)?(?:([0-9]+(?:\.[0-9]+)?)S)?)?")
_DURATION_TERM = re.compile(r"\s*([0-9]+(?:[.,][0-9]+)?)\s*([a-z]*)")


def _duration(text: str, region: Region, number: int) -> int:
    if iso := _ISO_DURATION.fullmatch(text):
        terms = [(count, size) for count, size in zip(iso.groups("0")[1:], DURATION_UNITS.values(), strict=False)]
    else:
        words = text.lower().removeprefix("-")
        if _DURATION_TERM.sub("", words) or text == "-":
            raise ValueError
        # A bare number is hours where a person typed it.
        bare = "millisecond" if number == XML else "hour"
        terms = [(count, _unit_size(unit or bare)) for count, unit in _DURATION_TERM.findall(words)]
    total = sum(_times(count.replace(",", "."), size) for count, size in terms)
    if total >= 1 << 63:
        raise ValueError
    return -total if text.startswith("-") else total


def _times(count: str, size: int) -> int:
    numerator, denominator = Decimal(count).as_integer_ratio()
    return numerator * size // denominator


@lru_cache(maxsize=64)
def _unit_size(word: str) -> int:
    spelled = {"ms": "millisecond", "hr": "hour", "hrs": "hour"}.get(word) or word.removesuffix("s") or "second"
    for unit, size in DURATION_UNITS.items():
        if unit.startswith(spelled):
            return size
    raise ValueError


_HYPHENATED = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_IN_HEX = r"\{0x[0-9a-f]{8}(?:,0x[0-9a-f]{4}){2},\{0x[0-9a-f]{2}(?:,0x[0-9a-f]{2}){7}\}\}"
_GUID = re.compile(rf"{_HYPHENATED}|\{{{_HYPHENATED}\}}|\({_HYPHENATED}\)|[0-9a-f]{{32}}|{_IN_HEX}")


def _guid(text: str, region: Region, number: int) -> bytes:
    value = bytes.fromhex(re.sub("0x|[^0-9a-f]", "", _matched(_GUID, text.lower())[0]))
    return value if any(value) else b""


_READERS: dict[Kind, Callable[[str, Region, int], Value]] = {
    Kind.INTEGER: _whole(32),
    Kind.BIG_INTEGER: _whole(64),
    Kind.DECIMAL: _decimal,
    Kind.BOOLEAN: _boolean,
    Kind.DATE: _date,
    Kind.TIME: _time,
    Kind.DATE_TIME: _date_time,
    Kind.DURATION: _duration,
    **dict.fromkeys((Kind.GUID, Kind.MEDIA, Kind.MEDIA_SET), _guid),
}
