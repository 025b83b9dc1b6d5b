"""What is wrong with definitions, and how much each fault matters."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

from interpreter.apps.package import Item, Package, Part, Written
from interpreter.syntax import fragments
from sqlengine.editing import Problem
from sqlengine.errors import DataError
from sqlengine.schema.model import Field, Table

T = TypeVar("T")


class Findings:
    def __init__(self, package: Package) -> None:
        self._package = package
        self.problems: list[Problem] = []

    def clash(self, item: Item, at: Written, message: str) -> None:
        """An error whichever app it shows in, since two definitions would share one place in the rows."""
        self.problems.append(at.problem(item.definition.file, message))

    def error(self, item: Item, at: Written, message: str, *, may_be_elsewhere: bool = False) -> None:
        """Something `may_be_elsewhere` if an app that this company lacks could supply it.

        Installed apps are not checked again. What the new one takes from under them fails when it is used.
        """
        if self.is_new(item):
            is_excused = may_be_elsewhere and self._package.has_dependencies
            problem = at.problem(item.definition.file, message)
            self.problems.append(replace(problem, severity="warning") if is_excused else problem)

    def flaw(self, item: Item, at: Written, message: str, *, may_be_elsewhere: bool = False) -> None:
        """In a property. One that Microsoft's compiler accepted is only beyond us, and the table does without it."""
        self.error(item, at, message, may_be_elsewhere=may_be_elsewhere or not self._package.has_code)

    def is_new(self, item: Item) -> bool:
        return item.info.app == self._package.app.name


@dataclass(frozen=True, slots=True)
class Declared:
    """A part of an object, for reading its texts. One that cannot be read is reported, and counts as absent."""

    item: Item
    part: Part
    findings: Findings

    @property
    def name(self) -> str:
        return self.part.name.text

    def error(self, message: str, at: Written | None = None, *, may_be_elsewhere: bool = False) -> None:
        is_property = any(at is each.value for each in self.part.properties)
        report = self.findings.flaw if is_property else self.findings.error
        report(self.item, at or self.part.name, message, may_be_elsewhere=may_be_elsewhere)

    def argument(self, read: Callable[[str], T]) -> T | None:
        return self._read(self.part.argument or replace(self.part.name, text=""), read)

    def read(self, key: str, read: Callable[[str], T]) -> T | None:
        written = self.part.get(key)
        return self._read(written, read) if written else None

    def flag(self, key: str, *, default: bool = False) -> bool:
        value = self.read(key, fragments.boolean)
        return default if value is None else value

    def word(self, key: str) -> str:
        return (self.read(key, fragments.name) or "").lower()

    def field_of(self, table: Table, name: str, at: Written | None, *, may_be_elsewhere: bool) -> Field | None:
        try:
            return table.field(name)
        except DataError as error:
            self.error(str(error), at, may_be_elsewhere=may_be_elsewhere)
            return None

    def is_removed(self) -> bool:
        return self.word("obsoletestate") in ("removed", "moved")

    def _read(self, written: Written, read: Callable[[str], T]) -> T | None:
        try:
            return read(written.text)
        except DataError as error:
            self.error(str(error), written)
            return None
