"""Query objects."""

import csv
import io
import json
import re
from collections.abc import Callable
from typing import Any

from interpreter.library.registry import builtin, data_type
from interpreter.library.streams import OutStream, encoded
from interpreter.runtime.errors import refuse, succeeds
from interpreter.runtime.records.query import Query
from interpreter.runtime.records.values import from_row
from interpreter.runtime.session import Session
from interpreter.types import Type
from sqlengine.errors import DataError
from sqlengine.values.formatting import XML, format_value
from sqlengine.values.types import CHOICES, NUMBERS, Kind


@data_type("Query")
def new_query(session: Session, receiver_type: Type) -> Query:
    return Query(session, receiver_type.subtype)


@builtin("Query.Open(): Boolean")
def open_query(used: bool, query: Query) -> bool:
    """Runs OnBeforeOpen and then the query. Its rows do not follow later changes."""
    return succeeds(used, query.open)


@builtin("Query.Read(): Boolean")
def read(used: bool, query: Query) -> bool:
    """Moves to the next row."""
    return query.read() or refuse(used, f"The query {query.table.name} has no more rows.")


@builtin("Query.Close()")
def close(query: Query) -> None:
    """Lets go of the rows. The filters stay."""
    query.close()


@builtin("Query.TopNumberOfRows(NewRows?: Integer): Integer")
def top_number_of_rows(query: Query, count: int | None = None) -> int:
    """The most rows that Open gives; 0 is no limit."""
    if count is not None:
        query.top = max(count, 0)
    return query.top


@builtin("Dump(Query: Query)")
def dump(query: Query) -> None:
    """Runs the query and shows its rows as a grid."""
    rows = (list(map(from_row, row, query.shown)) for row in query.dataset())
    query.session.host.show_rows(query.table.name, [(field.name, field.type) for field in query.shown], rows)


def _texts(query: Query) -> list[list[str]]:
    """The rows as XML spells values, but with options by caption."""
    formats = [(field, 0 if field.type.kind in CHOICES else XML) for field in query.shown]
    return [
        [
            format_value(from_row(held, f), f.type, query.session.region, n)
            for held, (f, n) in zip(row, formats, strict=True)
        ]
        for row in query.dataset()
    ]


def _csv(query: Query, delimited: int = 1, argument: str = "") -> str:
    rows, text = [[field.label for field in query.shown], *_texts(query)], io.StringIO()
    if not delimited:
        return "".join(_at_positions(row, argument) + "\r\n" for row in rows)
    if len(argument) > 1 or argument in ('"', "\r", "\n"):
        raise DataError(f"SaveAsCsv cannot use '{argument}' as its delimiter. Give one character, such as ';'.")
    csv.writer(text, delimiter=argument or ",").writerows(rows)
    return text.getvalue()


def _at_positions(row: list[str], positions: str) -> str:
    starts = [int(each) - 1 for each in positions.split(",") if each.strip().isdecimal() and len(each) < 6]
    if len(starts) != len(row) or starts != sorted(set(starts)):
        raise DataError(f"SaveAsCsv needs {len(row)} rising positions for fixed columns, such as '1,21,41'.")
    line = ""
    for start, text in zip(starts, row, strict=True):
        if len(line) > start > 0:
            raise DataError(f"SaveAsCsv cannot start a column at position {start + 1}: the one before it is wider.")
        line = line.ljust(start) + text
    return line


def _json(query: Query) -> str:
    names = [json.dumps(field.name, ensure_ascii=False) for field in query.shown]
    bare = [field.type.kind in (*NUMBERS, Kind.BOOLEAN) for field in query.shown]
    members = (
        (
            f"{name}:{text if is_bare else json.dumps(text, ensure_ascii=False)}"
            for name, is_bare, text in zip(names, bare, row, strict=True)
        )
        for row in _texts(query)
    )
    return "[" + ",".join("{" + ",".join(each) + "}" for each in members) + "]"


def _xml(query: Query) -> str:
    from xml.etree.ElementTree import Element, SubElement, tostring

    root = Element("DataSet")
    names = [re.sub(r"^(?=\d)|\W", "_", field.name) for field in query.shown]
    for row in _texts(query):
        result = SubElement(root, "Result")
        for name, text in zip(names, row, strict=True):
            SubElement(result, name).text = text
    return tostring(root, encoding="unicode")


def _declare_saving(name: str, options: str, write: Callable[..., str], description: str) -> None:
    def save(session: Session, used: bool, source: Query | int, stream: OutStream, *arguments: Any) -> bool:
        query = source if isinstance(source, Query) else Query(session, source)
        return succeeds(used, lambda: stream.put(encoded(write(query, *arguments), "utf-8")))

    save.__doc__ = f"Runs the query and writes its rows to the stream in UTF-8, {description}."
    builtin(
        f"Query.{name}(OutStream: OutStream{options}): Boolean",
        f"static Query.{name}(Number: Integer, OutStream: OutStream{options}): Boolean",
    )(save)


_declare_saving("SaveAsCsv", ", Format?: Integer, FormatArgument?: Text", _csv, "delimited or (format 0) in columns")
_declare_saving("SaveAsJson", "", _json, "as an array of objects")
_declare_saving("SaveAsXml", "", _xml, "as Result elements")
