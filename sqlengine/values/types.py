"""Field types, and the Python value that stands for each.

| Kind | Value |
|---|---|
| Integer, BigInteger, Option, Enum | int; an option is its ordinal |
| Boolean | bool, or 0 and 1 |
| Decimal | Decimal; in a row it is packed (see `decimals`) |
| Text, Code, DateFormula, RecordId, TableFilter | str; a date formula in its invariant spelling |
| Date, Time, DateTime, Duration | int, 0 when undefined (see `dates`) |
| Guid, Media, MediaSet | 16 bytes as in `uuid.UUID.bytes`; the null Guid is empty |
| Blob | bytes |

Only decimals differ between a row and a variable, so reading a row converts nothing.
"""

from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from typing import Any, TypeAlias

from sqlengine.errors import DataError

Value: TypeAlias = Any  # which of the types above is known from the FieldType beside it


class Kind(StrEnum):
    INTEGER = "Integer"
    BIG_INTEGER = "BigInteger"
    DECIMAL = "Decimal"
    BOOLEAN = "Boolean"
    OPTION = "Option"
    ENUM = "Enum"
    TEXT = "Text"
    CODE = "Code"
    DATE = "Date"
    TIME = "Time"
    DATE_TIME = "DateTime"
    DURATION = "Duration"
    DATE_FORMULA = "DateFormula"
    GUID = "Guid"
    RECORD_ID = "RecordId"
    TABLE_FILTER = "TableFilter"
    BLOB = "Blob"
    MEDIA = "Media"
    MEDIA_SET = "MediaSet"


NUMBERS = frozenset({Kind.INTEGER, Kind.BIG_INTEGER, Kind.DECIMAL})
CHOICES = frozenset({Kind.OPTION, Kind.ENUM})
TEXTS = frozenset({Kind.TEXT, Kind.CODE})
HELD_AS_STR = TEXTS | {Kind.DATE_FORMULA, Kind.RECORD_ID, Kind.TABLE_FILTER}
HELD_AS_BYTES = frozenset({Kind.GUID, Kind.BLOB, Kind.MEDIA, Kind.MEDIA_SET})


@dataclass(frozen=True, slots=True)
class Member:
    """One value of an option or an enum. Its caption is its name unless it has its own."""

    ordinal: int
    name: str
    caption: str


@dataclass(frozen=True, slots=True)
class FieldType:
    kind: Kind
    length: int = 0  # of Text and Code; 0 is unlimited
    members: tuple[Member, ...] = ()  # of Option and Enum, those of enum extensions included
    enum: str = ""

    def __str__(self) -> str:
        if self.kind is Kind.ENUM:
            return f'Enum "{self.enum}"'
        return f"{self.kind}[{self.length}]" if self.length else str(self.kind)

    @property
    def default(self) -> Value:
        if self.kind is Kind.DECIMAL:
            return Decimal(0)
        if self.kind in HELD_AS_STR:
            return ""
        return b"" if self.kind in HELD_AS_BYTES else 0

    def member(self, ordinal: int) -> Member | None:
        return next((member for member in self.members if member.ordinal == ordinal), None)


def upper(text: str) -> str:
    """Upper case letter for letter, as in Business Central: Python would turn ß into SS."""
    result = text.upper()
    if len(result) == len(text):
        return result
    return "".join(big if len(big := letter.upper()) == 1 else letter for letter in text)


def text_length(text: str) -> int:
    """AL counts UTF-16 units."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def to_text(text: str, length: int) -> str:
    """The text as a Text[length] takes it: refused, never cut."""
    if length and (actual := text_length(text)) > length:
        raise DataError(
            f"The length of the string is {actual}, but it must be less than or equal to {length} characters. "
            f"Value: {text[:250]}"
        )
    return text


def to_code(text: str, length: int = 0) -> str:
    return upper(to_text(text.strip(), length))
