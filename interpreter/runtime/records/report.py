"""Running a report. Its output is its dataset: a row for each innermost record, with the columns of those above it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import TypeVar

from interpreter.apps.lookup import CatalogObjects
from interpreter.runtime.conversions import convert
from interpreter.runtime.objects import Instance
from interpreter.runtime.records.record import Record
from interpreter.runtime.records.relations import linked_predicate
from interpreter.runtime.records.sections import flag_property, installed, number_property, property_text
from interpreter.runtime.session import Session
from interpreter.runtime.values import Place, Variant
from interpreter.syntax import fragments
from interpreter.syntax.objects import Section
from interpreter.types import TEXT, Type
from sqlengine.errors import DataError, EngineError, did_you_mean
from sqlengine.schema.model import Condition, Field
from sqlengine.values.parsing import parse_value
from sqlengine.values.types import FieldType, Kind, Value

MAX_ROWS = 2_000_000
_VIEW_GROUP, _LINK_GROUP = 2, 4


class Interruption(EngineError):
    """CurrReport.Skip, Break or Quit on its way to the running report. AL cannot catch it."""

    def __str__(self) -> str:
        return f"CurrReport.{type(self).__name__} can only be called while the report runs."


class Skip(Interruption): ...


class Break(Interruption): ...


class Quit(Interruption): ...


@dataclass(frozen=True)
class Dataset:
    columns: list[tuple[str, FieldType]]
    rows: list[tuple[Value, ...]]  # None in the columns of the data items that a row does not come from


@dataclass(frozen=True)
class Option:
    """A field of the request page that stands for a global variable."""

    name: str
    caption: str
    type: FieldType
    place: Place

    @property
    def value(self) -> Value:
        return self.place.ref.value


@dataclass(eq=False)
class DataItem:
    name: str
    record: Record
    columns: list[str]
    request_fields: list[Field]
    calculated: list[Field]
    links: tuple[Condition, ...]
    linked_to: "DataItem | None"
    most_records: int
    needs_detail: bool
    children: list["DataItem"] = field(default_factory=list)


Named = TypeVar("Named", Option, DataItem)


class Report:
    language = 1033
    format_region = ""

    def __init__(self, session: Session, name: str | int) -> None:
        self.session = session
        self.info = installed(session.catalog, "report", name)
        self.running_item: DataItem | None = None
        self.clear()

    def clear(self) -> None:
        for made in ("instance", "items", "uses_request_page"):
            vars(self).pop(made, None)
        self._is_initialized = False

    @cached_property
    def _tree(self) -> Section:
        tree: Section = self.session.objects.tree(self.info)
        return tree

    @cached_property
    def uses_request_page(self) -> bool:
        return flag_property(self._tree, "userequestpage", True)

    @cached_property
    def instance(self) -> Instance:
        # Set before the trigger runs, since its code may reach the instance through CurrReport.
        self.instance = self.session.objects.instantiate(self.info, self)
        self._is_initialized = self._completes("OnInitReport")
        return self.instance

    @cached_property
    def items(self) -> dict[str, DataItem]:
        """By name in lower case, in the order written."""
        items: dict[str, DataItem] = {}
        for section in self._tree.children("dataset", "dataitem"):
            self._add_item(section, None, items)
        return items

    @property
    def is_processing_only(self) -> bool:
        return flag_property(self._tree, "processingonly")

    @property
    def title(self) -> str:
        return self.info.caption or self.info.name

    def options(self) -> list[Option]:
        fields = (each for page in self._tree.children("requestpage") for each in page.walk() if each.kind == "field")
        options = []
        for section in fields:
            name = section.argument.text.strip().removeprefix("this.").strip('"') if section.argument else ""
            if (place := self.instance.variable(name)) and (type := place.type.field_type):
                caption = fragments.label(text) if (text := property_text(section, "caption")) else name
                options.append(Option(name, caption, type, place))
        return options

    def set_table_view(self, record: Record) -> None:
        target = next((item.record for item in self.items.values() if item.record.table.id == record.table.id), None)
        if target is None:
            raise DataError(f"The report {self.info.name} has no data item for the {record.table.name} table.")
        for (group, id), predicate in record.filters.items():
            # The data item's own view stays in force.
            is_taken = group == _VIEW_GROUP and (group, id) in target.filters
            target.put_filter(record.table.field(id), predicate, group + is_taken)
        if not target.key:
            target.key, target.descending, target.ascending = record.key, record.descending, record.ascending
        target.marks, target.marked_only = record.marks and set(record.marks), record.marked_only
        target.changed()

    def open_request_page(self) -> None:
        """Runs the code that gives the options their defaults."""
        if self.items is not None and self._is_initialized and self.uses_request_page:
            self._is_initialized = all(self._completes(each, "requestpage") for each in ("OnInit", "OnOpenPage"))

    def fill_request_page(self, filters: Mapping[tuple[str, str], str], options: Mapping[str, str]) -> None:
        """With what a user typed: filters by data item and field, and options by name."""
        for (item, name), text in filters.items():
            record = _named(self.items, item, "data item").record
            record.set_filter(record.table.field(name), text)
        known = {option.name.lower(): option for option in self.options()}
        for name, text in options.items():
            option = _named(known, name, "option")
            option.place.ref.value = _typed(self.session, option, text)

    def run(self) -> Dataset | None:
        """None when it has nothing to show. Quit also undoes what was not committed."""
        items = self.items.values()
        roots = [item for item in items if not any(item in parent.children for parent in items)]
        output = _Output(self.session, [column for item in items for column in item.columns])
        if not self._is_initialized:
            return None
        try:
            self._trigger("OnPreReport")
            for root in roots:
                self._run_item(root, output)
            self._trigger("OnPostReport")
        except Quit:
            self.session.company.rollback()
            return None
        dataset = output.dataset()
        return dataset if dataset.columns and not self.is_processing_only else None

    def _add_item(self, section: Section, parent: DataItem | None, items: dict[str, DataItem]) -> None:
        place = self.instance.variable(section.name.text)
        assert place, section.name
        record, objects = place.ref.value, CatalogObjects(self.session.catalog)
        if view := property_text(section, "dataitemtableview"):
            _apply_view(record, fragments.table_view(view, objects))
        link, reference = property_text(section, "dataitemlink"), property_text(section, "dataitemlinkreference")
        item = items[section.name.key] = DataItem(
            name=section.name.text,
            record=record,
            columns=[column.name.text for column in section.children("column")],
            request_fields=_fields(record, property_text(section, "requestfilterfields")),
            calculated=_fields(record, property_text(section, "calcfields")),
            links=fragments.conditions(link, objects) if link else (),
            linked_to=_named(items, fragments.name(reference), "data item") if reference else parent,
            most_records=number_property(section, "maxiteration"),
            needs_detail=flag_property(section, "printonlyifdetail"),
        )
        if parent:
            parent.children.append(item)
        for child in section.children("dataitem"):
            self._add_item(child, item, items)

    def _completes(self, trigger: str, item: str = "") -> bool:
        try:
            self._trigger(trigger, item)
        except Quit:
            return False
        return True

    def _trigger(self, name: str, item: str = "") -> None:
        with suppress(Skip, Break):
            self.instance.run(name, item)

    def _run_item(self, item: DataItem, output: "_Output") -> None:
        record, self.running_item = item.record, item
        for link in item.links if item.linked_to else ():
            target = record.table.field(link.field)
            assert item.linked_to
            record.put_filter(target, linked_predicate(link, target, item.linked_to.record), _LINK_GROUP)
        try:
            self.instance.run("OnPreDataItem", item.name)
        except (Skip, Break):
            return
        with suppress(Break):
            for _ in islice(record.each(), item.most_records or None):
                with suppress(Skip):
                    self._run_record(item, output)
        self.running_item = item
        self._trigger("OnPostDataItem", item.name)

    def _run_record(self, item: DataItem, output: "_Output") -> None:
        self.running_item = item
        for each in item.calculated:
            item.record.calculate(each)
        self.instance.run("OnAfterGetRecord", item.name)
        before = len(output.rows)
        for column in item.columns:
            output.set(column, *self.instance.column(column))
        for child in item.children:
            self._run_item(child, output)
        if item.columns and len(output.rows) == before and not (item.needs_detail and item.children):
            output.add_row()
        output.unset(item.columns)


class _Output:
    def __init__(self, session: Session, names: list[str]) -> None:
        self._session = session
        self._values: dict[str, Value] = dict.fromkeys(names)
        self._types: dict[str, Type] = {}
        self.rows: list[tuple[Value, ...]] = []

    def set(self, name: str, type: Type, value: Value) -> None:
        """A column has the type of its first value."""
        wanted = self._types.setdefault(name, type if type.field_type else TEXT)
        self._values[name] = value if type.name == wanted.name else convert(self._session, Variant(type, value), wanted)

    def unset(self, names: list[str]) -> None:
        self._values.update(dict.fromkeys(names))

    def add_row(self) -> None:
        if len(self.rows) == MAX_ROWS:
            raise DataError(f"A report's dataset can have at most {MAX_ROWS:,} rows. Narrow its filters.")
        self.rows.append(tuple(self._values.values()))

    def dataset(self) -> Dataset:
        types = (self._types.get(name, TEXT).field_type or FieldType(Kind.TEXT) for name in self._values)
        return Dataset(list(zip(self._values, types, strict=True)), self.rows)


def _named(known: Mapping[str, Named], name: str, noun: str) -> Named:
    if found := known.get(name.lower()):
        return found
    raise DataError(f"The report has no {noun} {name}{did_you_mean(name, (each.name for each in known.values()))}")


def _typed(session: Session, option: Option, text: str) -> Value:
    try:
        return parse_value(text, option.type, session.region, 0, session.work_date) if text else option.type.default
    except DataError as error:
        raise DataError(f"{option.caption}: {error}") from None


def _fields(record: Record, names: str) -> list[Field]:
    return [record.table.field(name) for name in fragments.names(names)]


def _apply_view(record: Record, view: fragments.TableView) -> None:
    if view.sorting:
        record.set_current_key([record.table.field(name) for name in view.sorting])
    record.ascending = not view.descending
    for condition in view.where:
        target = record.table.field(condition.field)
        record.put_filter(target, linked_predicate(condition, target, record), _VIEW_GROUP)
    record.changed()
