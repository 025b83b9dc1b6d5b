"""The global variables of a running object."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from interpreter import types
from interpreter.checker.environment import Environment
from interpreter.checker.symbols import Routine, Storage, Unit, Variable
from interpreter.codegen.defaults import Maker, maker
from interpreter.runtime.catching import Function
from interpreter.runtime.errors import NotRunnableError
from interpreter.runtime.records.record import Record
from interpreter.runtime.references import AttributeRef
from interpreter.runtime.session import Session
from interpreter.runtime.values import Place, Variant
from sqlengine.schema.model import ObjectInfo


@dataclass
class Blueprint:
    """What the instances of one object share in a session."""

    session: Session
    environment: Environment
    units: Sequence[Unit]  # the object, then its extensions
    function: Callable[[Routine], Function]

    @cached_property
    def makers(self) -> dict[Variable, Maker]:
        variables = [variable for unit in self.units for variable in unit.variables.values()]
        held = [each for each in variables if each.storage is Storage.GLOBAL and each.label is None]
        known = [each for each in held if each.type != types.record_of("")]
        return {each: maker(self.environment, each.type, each.only) for each in known}

    @cached_property
    def new(self) -> Callable[["Blueprint", object], "Instance"]:
        """A class of its own, since CPython finds attributes fastest when a class's instances all have the same."""
        return type("Instance", (Instance,), {})


class Instance:
    """Its variables are attributes, made on first use: codeunits may have variables of each other's type."""

    def __init__(self, blueprint: Blueprint, owner: object) -> None:
        self.blueprint = blueprint
        self.owner = owner
        self.started = False

    @property
    def unit(self) -> Unit:
        return self.blueprint.units[0]

    def start(self) -> Self:
        if not self.started:
            self.started = True
            for variable, make in self.blueprint.makers.items():
                setattr(self, variable.slot, make(self.blueprint.session))
        return self

    def run(self, trigger: str, item: str = "") -> None:
        if routine := self.unit.triggers.get((trigger.lower(), item.lower())):
            self.blueprint.function(routine)(self.start())

    def run_with(self, record: Record | None) -> None:
        if routine := self.unit.triggers.get(("onrun", "")):
            function = self.blueprint.function(routine)
            function(self.start(), *([self._as_rec(routine, record)] if routine.takes_record else []))

    def variable(self, name: str) -> Place | None:
        variable = self.unit.variables.get(name.lower())
        return self._place(variable) if variable and variable in self.blueprint.makers else None

    def variables(self) -> Iterator[Place]:
        return map(self._place, self.blueprint.makers)

    def column(self, name: str) -> Variant:
        value: Variant = self.blueprint.function(self.unit.columns[name.lower()])(self.start())
        return value

    def _as_rec(self, on_run: Routine, given: Record | None) -> Record:
        own: Record = self.blueprint.session.objects.new(on_run.signature.parameters[0].type)
        own.check_same_table(given or own)
        return given or own

    def _place(self, variable: Variable) -> Place:
        return Place(variable.type, AttributeRef(self.start(), variable.slot))


class Codeless(Instance):
    """A codeunit that was installed from symbols. Only using it fails, not having a variable of it."""

    def __init__(self, info: ObjectInfo) -> None:
        self._info = info
        self.started = True

    @property
    def unit(self) -> Unit:
        raise without_code(self._info)


def without_code(info: ObjectInfo) -> NotRunnableError:
    return NotRunnableError(f"The {info.kind} {info.name} was installed without its code, so it cannot run.")
