"""Which field each column belongs to."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from sqlengine.schema.model import Field, Table, letters_of
from sqlengine.values.options import worldwide
from toolbox_desktop.transfer.importing.definitions import usable_name
from toolbox_desktop.transfer.importing.incoming import IncomingColumn
from toolbox_desktop.transfer.importing.names import element_name, fields_by_element

_LOCAL_CURRENCY = str.maketrans(dict.fromkeys("$£€", "LCY"))  # Business Central captions (LCY) with its sign


def _namesakes(table: Table, header: str) -> Iterator[Field | None]:
    """From the surest to the loosest."""
    name, letters = usable_name(header).lower(), _letters(header)
    yield table.find_field(name)
    yield _only([field for field in table.fields if field.caption.lower() == name])
    yield _only([field for field in table.all_fields if letters in (_letters(field.name), _letters(field.label))])
    yield table.find_field(worldwide(name))


def _letters(name: str) -> str:
    return letters_of(name.translate(_LOCAL_CURRENCY).replace("%", "percent")) or name


def _only(fields: list[Field]) -> Field | None:
    return fields[0] if len(fields) == 1 else None


def field_named(table: Table, header: str) -> Field | None:
    return next(filter(None, _namesakes(table, header)), None)


def match_columns(
    table: Table, columns: Sequence[IncomingColumn], settled: dict[IncomingColumn, Field]
) -> dict[IncomingColumn, Field]:
    """With those that are `settled`. A field goes to the column that is surest of it, and to no other."""
    by_element = fields_by_element(table)

    def candidates(column: IncomingColumn) -> list[Field | None]:
        if not column.element:
            return list(_namesakes(table, column.header))
        # Which of two clashing names got the 1 depends on fields that the company may lack; the header can tell.
        named = table.find_field(column.header)
        is_confirmed = named and element_name(named.name) in (column.element, column.element.removesuffix("1"))
        return [named if is_confirmed else None, by_element.get(column.element)]

    matched, taken = dict(settled), set(settled.values())
    for fields in zip_longest(*map(candidates, columns)):
        for column, field in zip(columns, fields, strict=True):
            if field and column not in matched and field not in taken:
                matched[column] = field
                taken.add(field)
    return matched
