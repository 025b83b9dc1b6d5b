"""Values to text, as AL's Format writes them."""

from collections.abc import Callable
from decimal import Decimal
from functools import lru_cache
from itertools import product
from uuid import UUID

from sqlengine.errors import DataError
from sqlengine.values import dates, moments
from sqlengine.values.decimals import EXACT, plain
from sqlengine.values.layout import MAX_WIDTH, Field, Layout, expand, invalid_field, read_layout
from sqlengine.values.layout import XML as XML
from sqlengine.values.region import INVARIANT, Region
from sqlengine.values.types import CHOICES, NUMBERS, FieldType, Kind, Value

DURATION_UNITS = {"day": dates.DAY, "hour": 3_600_000, "minute": 60_000, "second": 1000, "millisecond": 1}

_MOMENTS = frozenset({Kind.DATE, Kind.TIME, Kind.DATE_TIME})


def format_value(value: Value, type: FieldType, region: Region, number: int = 0) -> str:
    """The value in one of AL's standard formats: 0 to show, 1 to edit, 2 as code, 9 as in XML."""
    kind = type.kind
    if quick := _QUICK.get((kind, number)):
        return quick(value, region)
    if kind in _UNPATTERNED:
        return _UNPATTERNED[kind](value, number)
    pattern = _standard(kind, number, region.date_order, region.date_separator, _clock(region))
    return _write(value, type, INVARIANT if number == XML else region, pattern)


def format_pattern(value: Value, type: FieldType, region: Region, pattern: str) -> str:
    """The value in a format such as `<Precision,2:2><Standard Format,0>` or `<Year4>-<Month,2>`."""
    if not pattern:
        return format_value(value, type, region)
    numbers: list[int] = []

    def standard(number: int) -> str:
        numbers.append(number)
        if type.kind in _UNPATTERNED:
            return "<Text>"
        return _standard(type.kind, number, region.date_order, region.date_separator, _clock(region))

    pattern = expand(pattern, standard)
    if type.kind in _UNPATTERNED:
        return _write_named(read_layout(pattern), format_value(value, type, region, max(numbers, default=0)), None)
    return _write(value, type, INVARIANT if XML in numbers else region, pattern)


def to_length(text: str, length: int, is_number: bool) -> str:
    """Format's Length argument: cuts, and pads too unless it is negative."""
    if length > MAX_WIDTH:
        raise DataError(f"The length {length} is outside of the permitted range: Format pads to {MAX_WIDTH:,} at most.")
    if length <= 0:
        return text[:-length] if length else text
    return text[:length].rjust(length) if is_number else text[:length].ljust(length)


def decimal_text(value: Decimal | int, region: Region) -> str:
    """Standard format 0."""
    text = f"{EXACT.normalize(value):,f}" if value else "0"
    if region.decimal_point == "." and region.thousands == ",":
        return text
    return text.translate({ord("."): region.decimal_point, ord(","): region.thousands})


def _no_such_format(number: int, kind: Kind) -> DataError:
    return DataError(f"Standard format number {number} does not exist for the type {kind}.")


def _clock(region: Region) -> tuple[str, bool]:
    return region.time_separator, region.twelve_hours


@lru_cache(maxsize=512)
def _standard(kind: Kind, number: int, order: str, separator: str, clock: tuple[str, bool]) -> str:
    if kind in _MOMENTS:
        patterns = moments.standard_patterns(kind, order, separator, *clock)
    elif kind is Kind.DECIMAL:
        patterns = _DECIMAL_PATTERNS
    elif kind in NUMBERS:
        patterns = dict.fromkeys((0, 1, 2, XML), "<Sign><Integer>")
    else:
        patterns = {0: "<Text>", 1: "<Text>", 2: "<Number>", XML: "<Number>"}
        if kind is Kind.BOOLEAN:
            patterns[XML] = "<XML>"
    if number not in patterns:
        raise _no_such_format(number, kind)
    return patterns[number]


_DECIMAL_PATTERNS = {
    0: "<Sign><Integer Thousand><Decimals>",
    1: "<Sign><Integer><Decimals>",
    2: "<Sign><Integer><Decimals><Comma,.>",
    3: "<Integer Thousand><Decimals><Sign,1>",
    4: "<Integer><Decimals><Sign,1>",
    XML: "<Sign><Integer><Decimals>",
}


