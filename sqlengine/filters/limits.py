"""The lowest and highest value that a predicate lets through. `kind` orders the values; most limits are of dates."""

from functools import partial

from sqlengine.filters.matching import order_key
from sqlengine.filters.predicates import AllOf, AnyOf, Between, Compare, Predicate
from sqlengine.values.types import Kind, Value


def lower_limit(predicate: Predicate, kind: Kind = Kind.DATE) -> Value | None:
    """None when the predicate is open at that end."""
    return _limit(predicate, kind, upper=False)


def upper_limit(predicate: Predicate, kind: Kind = Kind.DATE) -> Value | None:
    """None when the predicate is open at that end."""
    return _limit(predicate, kind, upper=True)


def _limit(predicate: Predicate, kind: Kind, upper: bool) -> Value | None:
    sign, inwards, outermost, innermost = ("<", -1, max, min) if upper else (">", 1, min, max)
    match predicate:
        case Between(low, high):
            return high if upper else low
        case Compare(operator, value) if operator in ("=", f"{sign}="):
            return value
        case Compare(operator, value) if operator == sign:
            return value + inwards if isinstance(value, int) else value
        case AllOf(parts) | AnyOf(parts):
            limits = [limit for part in parts if (limit := _limit(part, kind, upper)) is not None]
            key = partial(order_key, kind=kind)
            if isinstance(predicate, AllOf):
                return innermost(limits, key=key, default=None)
            return outermost(limits, key=key) if len(limits) == len(parts) else None
    return None
