"""Codeunit Math."""

import math
from collections.abc import Callable
from decimal import ROUND_CEILING, ROUND_DOWN, ROUND_FLOOR, Decimal
from functools import partial

from interpreter.library.numbers import in_floating_point
from interpreter.library.properties import constant, stateless
from interpreter.library.registry import data_type
from sqlengine.values.types import Value

_OWNER = 'Codeunit "Math"'
_ONE, _TWO = "(Value: Decimal): Decimal", "(First: Decimal, Second: Decimal): Decimal"
data_type(_OWNER)(object)


def _declare(signature: str, function: Callable[..., Value], description: str) -> None:
    stateless(f"{_OWNER}.{signature}", function, description)


def _declare_inexact(signature: str, function: Callable[..., float], description: str) -> None:
    _declare(signature, partial(in_floating_point, function), f"{description}, to 15 significant digits.")


constant(f"{_OWNER}.Pi(): Decimal", Decimal("3.14159265358979324"), "The ratio of a circle to its diameter.")
constant(f"{_OWNER}.E(): Decimal", Decimal("2.71828182845904524"), "The base of the natural logarithm.")
_declare(f"Abs{_ONE}", abs, "The number without its sign.")
_declare(f"Ceiling{_ONE}", lambda number: number.to_integral_value(ROUND_CEILING), "The whole number at or above.")
_declare(f"Floor{_ONE}", lambda number: number.to_integral_value(ROUND_FLOOR), "The whole number at or below.")
_declare(f"Truncate{_ONE}", lambda number: number.to_integral_value(ROUND_DOWN), "The number without its fraction.")
_declare(f"Max{_TWO}", max, "The larger of two numbers.")
_declare(f"Min{_TWO}", min, "The smaller of two numbers.")
_declare("Sign(Value: Decimal): Integer", lambda number: (number > 0) - (number < 0), "-1, 0 or 1.")
_declare("BigMul(First: Integer, Second: Integer): BigInteger", int.__mul__, "The product, in 64 bits.")
_declare_inexact(f"Sqrt{_ONE}", math.sqrt, "The square root")
_declare_inexact(f"Exp{_ONE}", math.exp, "E raised to a power")
_declare_inexact(f"Pow{_TWO}", math.pow, "The first number raised to the second")
_declare_inexact("Log(Value: Decimal, Base?: Decimal): Decimal", math.log, "The logarithm, natural by default")
_declare_inexact(f"Log10{_ONE}", math.log10, "The logarithm to base 10")
_declare_inexact(f"IEEERemainder{_TWO}", math.remainder, "The distance from the nearest multiple of the second number")
_declare_inexact("Atan2(Y: Decimal, X: Decimal): Decimal", math.atan2, "The angle of a point in radians")
for _name in ("Sin", "Cos", "Tan", "Asin", "Acos", "Atan", "Sinh", "Cosh", "Tanh"):
    _declare_inexact(f"{_name}{_ONE}", getattr(math, _name.lower()), "Trigonometry in radians")
