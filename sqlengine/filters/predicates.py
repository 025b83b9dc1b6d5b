"""A parsed filter on one field. Values are as a row holds them: decimals packed, date-times rounded as stored."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from sqlengine.values.types import Value

Operator: TypeAlias = Literal["=", "<>", "<", "<=", ">", ">="]


@dataclass(frozen=True, slots=True)
class Compare:
    operator: Operator
    value: Value
    ignore_case: bool = False


@dataclass(frozen=True, slots=True)
class Between:
    """Both ends count. None is an open end."""

    low: Value | None
    high: Value | None
    ignore_case: bool = False


@dataclass(frozen=True, slots=True)
class Pattern:
    """`*` stands for any text and `?` for any one character."""

    text: str
    ignore_case: bool = False
    negated: bool = False


@dataclass(frozen=True, slots=True)
class AllOf:
    parts: tuple["Predicate", ...]


@dataclass(frozen=True, slots=True)
class AnyOf:
    parts: tuple["Predicate", ...]


Predicate: TypeAlias = Compare | Between | Pattern | AllOf | AnyOf
