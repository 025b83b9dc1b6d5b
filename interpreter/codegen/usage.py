"""How a routine uses its variables, which decides how they are held."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from interpreter.checker import typed
from interpreter.checker.calls import FIELD
from interpreter.checker.symbols import Storage, Variable
from interpreter.library.registry import supplied
from interpreter.runtime.records.record import NARROW_METHODS
from interpreter.types import Type


def is_passed_itself(type: Type) -> bool:
    """A Record or an array is changed in place and never replaced, so `var` needs no Ref for it."""
    return type.name in ("Record", "Array")


def variable_of(place: typed.Expression) -> Variable | None:
    """The variable that an assignment to this place replaces."""
    if isinstance(place, typed.CharOf):
        return variable_of(place.text)
    return place.variable if isinstance(place, typed.Load) else None


def changed_in(code: Iterable[typed.Node]) -> set[Variable | None]:
    """The variables that this code assigns to or passes by `var`."""
    nodes = (node for part in code for node in part.walk())
    return {
        variable_of(node.place) for node in nodes if isinstance(node, typed.Assign | typed.Reference | typed.ForEach)
    }


class Usage:
    def __init__(self, body: typed.Body) -> None:
        self.boxed: set[Variable] = set()  # the locals that are passed by `var`
        self.loads = Counter[Variable]()
        self.clears_all = False
        self._survives_errors = False
        self._plain_reads = Counter[Variable]()  # the loads of a Record that need no more than the fields named
        self._fields: defaultdict[Variable, set[int]] = defaultdict(set)
        for node in body.walk():
            self._note(node)

    @property
    def needs_instance(self) -> bool:
        return self.clears_all or any(variable.storage is Storage.GLOBAL for variable in self.loads)

    def ends_with_an_error(self, variable: Variable) -> bool:
        """Whether nothing can read the variable once this routine has raised."""
        return variable.is_own and variable not in self.boxed and not self._survives_errors

    def only_fields(self, record: Variable) -> frozenset[int] | None:
        """All that a local Record has to load, unless other code can see it."""
        return frozenset(self._fields[record]) if self._plain_reads[record] == self.loads[record] else None

    def _note(self, node: typed.Node) -> None:
        match node:
            case typed.Load():
                self.loads[node.variable] += 1
            case typed.Reference() if not is_passed_itself(node.place.type):
                variable = variable_of(node.place)
                if variable and variable.is_own:
                    self.boxed.add(variable)
            case typed.FieldOf(record=typed.Load(variable=record)):
                self._read(record, [node.field.id])
            case typed.AssertError():
                self._survives_errors = True
            case typed.BuiltinCall():
                self._note_call(node)

    def _note_call(self, call: typed.BuiltinCall) -> None:
        self.clears_all |= "instance" in supplied(call.builtin.function)
        if call.builtin.owner == "Record" and call.builtin.name.lower() in NARROW_METHODS:
            receiver, *arguments = call.arguments
            if isinstance(receiver, typed.Load):
                named = [each for each in arguments if isinstance(each, typed.Constant) and each.type == FIELD]
                self._read(receiver.variable, [each.value.id for each in named])

    def _read(self, record: Variable, fields: list[int]) -> None:
        self._plain_reads[record] += 1
        self._fields[record].update(fields)
