"""Handing the values of imported fields to the real ones that an app declares. Files give names, but no numbers."""

from dataclasses import replace

from sqlengine.schema.model import Field, Table, letters_of
from sqlengine.values.decimals import pack, unpack
from sqlengine.values.formatting import XML, format_value
from sqlengine.values.options import folded, ordinals_by_text
from sqlengine.values.parsing import parse_value
from sqlengine.values.region import INVARIANT
from sqlengine.values.types import Kind, Value


def adopt(old: Table, declared: Table) -> tuple[Table, dict[Field, Field]]:
    """The declared table with the imported fields that it lacks, and the heir of each one that it has."""
    orphans = [field for field in old.fields if field.is_imported]
    if not orphans:
        return declared, {}
    free = [field for field in declared.fields if field.is_stored and not old.find_field(field.id)]
    heirs: dict[Field, Field] = {}
    for spelled in (str.lower, letters_of):
        for orphan in orphans:
            heir = next((field for field in free if spelled(field.name) == spelled(orphan.name)), None)
            if heir and orphan not in heirs:
                heirs[orphan] = heir
                free.remove(heir)
    kept = [_beside(declared, orphan) for orphan in orphans if orphan not in heirs]
    return replace(declared, fields=(*declared.fields, *kept)), heirs


def _beside(table: Table, field: Field) -> Field:
    name = f"{field.name} (imported)" if table.find_field(field.name) else field.name
    return replace(field, name=name, auto_increment=False)


def inherited(stored: Value, old: Field, heir: Field) -> Value:
    """A value as the heir holds it, or a DataError. An option goes by its caption, since its ordinal was a guess."""
    if stored in ("", b"") or old.type == heir.type:
        return stored or (0 if heir.type.kind is Kind.DECIMAL else heir.type.default)
    if member := old.type.member(stored):
        text = member.name
        if (ordinal := ordinals_by_text(heir.type.members, old.type.members).get(folded(text))) is not None:
            return ordinal
    else:
        text = format_value(unpack(stored) if old.type.kind is Kind.DECIMAL else stored, old.type, INVARIANT, XML)
    if heir.type.kind is Kind.BLOB:
        return text.encode()
    value = parse_value(text, heir.type, INVARIANT, 0 if member else XML)
    return pack(value) if heir.type.kind is Kind.DECIMAL else value