def _write(value: Value, type: FieldType, region: Region, pattern: str) -> str:
    if type.kind in _MOMENTS:
        return moments.write(value, type.kind, region, pattern)
    layout = read_layout(pattern)
    if type.kind in NUMBERS:
        return _write_number(layout, Decimal(value), region)
    if type.kind in CHOICES:
        member = type.member(value)
        return _write_named(layout, member.caption if member else str(value), value)
    return _write_named(layout, "Yes" if value else "No", int(value))


def _write_named(layout: Layout, text: str, number: int | None) -> str:
    def field_text(field: Field) -> str:
        if field.name == "text":
            return field.pad(text)
        if field.name == "number" and number is not None:
            return layout.fit(str(number), field)
        if field.name == "xml" and number is not None:
            return "true" if number else "false"
        raise invalid_field(field.name)

    return layout.write(field_text)


def _write_number(layout: Layout, value: Decimal, region: Region) -> str:
    if layout.most_places is not None:
        value = EXACT.quantize(value, Decimal(1).scaleb(-layout.most_places))
    whole, _, places = plain(value.copy_abs()).partition(".")

    def field_text(field: Field) -> str:
        match field.name:
            case "sign":
                return layout.fit("-" if value < 0 else "", field)
            case "integer":
                return layout.fit(whole, field)
            case "integer thousand":
                thousands = region.thousands if layout.thousands is None else layout.thousands
                return layout.fit(f"{int(whole):,}".replace(",", thousands), field)
            case "decimals":
                digits = places.ljust(max(layout.least_places, field.width - 1), "0")
                return layout.fit(layout.fraction(digits, region.decimal_point), field)
        raise invalid_field(field.name)

    return layout.write(field_text)


def _duration(value: int, number: int) -> str:
    if number not in (0, 1, 2, XML):
        raise _no_such_format(number, Kind.DURATION)
    sign, rest, counts = "-" if value < 0 else "", abs(value), {}
    for unit, size in DURATION_UNITS.items():
        counts[unit], rest = divmod(rest, size)
    if number == XML:
        days, hours, minutes, seconds, milliseconds = counts.values()
        return f"{sign}P{days}DT{hours}H{minutes}M{seconds}.{f'{milliseconds:03}'.rstrip('0') or 0}S"
    return sign + " ".join(f"{count} {unit}{'s' * (count > 1)}" for unit, count in counts.items() if count)


def _guid(value: bytes, number: int) -> str:
    guid = UUID(bytes=value or bytes(16))
    text, digits = str(guid).upper(), guid.hex.upper()
    match number:
        case 0 | 1 | 2 | 9:
            return f"{{{text}}}"
        case 3:
            return digits
        case 4:
            return text
        case 5:
            return f"({text})"
        case 6:
            last = ",".join(f"0X{byte:02X}" for byte in guid.bytes[8:])
            return f"{{0X{digits[:8]},0X{digits[8:12]},0X{digits[12:16]},{{{last}}}}}"
    raise _no_such_format(number, Kind.GUID)


def _as_it_is(value: str, number: int) -> str:
    if number not in (0, 1, 2, XML):
        raise _no_such_format(number, Kind.TEXT)
    return value


def _date_formula(value: str, number: int) -> str:
    return f"<{value}>" if value and number == 2 else _as_it_is(value, number)


# The kinds whose standard formats no format string can spell.
_UNPATTERNED: dict[Kind, Callable[[Value, int], str]] = {
    **dict.fromkeys((Kind.TEXT, Kind.CODE, Kind.RECORD_ID, Kind.TABLE_FILTER), _as_it_is),
    **dict.fromkeys((Kind.GUID, Kind.MEDIA, Kind.MEDIA_SET), _guid),
    Kind.DURATION: _duration,
    Kind.DATE_FORMULA: _date_formula,
    Kind.BLOB: lambda value, _: "*" if value else "",
}
# What grids, exports and placeholders ask for most.
_QUICK: dict[tuple[Kind, int], Callable[[Value, Region], str]] = {
    **dict.fromkeys(product((Kind.INTEGER, Kind.BIG_INTEGER), (0, XML)), lambda value, _: str(value)),
    (Kind.DECIMAL, 0): decimal_text,
    (Kind.DECIMAL, XML): lambda value, _: plain(Decimal(value)),
    (Kind.DATE, XML): lambda value, _: dates.to_date(value).isoformat() if value else "",
}
