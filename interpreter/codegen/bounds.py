"""What is known of the range of a whole number, so that only checks that can fail are generated."""

from typing import NamedTuple

from interpreter import types
from interpreter.checker import typed
from interpreter.checker.symbols import Variable


class Bounds(NamedTuple):
    least: int
    most: int

    def clipped(self, other: "Bounds") -> "Bounds":
        return Bounds(max(self.least, other.least), min(self.most, other.most))


def of_type(type: types.Type) -> Bounds:
    return Bounds(*types.RANGES.get(type.name, types.RANGES["BigInteger"]))


class Ranges:
    def __init__(self) -> None:
        self.counters: dict[Variable, Bounds] = {}  # of the loops being generated, whose bodies leave them alone

    def of(self, value: typed.Expression) -> Bounds:
        declared = of_type(value.type)
        match value:
            case typed.Constant(value=int(number)):
                return Bounds(number, number)
            case typed.Load():
                return self.counters.get(value.variable, declared)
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
        if c > 0:
            return Bounds(min(a // c, 0), max(b // c, 0))
        return Bounds(-max(-a, b), max(-a, b))
