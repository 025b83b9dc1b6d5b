"""Converting a value to another type, as an assignment does."""

from decimal import Decimal
from typing import NoReturn

from interpreter import types
from interpreter.runtime.session import ARITHMETIC, Session
from interpreter.runtime.utf16 import units
from interpreter.runtime.values import Variant
from interpreter.types import Type
from sqlengine.errors import DataError
from sqlengine.values.decimals import plain
from sqlengine.values.formatting import format_value
from sqlengine.values.parsing import parse_value
from sqlengine.values.region import INVARIANT
from sqlengine.values.types import FieldType, Kind, Value, to_code, to_text

_GUID = FieldType(Kind.GUID)
_GUIDS = {"Guid", "Media", "MediaSet"}
_TEXTUAL = types.TEXTS | {"TableFilter"}


def convert_simple(value: Value, source: Type, target: Type) -> Value:
    """Among numbers, texts, characters and Guids, where the checker allows it."""
    if target.name in _TEXTUAL:
        if source.name not in _TEXTUAL:
            value = chr(value) if source.name == "Char" else format_value(value, _GUID, INVARIANT)
        return (to_code if target.name == "Code" else to_text)(value, target.length)
    if target.name in _GUIDS:
        return value if source.name in _GUIDS else _guid(value)
    if target.name == "Decimal":
        return ARITHMETIC.plus(value)
    return narrowed(ord(units(value)[0]) if source.name in types.TEXTS else value, source, target)


def narrowed(value: Decimal | int, source: Type, target: Type) -> int:
    """A number as a whole one in the target's range. It is never rounded or cut."""
    least, most = types.RANGES[target.name]
    if not least <= value <= most or value != int(value):
        raise DataError(f"Overflow under conversion of {source.name} value {plain(Decimal(value))} to {target.name}.")
    return int(value)


def convert(session: Session, held: Variant, target: Type) -> Value:
    """What a Variant holds, as a value of the target type."""
    source, value = held
    if target.name == "Variant":
        return held
    if source is types.NOTHING:
        raise DataError(f"The Variant is not initialized, so it cannot be converted to {target.name}.")
    if _converts_simply(source.name, target.name):
        return convert_simple(value, source, target)
    if target.name == "Interface":
        return session.objects.as_interface(held, target.subtype)
    if {source.name, target.name} == {"Record", "RecordRef"}:
        return _between_record_and_reference(session, held, target)
    if source.name in types.TEXTS and target.field_type:
        return _read(session, held, target)
    if source.name == "DateFormula" and target.name in types.TEXTS:
        return convert_simple(value, types.TEXT, target)
    if not (_is_same(source, target) or types.takes_as_is(target, source)):
        _refuse(source, target)
    return value


def _converts_simply(source: str, target: str) -> bool:
    if target in _TEXTUAL:
        return source in _TEXTUAL | _GUIDS | {"Char"}
    return source in _TEXTUAL | _GUIDS if target in _GUIDS else {source, target} <= types.NUMBERS


def _is_same(source: Type, target: Type) -> bool:
    elements = zip(source.arguments, target.arguments, strict=False)
    is_alike = source.name == target.name and target.subtype in ("", source.subtype)
    return is_alike and all(_is_same(*pair) for pair in elements)


def _guid(text: str) -> bytes:
    try:
        guid: bytes = parse_value(text, _GUID, INVARIANT)
    except DataError:
        raise DataError(f"Invalid format of GUID string: {text[:100]}") from None
    return guid


def _read(session: Session, held: Variant, target: Type) -> Value:
    assert target.field_type
    try:
        return parse_value(held.value, target.field_type, session.region)
    except DataError:
        _refuse(held.type, target)


def _between_record_and_reference(session: Session, held: Variant, target: Type) -> Value:
    if target.name == "Record":
        record = held.value.record
        if target.subtype not in ("", record.table.name):
            _refuse(types.record_of(record.table.name), target)
        return record
    reference = session.objects.new(target)
    reference.refer_to(held.value.clone())
    return reference


def _refuse(source: Type, target: Type) -> NoReturn:
    raise DataError(f"The expression {source} cannot be type-converted to a {target} value.")
