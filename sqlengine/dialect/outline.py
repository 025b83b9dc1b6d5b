"""The tables and columns in reach at a place in unfinished text, found from its tokens alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import TypeAlias

from sqlengine.dialect import sheet
from sqlengine.dialect.lexer import Token
from sqlengine.dialect.sheet import Sheet
from sqlengine.schema.catalog import Catalog
from sqlengine.schema.model import Field, FieldClass, Table

BEFORE_TABLE = frozenset({"FROM", "JOIN", "APPLY", "UPDATE", "INTO", "DELETE", "USING", "LATERAL"})
_CLAUSES = frozenset({"SELECT", "WHERE", "GROUP", "HAVING", "ORDER", "SET", "VALUES", "WINDOW", "LIMIT", "FROM"})
_SET_OPERATORS = ("UNION", "INTERSECT", "EXCEPT")
_DEEPEST = 50


@dataclass
class Nest:
    """What a pair of parentheses holds. Among tokens it passes for the opening one."""

    start: int
    end: float = float("inf")
    parts: list["Part"] = field(default_factory=list)
    key = "("
    is_name = False
    value = ""


Part: TypeAlias = Token | Nest
Columns: TypeAlias = dict[str, Field | None]  # by name, with the field where it is one


@dataclass(frozen=True)
class Relation:
    name: str
    columns: Columns
    table: Table | None = None


class Outline:
    def __init__(self, tokens: Sequence[Token], offset: int, catalog: Catalog, data: Sheet | None) -> None:
        self._catalog = catalog
        self.named: dict[str, Relation] = {}  # CTEs and the data sheet, in lower case
        if data:
            self.named[sheet.NAME.lower()] = Relation(sheet.NAME, dict.fromkeys(data.names))
        self.relations: list[Relation] = []  # innermost first
        self.aliases: list[str] = []  # of the select list
        self.before: list[Part] = []  # what precedes the offset, inside the same parentheses
        self.outside: list[Part] = []  # what precedes those parentheses
        nest: Nest | None = _nested(tokens)
        while nest:
            nest = self._enter(nest, offset)

    def _enter(self, nest: Nest, offset: int) -> Nest | None:
        """Gives the parentheses inside it that hold the offset."""
        self._read_ctes(nest.parts)
        cuts = [at for at, part in enumerate(nest.parts) if part.key in _SET_OPERATORS]
        start = max((at for at in cuts if nest.parts[at].start < offset), default=0)
        parts = nest.parts[start : min((at for at in cuts if at > start), default=len(nest.parts))]
        self.relations[:0] = self._relations(parts)
        self.aliases += [part.value for word, part in pairwise(parts) if word.key == "AS" and part.is_name]
        self.outside, self.before = self.before[:-1], [part for part in parts if part.start < offset]
        return next((part for part in parts if isinstance(part, Nest) and part.start < offset <= part.end), None)

    def find(self, name: str) -> Relation | None:
        if known := self.named.get(name.lower()):
            return known
        if (table := self._catalog.find_table(name)) is None:
            return None
        readable = (each for each in table.all_fields if each.field_class is not FieldClass.FLOW_FILTER)
        return Relation(table.name, {each.name: each for each in readable}, table)

    def _read_ctes(self, parts: Sequence[Part]) -> None:
        for at, body in enumerate(parts):
            if isinstance(body, Nest) and at >= 3 and parts[at - 1].key == "AS":
                listed = parts[at - 2]
                name = parts[at - 3].value if isinstance(listed, Nest) else listed.value
                columns = _listed(listed) if isinstance(listed, Nest) else self._selected(body)
                self.named[name.lower()] = Relation(name, columns)

    def _relations(self, parts: Sequence[Part]) -> Iterator[Relation]:
        for at, part in enumerate(parts):
            if not expects_table(parts, at) or not (part.is_name or isinstance(part, Nest)):
                continue
            found = Relation("", self._selected(part)) if isinstance(part, Nest) else self.find(part.value)
            alias, *rest = [each for each in parts[at + 1 : at + 4] if each.key != "AS"] or [Nest(0)]
            if found and alias.is_name:
                listed = _listed(rest[0]) if rest and isinstance(rest[0], Nest) else None
                yield Relation(alias.value, listed or found.columns, found.table)
            elif found:
                yield found

    def _selected(self, query: Nest) -> Columns:
        """The columns that a query gives, as far as they have names."""
        self._read_ctes(query.parts)
        keys = [part.key for part in query.parts]
        start = keys.index("SELECT") + 1 if "SELECT" in keys else len(keys)
        end = next((at for at in range(start, len(keys)) if keys[at] in (*_CLAUSES, *_SET_OPERATORS)), len(keys))
        relations = list(self._relations(query.parts))
        columns: Columns = {}
        for is_comma, group in groupby(query.parts[start:end], lambda part: part.key == ","):
            *head, last = group
            qualifier = head[-2].value if len(head) > 1 and head[-1].key == "." else ""
            offered = columns_of(relations, qualifier)
            if last.key == "*":
                columns |= offered
            elif last.is_name and not is_comma:
                columns[last.value] = offered.get(last.value) if qualifier or not head else None
        return columns


def columns_of(relations: Sequence[Relation], qualifier: str = "") -> Columns:
    chosen = [relation for relation in relations if qualifier.lower() in ("", relation.name.lower())]
    return {name: each for relation in (chosen[:1] if qualifier else chosen) for name, each in relation.columns.items()}


def expects_table(parts: Sequence[Part], at: int) -> bool:
    if not at or parts[at - 1].key != ",":
        return at > 0 and parts[at - 1].key in BEFORE_TABLE
    return (
        next((parts[back].key for back in range(at - 1, max(at - 500, -1), -1) if parts[back].key in _CLAUSES), "")
        == "FROM"
    )


def _listed(names: Nest) -> Columns:
    return {part.value: None for part in names.parts if part.is_name}


def _nested(tokens: Sequence[Token]) -> Nest:
    stack = [Nest(-1)]
    for token in tokens:
        if token.key == "(" and len(stack) < _DEEPEST:
            stack[-1].parts.append(nest := Nest(token.start))
            stack.append(nest)
        elif token.key == ")" and len(stack) > 1:
            stack.pop().end = token.start
        else:
            stack[-1].parts.append(token)
    return stack[0]
