"""The static types of AL.

Values of field types are as in `sqlengine.values.types`. A Char or a Byte is an int, a Label is a Text, and an array is
a list (of lists, for each further dimension). `runtime.values` has List and Variant; the library declares the rest.
"""

from dataclasses import dataclass
from functools import cached_property

from sqlengine.values.types import FieldType, Kind, Member

_KINDS: dict[str, Kind] = {kind.value: kind for kind in Kind}
_TAKEN_AS_IS = {"JsonToken": ("JsonObject", "JsonArray", "JsonValue"), "SecretText": ("Text", "Code")}


@dataclass(frozen=True)
class Type:
    name: str  # as Microsoft spells it; equal to the Kind for a field type
    length: int = 0  # of a Text or a Code, where 0 is unlimited; or of an array
    subtype: str = ""  # the table, enum, codeunit, interface, query or report; or the name of a system option
    members: tuple[Member, ...] = ()
    arguments: tuple["Type", ...] = ()  # the element of a List or an array; the key and value of a Dictionary
    temporary: bool = False

    @classmethod
    def of_field(cls, type: FieldType) -> "Type":
        return cls(type.kind.value, type.length, type.enum, type.members)

    @cached_property
    def field_type(self) -> FieldType | None:
        """None for a type that no field can have."""
        if kind := _KINDS.get(self.name):
            return FieldType(kind, self.length, self.members, self.subtype if kind is Kind.ENUM else "")
        return None

    @property
    def owner(self) -> str:
        """The name under which the built-in methods of this type are declared."""
        return str(self) if self.name == "Codeunit" else self.name

    def __str__(self) -> str:
        if self.name == "Array" and self.arguments:
            return f"array[{self.length}] of {self.arguments[0]}"
        if self.arguments:
            return f"{self.name} of [{', '.join(map(str, self.arguments))}]"
        if self.subtype:
            return self.subtype if self.name == "Option" else f'{self.name} "{self.subtype}"'
        return f"{self.name}[{self.length}]" if self.length else self.name


def list_of(element: Type) -> Type:
    return Type("List", arguments=(element,))


def record_of(table: str, temporary: bool = False) -> Type:
    return Type("Record", subtype=table, temporary=temporary)


BOOLEAN = Type("Boolean")
CHAR = Type("Char")
INTEGER = Type("Integer")
BIG_INTEGER = Type("BigInteger")
DECIMAL = Type("Decimal")
OPTION = Type("Option")
TEXT = Type("Text")
CODE = Type("Code")
DATE = Type("Date")
TIME = Type("Time")
DATE_TIME = Type("DateTime")
DURATION = Type("Duration")
DATE_FORMULA = Type("DateFormula")
GUID = Type("Guid")
RECORD_ID = Type("RecordId")
VARIANT = Type("Variant")
NOTHING = Type("nothing")  # of a call that has no result, and of what an empty Variant holds
UNKNOWN = Type("unknown")  # of whatever has a problem already; it fits everywhere, so one mistake is reported once

TEXTS = frozenset({"Text", "Code"})
CHOICES = frozenset({"Option", "Enum"})
RANGES = {
    "Byte": (0, 255),
    "Char": (0, 65535),
    **dict.fromkeys(("Integer", "Option", "Enum"), (-(2**31), 2**31 - 1)),
    **dict.fromkeys(("BigInteger", "Duration"), (-(2**63), 2**63 - 1)),
}
NUMBERS = frozenset({*RANGES, "Decimal"})


def takes_as_is(target: Type, source: Type) -> bool:
    """Whether a value of another type is assigned to it without any conversion."""
    return source.name in _TAKEN_AS_IS.get(target.name, ())
