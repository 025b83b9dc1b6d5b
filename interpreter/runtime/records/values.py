"""A field's value between a variable and a row."""

from sqlengine.schema.model import Field
from sqlengine.values.decimals import pack, unpack
from sqlengine.values.formatting import format_value
from sqlengine.values.region import Region
from sqlengine.values.types import Kind, Value, to_code, to_text


class LoadedBlob(bytes):
    """A Blob that was written or calculated. Plain bytes in a row came with a read, and are not shown to streams."""


class _UnloadedBlob(bytes):
    """It has a value, but nothing to read."""

    def __bool__(self) -> bool:
        return True


UNLOADED_BLOB = _UnloadedBlob()


def to_row(value: Value, field: Field) -> Value:
    """A value of the field's type as a row holds it. A text that is too long is refused."""
    kind = field.type.kind
    if kind is Kind.DECIMAL:
        return pack(value)
    if kind is Kind.CODE:
        return to_code(value, field.type.length)
    if kind is Kind.TEXT:
        return to_text(value, field.type.length)
    return LoadedBlob(value) if kind is Kind.BLOB else value


def from_row(held: Value, field: Field) -> Value:
    return unpack(held) if field.type.kind is Kind.DECIMAL else held


def shown(held: Value, field: Field, region: Region) -> str:
    return format_value(from_row(held, field), field.type, region)
