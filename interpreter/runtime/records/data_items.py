"""The data items of a report: record variables with their views and links."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from interpreter.apps.lookup import CatalogObjects
from interpreter.runtime.objects import Instance
from interpreter.runtime.records.record import Record
from interpreter.runtime.records.relations import linked_predicate
from interpreter.runtime.records.sections import flag_property, named, number_property, property_text
from interpreter.syntax import fragments
from interpreter.syntax.objects import Section
from sqlengine.schema.model import Condition, Field

_VIEW_GROUP, _SPARE_GROUP, _LINK_GROUP = 2, 3, 4  # filter groups that GetFilters and SetRange leave alone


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

    def link(self) -> None:
        """Filters its record by the present record of the data item that it is linked to."""
        if self.linked_to:
            _apply(self.links, self.record, self.linked_to.record, _LINK_GROUP)

    def take_view(self, other: Record) -> None:
        """SetTableView: the filters add to those of its DataItemTableView, whose order wins if it has one."""
        record = self.record
        for (group, id), predicate in other.filters.items():
            record.put_filter(record.table.field(id), predicate, _SPARE_GROUP if group == _VIEW_GROUP else group)
        if not record.key and record.ascending:
            record.key, record.descending, record.ascending = other.key, other.descending, other.ascending
        record.marks, record.marked_only = set(other.marks or ()), other.marked_only
        record.changed()


def data_items(
    instance: Instance, sections: list[Section], known: dict[str, DataItem], parent: DataItem | None = None
) -> list[DataItem]:
    """Those of these sections. They and all below them are added to `known`, by name in lower case."""
    items = []
    for section in sections:
        place = instance.variable(section.name.text)
        assert place, section.name
        item = known[section.name.key] = _data_item(section, place.ref.value, parent, known)
        item.children = data_items(instance, section.children("dataitem"), known, item)
        items.append(item)
    return items


def _data_item(section: Section, record: Record, parent: DataItem | None, known: dict[str, DataItem]) -> DataItem:
    objects = CatalogObjects(record.session.catalog)
    if view := property_text(section, "dataitemtableview"):
        _apply_view(record, fragments.table_view(view, objects))
    link, reference = property_text(section, "dataitemlink"), property_text(section, "dataitemlinkreference")
    return DataItem(
        name=section.name.text,
        record=record,
        columns=[column.name.text for column in section.children("column")],
        request_fields=_fields(record, property_text(section, "requestfilterfields")),
        calculated=_fields(record, property_text(section, "calcfields")),
        links=fragments.conditions(link, objects) if link else (),
        linked_to=named(known.values(), fragments.name(reference), "data item") if reference else parent,
        most_records=number_property(section, "maxiteration"),
        needs_detail=flag_property(section, "printonlyifdetail"),
    )


def _fields(record: Record, names: str) -> list[Field]:
    return [record.table.field(name) for name in fragments.names(names)]


def _apply_view(record: Record, view: fragments.TableView) -> None:
    if view.sorting:
        record.set_current_key([record.table.field(name) for name in view.sorting])
    record.ascending = not view.descending
    _apply(view.where, record, record, _VIEW_GROUP)


def _apply(conditions: Sequence[Condition], record: Record, source: Record, group: int) -> None:
    for condition in conditions:
        target = record.table.field(condition.field)
        record.put_filter(target, linked_predicate(condition, target, source), group)
