"""What is known of the range of a whole number, so that only checks that can fail are generated."""

from collections.abc import Iterator
from typing import NamedTuple

from interpreter import types
from interpreter.checker import typed
from interpreter.checker.symbols import Variable

_MOST_ROUNDS = 8


class Bounds(NamedTuple):
    least: int
    most: int

    def clipped(self, other: "Bounds") -> "Bounds":
        return Bounds(max(self.least, other.least), min(self.most, other.most))


def of_type(type: types.Type) -> Bounds:
    return Bounds(*types.RANGES.get(type.name, types.RANGES["BigInteger"]))


class Ranges:
    def __init__(self, body: typed.Body, boxed: set[Variable]) -> None:
        self.counters: dict[Variable, Bounds] = {}  # of the loops being generated, whose bodies leave them alone
        self._never_negative = {each for each in body.variables if each.type.name in types.RANGES} - boxed
        self._drop_refuted(list(_assignments(body)))

    def _drop_refuted(self, assignments: list[tuple[Variable, typed.Expression]]) -> None:
        """Locals start at 0. Those stay above it that get only values which do, given that the others do."""
        for _ in range(_MOST_ROUNDS):
            standing = [(each, value) for each, value in assignments if each in self._never_negative]
            refuted = {each for each, value in standing if self.of(value).least < 0}
            if not refuted:
                return
            self._never_negative -= refuted
        self._never_negative.clear()

    def of(self, value: typed.Expression) -> Bounds:
        declared = of_type(value.type)
        match value:
            case typed.Constant(value=int(number)):
                return Bounds(number, number)
            case typed.Load():
                least = 0 if value.variable in self._never_negative else declared.least
                return self.counters.get(value.variable) or Bounds(least, declared.most)
            case typed.Default():
                return Bounds(0, 0)
            case typed.Convert() if value.value.type.name in types.RANGES:
                return self.of(value.value).clipped(declared)
            case typed.Arithmetic() if value.left.type.name in types.RANGES:
                return self.unchecked(value).clipped(declared)
        return declared

    def unchecked(self, operation: typed.Arithmetic) -> Bounds:
        """Of the result, before it is checked for overflow."""
        (a, b), (c, d) = self.of(operation.left), self.of(operation.right)
        match operation.operator:
            case "+":
                return Bounds(a + c, b + d)
            case "-":
                return Bounds(a - d, b - c)
            case "*":
                products = (a * c, a * d, b * c, b * d)
                return Bounds(min(products), max(products))
            case "mod":
                largest = max(-c, d, 1) - 1
                return Bounds(-largest if a < 0 else 0, largest if b > 0 else 0)
        if c >= 0:
            return Bounds(min(a // (c or 1), 0), max(b // (c or 1), 0))
        return Bounds(-max(-a, b), max(-a, b))


def _assignments(body: typed.Body) -> Iterator[tuple[Variable, typed.Expression]]:
    for node in body.walk():
        if isinstance(node, typed.Assign) and isinstance(node.place, typed.Load):
            yield node.place.variable, node.value
        elif isinstance(node, typed.For) and isinstance(node.counter, typed.Load):
            yield node.counter.variable, node.first
