"""Working out what a package changes in a catalog. Nothing is written here."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from interpreter.apps.findings import Declared, Findings
from interpreter.apps.links import linked_table
from interpreter.apps.package import MERGED_KINDS, Definition, Item, Package, Part, Written
from interpreter.apps.schema import Schema
from sqlengine.editing import Problem
from sqlengine.schema import serial
from sqlengine.schema.catalog import Catalog
from sqlengine.schema.model import IMPORTED, Enum, ObjectInfo, Table

_UNREAD = Definition("", Part("", 0, Written()))


@dataclass(frozen=True, slots=True)
class Merge:
    items: list[Item]  # of the package, without those that are obsolete
    tables: list[Table]  # every one that may have changed, whichever app it belongs to
    enums: list[Enum]
    superseded: list[ObjectInfo]
    problems: list[Problem]


def merge(catalog: Catalog, package: Package, *, shadow: bool = False) -> Merge:
    """With `shadow`, the package's objects take the place of other apps' objects of the same name or id."""
    findings = Findings(package)
    items = [item for item in package.items if not Declared(item, item.definition.head, findings).is_removed()]
    own = _by_identity(items, findings)
    # An app is known by its name, and by its id if it has been renamed.
    earlier = {package.app.name, *(app.name for app in catalog.apps() if app.id and app.id == package.app.id)}
    kept, gone = [], []
    # The company itself hands an imported table's rows to the real one of its number or name.
    for info in (info for info in catalog.objects() if info.app != IMPORTED):
        rival = next((own[key] for key in _identities(info) if key in own), None)
        if rival and info.app not in earlier and not shadow:
            findings.error(rival, rival.definition.head.name, f"The app {info.app} already has {_describe(info)}.")
        if rival or info.app in earlier:
            gone.append(info)
        else:
            kept.append(_installed(catalog, info))
    schema = Schema([*kept, *items], findings)
    _check_targets(items, schema, findings)
    tables, enums = _rebuild(schema, [*gone, *(item.info for item in items)], kept)
    superseded = [info for info in gone if info.app != package.app.name]
    problems = sorted(set(findings.problems), key=lambda each: (each.file, each.line, each.column, each.message))
    return Merge(items, tables, enums, superseded, problems)


def _identities(info: ObjectInfo) -> list[tuple[str, str | int]]:
    return [(info.kind, key) for key in (info.name.lower(), info.id) if key]


def _describe(info: ObjectInfo) -> str:
    return f"the {info.kind} {info.id} {info.name}" if info.id else f"the {info.kind} {info.name}"


def _by_identity(items: list[Item], findings: Findings) -> dict[tuple[str, str | int], Item]:
    found: dict[tuple[str, str | int], Item] = {}
    for item in items:
        name = item.definition.head.name
        if item.info.kind in ("table", "enum", "codeunit", "query", "report") and not item.info.id:
            findings.error(item, name, f"Expected a number above zero between '{item.info.kind}' and its name.")
        for key in _identities(item.info):
            if (first := found.setdefault(key, item)) is not item:
                findings.error(item, name, f"There is already {_describe(first.info)}, in {first.definition.file}.")
    return found


def _installed(catalog: Catalog, info: ObjectInfo) -> Item:
    text = catalog.definition(info) if info.kind in MERGED_KINDS else ""
    return Item(info, serial.load(Definition, text) if text else _UNREAD)


def _check_targets(items: list[Item], schema: Schema, findings: Findings) -> None:
    for item in items:
        kind, head = item.info.kind.removesuffix("extension"), item.definition.head
        if item.info.kind in MERGED_KINDS and item.info.target and schema.id(kind, item.info.target) is None:
            message = schema.unknown(kind, item.info.target)
            findings.error(item, head.argument or head.name, message, may_be_elsewhere=True)


def _rebuild(schema: Schema, changed: list[ObjectInfo], kept: list[Item]) -> tuple[list[Table], list[Enum]]:
    """The tables and enums that came, went or were extended, and the tables that mention what changed."""
    names = {name.lower() for info in changed for name in (info.name, info.target) if name}
    affected = [*changed, *(item.info for item in kept if _mentions(item.definition, names))]
    tables = [linked_table(shape, schema) for name in _bases(affected, "table") if (shape := schema.shape(name))]
    return tables, [enum for name in _bases(affected, "enum") if (enum := schema.enum(name))]


def _bases(infos: Iterable[ObjectInfo], kind: str) -> Iterator[str]:
    names = (info.target or info.name for info in infos if info.kind in (kind, f"{kind}extension"))
    return iter(dict.fromkeys(map(str.lower, names)))


def _mentions(definition: Definition, names: set[str]) -> bool:
    """It may say yes in vain, which only costs building a table again."""
    links = (
        written.text
        for part in definition.parts
        for written in (part.argument, part.get("calcformula"), part.get("tablerelation"))
        if written
    )
    text = "\n".join(links).lower()
    return bool(text) and any(name in text for name in names)
