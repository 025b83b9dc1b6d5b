"""The triggers and events around one kind of write to a table, in Business Central's order."""

from collections.abc import Sequence
from typing import Protocol

from interpreter.runtime.objects import Event, Trigger
from interpreter.runtime.session import Session
from sqlengine.schema.model import Field, Table


class _Subject(Protocol):
    @property
    def temporary(self) -> bool: ...

    @property
    def x_rec(self) -> object: ...


class Hooks:
    def __init__(self, session: Session, table: Table, action: str, field: Field | None) -> None:
        objects = session.objects
        owner = f"{table.name}.{field.name}" if field else table.name

        def triggers(*names: str) -> list[tuple[str, Trigger]]:
            return [(f"{owner}.{name}", each) for name in names for each in objects.triggers(table, name, field)]

        def event(name: str) -> tuple[str, Event] | None:
            raise_event = objects.table_event(table, name, field)
            return (f"{owner}.{name}", raise_event) if raise_event else None

        self._note = session.company.note_trigger
        self._note_lacking = session.company.note_lacking_triggers
        self._lacking = [f"{table.name} ({app})" for app in objects.apps_without_code(table)]
        self._before, self._after = triggers(f"OnBefore{action}", f"On{action}"), triggers(f"OnAfter{action}")
        self._before_event, self._after_event = event(f"OnBefore{action}Event"), event(f"OnAfter{action}Event")
        self._has_events = bool(self._before_event or self._after_event)

    def apply(self, run_trigger: bool) -> bool:
        """Whether any code would run."""
        return self._has_events or bool(run_trigger and (self._before or self._after or self._lacking))

    def before(self, record: _Subject, run_trigger: bool) -> None:
        for owner in self._lacking if run_trigger and not record.temporary else ():
            self._note_lacking(owner)
        self._raise(self._before_event, record, run_trigger)
        self._run(self._before if run_trigger else (), record)

    def after(self, record: _Subject, run_trigger: bool) -> None:
        self._run(self._after if run_trigger else (), record)
        self._raise(self._after_event, record, run_trigger)

    def _run(self, triggers: Sequence[tuple[str, Trigger]], record: _Subject) -> None:
        for name, trigger in triggers:
            if not record.temporary:
                self._note(name)
            trigger(record)

    def _raise(self, event: tuple[str, Event] | None, record: _Subject, run_trigger: bool) -> None:
        if event:
            name, raise_event = event
            if not record.temporary:
                self._note(name)
            raise_event({"rec": record, "xrec": record.x_rec, "runtrigger": run_trigger, "currfieldno": 0})
