"""Jobs that find and describe what is installed."""

from collections.abc import Collection
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from sqlengine.schema.catalog import Catalog
from sqlengine.schema.model import Enum, ObjectInfo, Table
from toolbox_desktop.workspace.context import Context


@dataclass(frozen=True, slots=True)
class Found:
    """An object, or a field of a table."""

    object: ObjectInfo
    field_id: int | None = None
    field_name: str = ""


@dataclass(frozen=True, slots=True)
class _Term:
    found: Found
    number: str
    name: str
    text: str  # name and caption; for a field, its table's name too


_terms: WeakKeyDictionary[Catalog, list[_Term]] = WeakKeyDictionary()


def list_objects(context: Context, kind: str | None = None) -> list[ObjectInfo]:
    with context.company.reading():
        return list(context.company.catalog.objects(kind))


def read_table(context: Context, name: str | int) -> Table:
    with context.company.reading():
        return context.company.catalog.table(name)


def read_enum(context: Context, name: str | int) -> Enum | None:
    with context.company.reading():
        return context.company.catalog.find_enum(name)


def search_objects(context: Context, query: str, kinds: Collection[str] = (), limit: int = 100) -> list[Found]:
    """By name, caption or number, best first, forgiving slips. `kinds` are object kinds and `field`; none means all."""
    with context.company.reading():
        catalog = context.company.catalog
        if catalog not in _terms:
            _terms[catalog] = _index(catalog)
    terms = [term for term in _terms[catalog] if not kinds or _kind(term.found) in kinds]
    return [term.found for term in _ranked(terms, _plain(query), limit)]


def _kind(found: Found) -> str:
    return found.object.kind if found.field_id is None else "field"


def _plain(text: str) -> str:
    """G/L and No. are also found as gl and no."""
    return " ".join("".join(c if c.isalnum() else "" if c in "/." else " " for c in text.casefold()).split())


def _index(catalog: Catalog) -> list[_Term]:
    objects = sorted(catalog.objects(), key=lambda info: info.kind != "table")
    terms = [
        _Term(Found(info), str(info.id), _plain(info.name), _plain(f"{info.name} {info.caption}")) for info in objects
    ]
    for info in objects:
        if info.kind == "table" and (table := catalog.find_table(info.id)):
            for field in table.fields:
                text = _plain(f"{field.name} {field.caption} {info.name}")
                terms.append(_Term(Found(info, field.id, field.name), str(field.id), _plain(field.name), text))
    return terms


def _ranked(terms: list[_Term], query: str, limit: int) -> list[_Term]:
    from rapidfuzz import fuzz, process

    words = query.split()

    def rank(term: _Term) -> tuple[bool, ...]:
        is_field = term.found.field_id is not None
        in_own_name = all(word in term.name for word in words)
        return query not in (term.number, term.name) or is_field, not in_own_name, is_field, query != term.name

    found = [term for term in terms if term.number == query or all(word in term.text for word in words)]
    found.sort(key=lambda term: (*rank(term), len(term.name) * bool(query)))
    if len(found) < limit and not query.isdecimal():
        near = process.extract(query, [term.name for term in terms], scorer=fuzz.ratio, score_cutoff=72, limit=limit)
        found = list(dict.fromkeys([*found, *(terms[index] for _, _, index in near)]))
    return found[:limit]
