"""Which types convert to which, and how readily."""

from contextlib import suppress

from interpreter import types
from interpreter.checker import typed
from interpreter.checker.environment import Environment
from interpreter.checker.types import Mistake
from interpreter.runtime.conversions import convert_simple
from interpreter.syntax.source import Span
from interpreter.types import Type
from sqlengine.errors import DataError

# The costs by which overloads are ranked.
EXACT, RESIZED, TO_ANY, WIDENED, TO_VARIANT, NARROWED, UNCERTAIN = 0, 1, 2, 3, 10, 11, 20

_RANKS = {"Byte": 0, "Char": 1, "Option": 2, "Enum": 2, "Integer": 3, "Duration": 4, "BigInteger": 5, "Decimal": 6}
_ACROSS_KINDS = {
    ("Code", "Text"): RESIZED,
    ("Text", "Code"): WIDENED,
    ("Char", "Text"): NARROWED,
    ("Char", "Code"): NARROWED + 1,
    ("Guid", "Text"): NARROWED,
    ("Guid", "Code"): NARROWED + 1,
    ("Text", "Guid"): NARROWED,
    ("Code", "Guid"): NARROWED,
    ("Text", "TableFilter"): NARROWED,
    ("Media", "Guid"): NARROWED,
    ("MediaSet", "Guid"): NARROWED,
    ("Record", "RecordRef"): NARROWED,
    ("RecordRef", "Record"): NARROWED,
}
_LITERALS = {"Date": "20251231D", "Time": "235959T", "Boolean": "true"}


def cost(environment: Environment, value: typed.Expression, target: Type) -> int | None:
    """None when the value does not convert."""
    if is_letter(value) and target.name in ("Char", "Byte"):
        return WIDENED
    return type_cost(environment, value.type, target)


def type_cost(environment: Environment, source: Type, target: Type) -> int | None:
    if source.name == target.name:
        return _within_kind(environment, source, target)
    if target.name == "Any":
        return TO_ANY
    if target.name == "Variant":
        return None if source.name == "Array" else TO_VARIANT
    if source.name == "Variant":
        return None if target.name == "Array" else UNCERTAIN + (target.name != "Text")
    if source.name in _RANKS and target.name in _RANKS:
        return _between_numbers(source, target)
    if target.name == "Interface":
        return WIDENED if _implements(environment, source, target) else None
    if types.takes_as_is(target, source):
        return WIDENED
    return _ACROSS_KINDS.get((source.name, target.name))


def converted(environment: Environment, span: Span, value: typed.Expression, target: Type) -> typed.Expression:
    """As an assignment converts it."""
    if cost(environment, value, target) is None:
        raise Mistake(span, f"Cannot convert {value.type} to {target}.{advice(value, target)}")
    return coerced(value, target)


def advice(value: typed.Expression, target: Type) -> str:
    """The likely fix for a value that does not convert, as a further sentence."""
    source, is_literal = value.type.name, isinstance(value, typed.Constant)
    if target.name in types.TEXTS:
        return " Use Format to make a text of it."
    if (source, target.name) == ("Integer", "Boolean"):
        return " Compare it with a number, as in Next() = 0."
    if source not in types.TEXTS or target.field_type is None:
        return ""
    if is_literal and target.name in types.CHOICES:
        return " Name a value after the field or variable, as in Status::Open."
    if is_literal and target.name in _LITERALS:
        return f" Write it without quotes, like {_LITERALS[target.name]}."
    return " Use Evaluate to read a value from a text."


def coerced(value: typed.Expression, target: Type) -> typed.Expression:
    """Converts what is known to convert."""
    if value.type == target:
        return value
    if isinstance(value, typed.Constant) and {value.type.name, target.name} <= {*_RANKS, *types.TEXTS}:
        with suppress(DataError):  # which is then raised when the code runs, where AL can catch it
            return typed.Constant(target, convert_simple(value.value, value.type, target))
    if {value.type.name, target.name} == {"Record", "RecordRef"}:
        value = typed.Boxed(types.VARIANT, value)
    return typed.Convert(target, value)


def is_letter(value: typed.Expression) -> bool:
    """A literal of one character serves as a Char too."""
    return isinstance(value, typed.Constant) and value.type.name == "Text" and len(value.value) == 1


def same_storage(environment: Environment, source: Type, target: Type) -> bool:
    """Whether a variable of one type may be passed to a `var` parameter of the other."""
    names = {source.name, target.name}
    if len(names) == 1:
        return (source.name != "Interface" or source == target) and type_cost(environment, source, target) is not None
    return names == types.TEXTS or names <= {"Integer", "Option", "Enum"}


def _within_kind(environment: Environment, source: Type, target: Type) -> int | None:
    if source.name == "Array":
        fits = not target.arguments or same_storage(environment, source.arguments[0], target.arguments[0])
        return EXACT if fits else None
    if source.name in types.CHOICES:
        return EXACT if target.subtype in ("", source.subtype) else NARROWED
    if source.name == "Interface":
        return EXACT if _implements(environment, source, target) or not target.subtype else None
    if target.subtype and source.subtype.lower() != target.subtype.lower():
        return None
    pairs = zip(source.arguments, target.arguments, strict=False)
    return EXACT if all(_same_element(environment, *pair) for pair in pairs) else None


def _same_element(environment: Environment, source: Type, target: Type) -> bool:
    """Lists are shared, not converted, so their elements must be of one kind."""
    return target.name == "Any" or type_cost(environment, source, target) == EXACT


def _between_numbers(source: Type, target: Type) -> int:
    distance = _RANKS[target.name] - _RANKS[source.name]
    return WIDENED + distance if distance >= 0 else NARROWED - distance


def _implements(environment: Environment, source: Type, interface: Type) -> bool:
    unit = environment.unit(source.name.lower(), source.subtype) if source.subtype else None
    return unit is not None and interface.subtype.lower() in environment.interfaces(unit)
