"""The company's objects, with the fields, keys and relations of its tables."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QGuiApplication

from sqlengine.dialect.lexer import quote_name
from sqlengine.schema.model import Field, FieldClass, Key, ObjectInfo, Table
from toolbox_desktop.ui.lists import Entry, Row
from toolbox_desktop.ui.side.listing import Listing
from toolbox_desktop.ui.tasks import start
from toolbox_desktop.ui.widgets import Offer
from toolbox_desktop.workspace.jobs import objects
from toolbox_desktop.workspace.jobs.objects import Found
from toolbox_desktop.workspace.workspace import Workspace

KINDS = {
    "table": ("Tables", "table"),
    "report": ("Reports", "graph"),
    "query": ("Queries", "list-filter"),
    "codeunit": ("Codeunits", "file-code"),
    "enum": ("Enums", "symbol-enum"),
    "page": ("Pages", "window"),
    "xmlport": ("XMLports", "code"),
}
OTHER = "Other objects", "extensions"
OPENED_BY = {"table": "Open Table", "report": "Run Report", "query": "Run Query"}
FIELD_ICONS = {
    FieldClass.NORMAL: "symbol-field",
    FieldClass.FLOW_FIELD: "symbol-operator",
    FieldClass.FLOW_FILTER: "filter",
}


class Explorer(Listing):
    opened = Signal(ObjectInfo)
    inserted = Signal(str)  # a quoted name, for the editor

    def __init__(self, workspace: Workspace) -> None:
        when_empty = "No objects", "Install an app to get tables."
        super().__init__("Objects", "Search objects and fields", "database", when_empty, tree=True)
        self._workspace = workspace
        self.list.wanted.connect(lambda row: start(self._expand(row)))

    async def entries(self, query: str) -> Iterable[Entry]:
        if not self._workspace.info:
            return []
        if query:
            return map(self._found, await self._workspace.lookups.call(objects.search_objects, query))
        groups: dict[str, list[ObjectInfo]] = {title: [] for title, _ in [*KINDS.values(), OTHER]}
        for info in sorted(
            await self._workspace.lookups.call(objects.list_objects), key=lambda info: info.name.casefold()
        ):
            groups[KINDS.get(info.kind, OTHER)[0]].append(info)
        return [
            Entry(title, str(len(infos)), value=infos, children=[], expanded=title == "Tables")
            for title, infos in groups.items()
            if infos
        ]

    async def _expand(self, row: Row) -> None:
        generation, subject = self.list.generation, row.entry.value
        if isinstance(subject, list):
            children = list(map(self._object, subject))
        elif subject.kind == "table":
            children = self._parts(await self._workspace.lookups.call(objects.read_table, subject.id))
        else:
            enum = await self._workspace.lookups.call(objects.read_enum, subject.id)
            members = enum.members if enum else ()
            children = [self._named(each.name, str(each.ordinal), "symbol-enum-member") for each in members]
        if generation == self.list.generation and not row.childCount():
            self.list.add(row, children)

    def _found(self, found: Found) -> Entry:
        if found.field_id is None:
            return self._object(found.object)
        tip = f"Field {found.field_id} of {found.object.name}"
        entry = self._named(found.field_name, found.object.name, "symbol-field", tip)
        return self._opening(entry, found.object)

    def _object(self, info: ObjectInfo) -> Entry:
        tip = "\n".join(filter(None, [f"{info.kind} {info.id or ''} {info.name}", info.caption, info.target, info.app]))
        entry = self._named(info.name, str(info.id or ""), KINDS.get(info.kind, OTHER)[1], tip)
        entry = replace(entry, value=info, children=[] if info.kind in ("table", "enum") else None)
        return self._opening(entry, info) if info.kind in OPENED_BY else entry

    def _opening(self, entry: Entry, info: ObjectInfo) -> Entry:
        act = partial(self.opened.emit, info)
        return replace(entry, open=act, menu=[(OPENED_BY[info.kind], act), *entry.menu])

    def _parts(self, table: Table) -> list[Entry]:
        relations = [
            Entry(
                field.name,
                f"→ {relation.table}",
                "references",
                tip=f"{field.name} → {relation.table}",
                open=partial(self._open_table, relation.table),
            )
            for field in table.fields
            for relation in field.relations
        ]
        groups = [("Keys", "key", list(map(_key, table.keys))), ("Relations", "references", relations)]
        fields = [self._field(table, field) for field in table.fields]
        return [
            *(Entry(title, str(len(each)), symbol, children=each) for title, symbol, each in groups if each),
            *fields,
        ]

    def _field(self, table: Table, field: Field) -> Entry:
        lines = [
            f"{field.id}  {field.name}: {field.type}",
            field.caption,
            ", ".join(m.name for m in field.type.members),
        ]
        if formula := field.formula:
            lines.append(f"FlowField: {formula.method} of {formula.table} {formula.field}")
        lines += [f"Relates to {relation.table} {relation.field}" for relation in field.relations]
        symbol = "key" if field in table.primary_key else FIELD_ICONS[field.field_class]
        kind = str(field.type.kind if field.type.enum else field.type)
        return self._named(field.name, kind, symbol, "\n".join(filter(None, lines)))

    def _named(self, name: str, detail: str, symbol: str, tip: str = "") -> Entry:
        quoted = quote_name(name)
        insert = partial(self.inserted.emit, quoted)
        menu: list[Offer] = [
            ("Insert Name", insert),
            ("Copy Name", lambda: QGuiApplication.clipboard().setText(quoted)),
        ]
        return Entry(name, detail, symbol, tip=tip, open=insert, menu=menu)

    def _open_table(self, name: str) -> None:
        async def work() -> None:
            table = await self._workspace.lookups.call(objects.read_table, name)
            self.opened.emit(ObjectInfo("table", table.id, table.name))

        start(work())


def _key(key: Key) -> Entry:
    fields = ", ".join(key.fields)
    sums = f"\nKeeps sums of {', '.join(key.sum_fields)}" if key.sum_fields else ""
    return Entry(fields, "sums" if sums else "", "key", tip=f"{key.name}: {fields}{sums}")
