"""Finding the table among a sheet's rows: below titles, between empty rows and above totals."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice, zip_longest
from typing import TypeAlias

from toolbox_desktop.workspace.tabular.cells import (
    Cell,
    RawCell,
    Unreadable,
    cell_text,
    column_letters,
    is_blank,
    tidied,
)
from toolbox_desktop.workspace.tabular.columns import Column
from toolbox_desktop.workspace.tabular.spellings import CURRENCY_SIGNS, POINTS, is_value, read_number

Rows: TypeAlias = Sequence[Sequence[RawCell]]

HEADER_REACH = 40  # rows, other than empty ones, among which the header is looked for
_TOTAL = re.compile(r"(grand |sub-?)?(totals?|totaal|totale|sum|summe|summa|gesamt(summe)?|i alt) ?:?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Layout:
    """Rows count from 0."""

    header: int
    body: list[int]
    totals: list[int]
    has_titles: bool

    @property
    def notes(self) -> list[str]:
        titles = [f"The headers are in row {self.header + 1}. The rows above it are left out."] * self.has_titles
        totals = ", ".join(str(row + 1) for row in self.totals[:20]) + ", …" * (len(self.totals) > 20)
        return titles + [f"Left out as totals: row{'s' * (len(self.totals) > 1)} {totals}."] * bool(totals)


def _filled(row: Sequence[RawCell]) -> list[Cell]:
    return [cell for cell in map(tidied, row) if cell is not None]


def _is_word(cell: Cell) -> bool:
    return type(cell) is str and not is_value(cell)


def find_header(rows: Rows, is_known: Callable[[str], bool] = lambda _: False) -> int:
    """The row with the most headers that are known, or else the first that spans the table."""
    top = dict(islice(((n, cells) for n, row in enumerate(rows) if (cells := _filled(row))), HEADER_REACH))
    known = {n: sum(isinstance(cell, str) and is_known(cell) for cell in cells) for n, cells in top.items()}
    if max(known.values(), default=0) > 1:
        return max(known, key=known.__getitem__)
    # One row of values that is wider than all others has a stray cell.
    widths = Counter(map(len, top.values()))
    most = max((len(cells) for cells in top.values() if widths[len(cells)] > 1 or all(map(_is_word, cells))), default=0)
    wide = [n for n, cells in top.items() if _spans(cells, most)]
    if len(wide) > 2 and _names_groups(*(top[n] for n in wide[:3])):
        return wide[1]
    return next(iter(wide or top), 0)


def _spans(cells: list[Cell], most: int) -> bool:
    is_detail = len(cells) <= 2 and cell_text(cells[0]).endswith(":")  # such as "Exported: 31 January"
    return len(cells) * 2 > most and len(cells) >= min(most, 3) and not is_detail


def _names_groups(first: list[Cell], second: list[Cell], third: list[Cell]) -> bool:
    is_header = all(map(_is_word, second)) and not all(map(_is_word, third))
    return is_header and len(set(second)) > len(set(first))


def is_data(row: Sequence[RawCell]) -> bool:
    """Whether it cannot be a row of headers. Those may be years or months, but are never amounts or only values."""
    cells = _filled(row)
    amounts = (number for cell in cells for point in POINTS if (number := _number(cell, point)) is not None)
    return not any(map(_is_word, cells)) or any(number != int(number) or number < 0 for number in amounts)


def filled_rows(rows: Rows, start: int) -> list[int]:
    return [n for n in range(start, len(rows)) if not all(map(is_blank, rows[n]))]


def find_layout(rows: Rows, header: int) -> Layout:
    body = filled_rows(rows, header + 1)
    totals = _totals(rows, header, body)
    has_titles = not all(is_blank(cell) for row in rows[:header] for cell in row)
    return Layout(header, sorted(set(body) - totals) if totals else body, sorted(totals), has_titles)


def _totals(rows: Rows, header: int, body: list[int]) -> set[int]:
    if len(body) < 2:
        return set()
    named = [at for at, cell in enumerate(rows[header]) if not is_blank(cell)] or [0]
    starts = {n: rows[n][named[0]] for n in body if len(rows[n]) > named[0]}
    labels = {cell for cell in set(starts.values()) if isinstance(cell, str) and _TOTAL.fullmatch(cell.strip())}
    # A row that lacks other words and some cells is no customer named Total.
    labelled = {n for n, cell in starts.items() if cell in labels and _is_bare(rows[n])} if labels else set()
    totals = {n for n in labelled if len(_filled(rows[n])) < len(named)}
    if body[-1] in totals or not (body[-1] in labelled or is_blank(starts.get(body[-1]))):
        return totals
    above = [rows[n] for n in body[:-1] if n not in totals]
    return totals | {body[-1]} if _is_bare(rows[body[-1]]) and _adds_up(rows[body[-1]], above) else totals


def _is_bare(row: Sequence[RawCell]) -> bool:
    """Whether it holds nothing but numbers, and perhaps a word for total."""
    others = (cell for cell in _filled(row) if not (isinstance(cell, Unreadable) or _TOTAL.fullmatch(cell_text(cell))))
    return all(any(_number(cell, point) is not None for point in POINTS) for cell in others)


def _number(cell: Cell, point: str) -> Decimal | None:
    return (
        read_number(cell.strip(CURRENCY_SIGNS + " "), point)
        if isinstance(cell, str)
        else read_number(cell_text(cell), ".")
    )


def _adds_up(row: Sequence[RawCell], above: Rows) -> bool:
    def is_sum(at: int, point: str) -> bool:
        total = sum(_number(tidied(each[at]), point) or 0 for each in above if at < len(each))
        return bool(total) and total == _number(tidied(row[at]), point)

    return len(above) > 1 and any(is_sum(at, p) for at, cell in enumerate(row) if not is_blank(cell) for p in POINTS)


def columns_of(rows: Rows, layout: Layout, tidy: Callable[[RawCell], Cell] = tidied) -> dict[int, Column]:
    """By position, without those that have neither a header nor a value."""
    numbers = [n + 1 for n in layout.body]
    columns = {}
    for at, (header, *cells) in enumerate(zip_longest(rows[layout.header], *(rows[n] for n in layout.body))):
        if (name := " ".join(cell_text(tidied(header)).split())) or not all(map(is_blank, cells)):
            columns[at] = Column(name or f"Column {column_letters(at)}", cells, numbers, tidy)
    return columns
