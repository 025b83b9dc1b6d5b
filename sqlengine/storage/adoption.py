"""Handing the values of imported fields to the real ones that an app declares. Files give names, but no numbers."""

from dataclasses import replace
from itertools import product

from sqlengine.schema.model import IMPORTED_IDS, Field, Table, letters_of
from sqlengine.values.decimals import pack, unpack
from sqlengine.values.formatting import XML, format_value
from sqlengine.values.options import folded, lacking, ordinals_by_text
from sqlengine.values.parsing import parse_value
from sqlengine.values.region import INVARIANT
from sqlengine.values.types import CHOICES, TEXTS, Kind, Value


def adopt(old: Table, declared: Table) -> tuple[Table, dict[Field, Field]]:
    """The declared table with the imported fields and options that it lacks, and the heir of each that it has."""
    orphans = [field for field in old.fields if field.is_imported]
    heirs = {
        orphan: heir.with_options(lacking(heir.type.members, orphan.type.members))
        for orphan, heir in _namesakes(orphans, old, declared).items()
    }
    for field in old.fields:
        added = [member.caption for member in field.type.members if member.ordinal in IMPORTED_IDS]
        if added and (heir := declared.find_field(field.id)) and heir.type.kind in CHOICES:
            known = ordinals_by_text(heir.type.members)
            heirs[field] = heir.with_options(caption for caption in added if folded(caption) not in known)
    by_id = {heir.id: heir for heir in heirs.values()}
    kept = [_beside(declared, orphan) for orphan in orphans if orphan not in heirs]
    return replace(declared, fields=(*(by_id.get(field.id, field) for field in declared.fields), *kept)), heirs


def _namesakes(orphans: list[Field], old: Table, declared: Table) -> dict[Field, Field]:
    free = [field for field in declared.fields if field.is_stored and not old.find_field(field.id)]
    heirs: dict[Field, Field] = {}
    for spelled, orphan in product((str.lower, letters_of), orphans):
        heir = next((field for field in free if spelled(field.name) == spelled(orphan.name)), None)
        if heir and orphan not in heirs:
            heirs[orphan] = heir
            free.remove(heir)
    return heirs


def _beside(table: Table, field: Field) -> Field:
    name = f"{field.name} (imported)" if table.find_field(field.name) else field.name
    return replace(field, name=name, auto_increment=False)


def inherited(stored: Value, old: Field, heir: Field) -> Value:
    """A value as the heir holds it, or a DataError. An option goes by its caption, since its ordinal was a guess."""
    # Among codes that were taken for numbers, 0 is an empty cell.
    is_blank = stored in ("", b"") or (not stored and heir.type.kind in TEXTS and not old.type.members)
    if is_blank or old.type == heir.type:
        return stored or (0 if heir.type.kind is Kind.DECIMAL else heir.type.default)
    if not old.is_imported and stored not in IMPORTED_IDS:  # one of its declared options
        return stored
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
