"""A field by itself: its type and the properties that name no other table."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from interpreter.apps.findings import Declared
from interpreter.syntax import fragments
from interpreter.syntax.literals import read_number
from sqlengine.errors import DataError, did_you_mean
from sqlengine.schema.model import Enum, Field, FieldClass
from sqlengine.values.decimals import pack
from sqlengine.values.parsing import parse_value
from sqlengine.values.region import INVARIANT
from sqlengine.values.types import CHOICES, HELD_AS_BYTES, TEXTS, FieldType, Kind, Member

_KINDS = {kind.lower(): kind for kind in Kind}
_CLASSES = {each.lower(): each for each in FieldClass}
_LONGEST_TEXT = 2048


def build_field(declared: Declared, enum: Callable[[Declared, str], Enum]) -> Field:
    type = declared.argument(partial(_type, declared, enum)) or FieldType(Kind.TEXT)
    is_counted = declared.flag("autoincrement")
    if is_counted and type.kind not in (Kind.INTEGER, Kind.BIG_INTEGER):
        declared.error("Only an Integer or a BigInteger field can have AutoIncrement.")
    return Field(
        declared.part.id,
        declared.name,
        type,
        caption_of(declared),
        declared.read("fieldclass", _field_class) or FieldClass.NORMAL,
        validate_relation=declared.flag("validatetablerelation", default=True),
        init_value=declared.read("initvalue", partial(_init_value, type)),
        auto_increment=is_counted,
        not_blank=declared.flag("notblank"),
        editable=declared.flag("editable", default=True),
        decimal_places=(declared.read("decimalplaces", fragments.constant) or "").replace(" ", ""),
    )


def modified(field: Field, change: Declared) -> Field:
    """With the captions that a table extension gives it."""
    type = replace(field.type, members=_captioned(field.type.members, change))
    return replace(field, type=type, caption=caption_of(change) if change.part.get("caption") else field.caption)


def caption_of(declared: Declared) -> str:
    caption = declared.read("caption", fragments.label) or ""
    return "" if caption == declared.name else caption


def _type(declared: Declared, enum: Callable[[Declared, str], Enum], text: str) -> FieldType:
    written = fragments.type_ref(text)
    kind = _KINDS.get(written.name.key)
    if kind is None:
        raise DataError(f"A field cannot be of the type {written.name.text}{did_you_mean(written.name.text, Kind)}")
    if kind in TEXTS:
        if len(written.sizes) != 1 or not 1 <= written.sizes[0] <= _LONGEST_TEXT:
            raise DataError(f"A {kind} field needs a length from 1 to {_LONGEST_TEXT}, such as {kind}[20].")
        return FieldType(kind, written.sizes[0])
    if written.sizes or written.arguments or written.members:
        raise DataError(f"Expected nothing after {kind}.")
    if written.subtype:
        return enum(declared, written.subtype.text).type
    return FieldType(kind, members=_options(declared) if kind is Kind.OPTION else ())


def _options(declared: Declared) -> tuple[Member, ...]:
    names = declared.read("optionmembers", fragments.names) or ()
    ordinals = declared.read("optionordinalvalues", partial(_ordinals, len(names))) or range(len(names))
    return _captioned(tuple(map(Member, ordinals, names, names)), declared)


def _ordinals(count: int, text: str) -> list[int]:
    ordinals = [parse_value(each, FieldType(Kind.INTEGER), INVARIANT) for each in fragments.constant(text).split(",")]
    if len(ordinals) != count:
        raise DataError(f"Expected {count} numbers, one for each of the OptionMembers.")
    return ordinals


def _captioned(members: tuple[Member, ...], declared: Declared) -> tuple[Member, ...]:
    text = declared.read("optioncaption", fragments.label)
    captions = text.split(",") if text else []
    renamed = (replace(member, caption=caption) for member, caption in zip(members, captions, strict=False))
    return (*renamed, *members[len(captions) :])


def _field_class(text: str) -> FieldClass:
    name = fragments.name(text)
    if name.lower() not in _CLASSES:
        raise DataError(f"There is no FieldClass {name}{did_you_mean(name, FieldClass)}")
    return _CLASSES[name.lower()]


def _init_value(type: FieldType, written: str) -> int | str | None:
    text = fragments.constant(written)
    if type.kind in HELD_AS_BYTES:
        if parse_value(text, type, INVARIANT):
            raise DataError(f"An InitValue for a {type.kind} field is not supported.")
        return None
    if type.kind in CHOICES:
        return _ordinal(type, text) if type.members else None
    if type.kind in (Kind.DATE, Kind.TIME, Kind.DATE_TIME) and written[:1].isdigit():
        return _moment(type.kind, text)
    value = parse_value(text, type, INVARIANT)
    return pack(value) if type.kind is Kind.DECIMAL else value if isinstance(value, str) else int(value)


def _ordinal(type: FieldType, name: str) -> int:
    for member in type.members:
        if member.name.strip().lower() == name.strip().lower():
            return member.ordinal
    if name.isascii() and name.isdigit():
        return int(parse_value(name, FieldType(Kind.INTEGER), INVARIANT))
    raise DataError(f"The field has no value {name}{did_you_mean(name, (member.name for member in type.members))}")


def _moment(wanted: Kind, text: str) -> int:
    try:
        kind, value = read_number(text)
    except ValueError as error:
        raise DataError(str(error)) from None
    if kind is not wanted:
        raise DataError(f"{text} is not a {wanted}.")
    return int(value)
