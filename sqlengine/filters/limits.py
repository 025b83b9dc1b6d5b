"""The lowest and highest value that a predicate lets through. `kind` orders the values; most limits are of dates."""

from collections.abc import Sequence
from functools import partial

from sqlengine.filters.matching import order_key
from sqlengine.filters.predicates import AllOf, AnyOf, Between, Compare, Predicate
from sqlengine.values.types import Kind, Value

_FAN_OUT = 16


def lower_limit(predicate: Predicate, kind: Kind = Kind.DATE) -> Value | None:
    """None when the predicate is open at that end."""
    return _limit(predicate, kind, upper=False)


def upper_limit(predicate: Predicate, kind: Kind = Kind.DATE) -> Value | None:
    """None when the predicate is open at that end."""
    return _limit(predicate, kind, upper=True)


def bracketed(parts: Sequence[Predicate], kind: Kind) -> list[Predicate]:
    """The same alternatives with their ranges nested in wider ones, so that a value is tested against only a few."""
    key, ranges, others = partial(order_key, kind=kind), [], []
    for part in parts:
        if isinstance(part, Between) and None not in (part.low, part.high) and not part.ignore_case:
            ranges.append(part)
        else:
            others.append(part)

    def nested(some: list[Between]) -> list[Predicate]:
        if len(some) <= _FAN_OUT:
            return list(some)
        size = -(-len(some) // _FAN_OUT)
        groups = (some[start : start + size] for start in range(0, len(some), size))
        return [
            AllOf((Between(group[0].low, max((each.high for each in group), key=key)), AnyOf(tuple(nested(group)))))
            for group in groups
        ]

    return others + nested(sorted(ranges, key=lambda each: key(each.low)))


def whole_ranges(predicate: Predicate, within: range) -> list[range]:
    """The whole numbers that pass, as ranges in rising order that do not overlap."""
    start, stop = within.start, within.stop
    match predicate:
        case AllOf(parts):
            ranges = [within]
            for part in parts:
                ranges = [piece for each in ranges for piece in whole_ranges(part, each)]
            return ranges
        case AnyOf(parts):
            return _merged([piece for part in parts for piece in whole_ranges(part, within)])
        case Compare("<>", value):
            return _merged([range(start, min(value, stop)), range(max(value + 1, start), stop)])
    low, high = lower_limit(predicate), upper_limit(predicate)
    return _merged([range(start if low is None else max(low, start), stop if high is None else min(high + 1, stop))])


def _merged(ranges: list[range]) -> list[range]:
    merged: list[range] = []
    for each in sorted(filter(None, ranges), key=lambda each: each.start):
        if merged and each.start <= merged[-1].stop:
            merged[-1] = range(merged[-1].start, max(each.stop, merged[-1].stop))
        else:
            merged.append(each)
    return merged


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
