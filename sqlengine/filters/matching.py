"""Predicates applied in Python, to values that are in no table: a variable's fields and computed rows."""

import operator
import re
from collections.abc import Callable
from functools import lru_cache

from sqlengine.filters.predicates import AllOf, AnyOf, Between, Compare, Pattern, Predicate
from sqlengine.values.collation import text_key
from sqlengine.values.decimals import unpack
from sqlengine.values.types import Kind, Value, upper

_OPERATORS: dict[str, Callable[[Value, Value], bool]] = {
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def order_key(value: Value, kind: Kind) -> Value:
    """What to compare in place of a value that a row holds."""
    if kind is Kind.DECIMAL:
        return unpack(value)
    return text_key(value.rstrip(" ")) if kind is Kind.TEXT else value


def matches(predicate: Predicate, value: Value, kind: Kind) -> bool:
    match predicate:
        case AllOf(parts):
            return all(matches(part, value, kind) for part in parts)
        case AnyOf(parts):
            return any(matches(part, value, kind) for part in parts)
        case Pattern(text, ignore_case, negated):
            found = _regex(upper(text)).match(upper(value)) if ignore_case else _regex(text).match(value)
            return bool(found) != negated
        case Between(low, high, ignore_case):
            ends = ((">=", low), ("<=", high))
            return all(_compare(value, sign, end, kind, ignore_case) for sign, end in ends if end is not None)
        case Compare(sign, other, ignore_case):
            return _compare(value, sign, other, kind, ignore_case)


def _compare(value: Value, sign: str, other: Value, kind: Kind, ignore_case: bool) -> bool:
    if ignore_case:
        value, other = upper(value), upper(other)
    return _OPERATORS[sign](order_key(value, kind), order_key(other, kind))


@lru_cache(maxsize=64)
def _regex(pattern: str) -> re.Pattern[str]:
    """Each piece between stars takes its first match for good, so that many stars cannot make matching exponential."""
    first, *rest = (re.escape(piece).replace(r"\?", ".") for piece in pattern.split("*"))
    tail = "".join(f"(?>.*?{piece})" for piece in rest[:-1]) + "".join(f".*{piece}" for piece in rest[-1:])
    return re.compile(rf"{first}{tail}\Z", re.DOTALL)
