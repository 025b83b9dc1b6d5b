"""The primary keys of imported rows."""

from collections.abc import Container, Iterator, Sequence

from sqlengine.schema.model import Field, Table
from sqlengine.values.types import Kind, Value
from toolbox_desktop.transfer.importing.definitions import IDENTIFYING
from toolbox_desktop.transfer.importing.incoming import IncomingColumn
from toolbox_desktop.transfer.importing.loading import Batch
from toolbox_desktop.transfer.importing.problems import BadCell

_KEY_KINDS = IDENTIFYING | {Kind.TEXT, Kind.BOOLEAN}
_LAST_IN_A_KEY = ("Code", "No.", "Line No.", "Entry No.")
_LONGEST_KEY = 8


def key_of_package_table(columns: Sequence[IncomingColumn], fields: Sequence[Field]) -> list[int]:
    """Positions; none if no key can be found.

    A workbook does not name the key, but it comes first. So it is the fewest leading columns that tell the rows apart,
    and reaches to the table's own Code or No. where only other codes stand before that.
    """
    if marked := [at for at, column in enumerate(columns) if column.is_key]:
        return marked
    kinds = [field.type.kind for field in fields[:_LONGEST_KEY]]
    usable = next((at for at, kind in enumerate(kinds) if kind not in _KEY_KINDS), len(kinds))
    codes = next((at for at, kind in enumerate(kinds[:usable]) if kind not in IDENTIFYING), usable)
    least = next((at + 1 for at, field in enumerate(fields[:codes]) if field.name in _LAST_IN_A_KEY), 1)
    for length in range(least, usable + 1):
        keys = list(zip(*(column.cells.cells for column in columns[:length]), strict=True))
        if len(set(keys)) == len(keys):
            return list(range(length))
    return []


def inferred_note(tables: Sequence[Table]) -> str:
    listed = "; ".join(f"{table.name} ({', '.join(field.name for field in table.primary_key)})" for table in tables[:5])
    return (
        f"A workbook names no keys, so these are inferred: {listed}{'; …' * (len(tables) > 5)}. "
        "Installing the app's symbols gives the real ones."
    )


def bad_keys(batch: Batch, header: str, skipped: Container[int], *, may_be_blank: bool) -> Iterator[BadCell]:
    first_rows: dict[tuple[Value, ...], int] = {}
    keys = zip(*(batch.columns[field] for field in batch.table.primary_key), strict=True)
    for row, key in zip(batch.numbers, keys, strict=True):
        if row in skipped:
            continue
        if not (may_be_blank or any(key)):
            yield BadCell(batch.table.name, row, header, "The key is blank.")
        elif (first := first_rows.setdefault(key, row)) != row:
            yield BadCell(batch.table.name, row, header, f"Row {first} has the same key.")
