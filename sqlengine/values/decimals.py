"""Exact decimals, and how a row holds them.

A row holds a decimal *packed*: as an integer count of 0.00001 where that is exact and fits, so that SQLite compares and
sums it natively, and otherwise as its plain text with a point. Each value has one packed form, so SQLite's `=`,
`GROUP BY` and keys are always right. Order and arithmetic are native only while a column holds no text (see `Bounds`).
"""

from dataclasses import dataclass
from decimal import MAX_EMAX, MIN_EMIN, ROUND_HALF_UP, Context, Decimal
from typing import TypeAlias

from sqlengine.errors import DataError

Packed: TypeAlias = int | str

SCALE = 5
UNIT = 10**SCALE
MAX_PACKED = 2**63 - 1
MAX_STORED = Decimal("999999999999999.99")
OVERFLOW = "Arithmetic operation resulted in an overflow."

# Wide enough that adding or multiplying stored values never rounds, whatever context the caller runs in.
EXACT = Context(prec=120, rounding=ROUND_HALF_UP, Emin=MIN_EMIN, Emax=MAX_EMAX)
INEXACT = Context(prec=18, rounding=ROUND_HALF_UP)  # as in AL, for results that have no last digit
_SMALLEST = Decimal("1E-18")
_STEP = Decimal(1).scaleb(-SCALE)
_STEPS = [10 ** (SCALE - places) for places in range(SCALE + 1)]
_multiply = EXACT.multiply


def pack(value: Decimal | int) -> Packed:
    numerator, denominator = value.as_integer_ratio()
    count: int = numerator * (UNIT // denominator)
    if UNIT % denominator == 0 and abs(count) <= MAX_PACKED:
        return count
    return f"{numerator}.0" if denominator == 1 else plain(Decimal(value))


def unpack(packed: Packed) -> Decimal:
    return Decimal(packed) if isinstance(packed, str) else _multiply(packed, _STEP)


def plain(value: Decimal) -> str:
    """Digits with a point where needed: no exponent, grouping, trailing zeros or negative zero."""
    return f"{value.normalize(EXACT):f}" if value else "0"


def divide(dividend: Decimal | int, divisor: Decimal | int) -> Decimal:
    """As AL divides: to 18 significant digits and at most 18 places."""
    if not divisor:
        raise DataError("Attempted to divide by zero.")
    quotient = INEXACT.divide(dividend, divisor)
    if quotient.adjusted() >= -1:
        return quotient
    return EXACT.divide(dividend, divisor).quantize(_SMALLEST, context=EXACT)


def sort_key(packed: Packed) -> bytes:
    """Bytes that order as the values do."""
    return (int(unpack(packed).scaleb(40, EXACT)) + (1 << 319)).to_bytes(40)


@dataclass(frozen=True, slots=True)
class Bounds:
    """What is known of every value that a Decimal column holds. Bounds only widen."""

    largest: int = 0  # no packed integer is larger in magnitude
    places: int = 0  # no packed integer needs more decimal places
    has_text: bool = False  # some value may be packed as text

    def covers(self, packed: Packed) -> bool:
        if isinstance(packed, str):
            return self.has_text
        return abs(packed) <= self.largest and not packed % _STEPS[self.places]

    def union(self, other: "Bounds") -> "Bounds":
        return Bounds(max(self.largest, other.largest), max(self.places, other.places), self.has_text or other.has_text)

    def summed(self, rows: int) -> "Bounds":
        """The bounds of a sum of up to this many values."""
        largest = self.largest * rows
        # Values packed as text can add up to any integer.
        if self.has_text or largest > MAX_PACKED:
            return ANY_DECIMAL
        return Bounds(largest, self.places)

    def including(self, packed: Packed) -> "Bounds":
        if isinstance(packed, str):
            return Bounds(self.largest, self.places, True)
        places = self.places
        while packed % _STEPS[places]:
            places += 1
        # A power of two, so that rising values do not widen the bounds at every write.
        return Bounds(max(self.largest, (1 << abs(packed).bit_length()) - 1), places, self.has_text)


ANY_DECIMAL = Bounds(MAX_PACKED, SCALE, has_text=True)
