"""The values that the language itself knows: lists, variants and references to variables."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol, TypeAlias

from interpreter.types import NOTHING, Type
from sqlengine.errors import DataError
from sqlengine.values.types import Value

List: TypeAlias = list[Value]  # not a subclass, which CPython would index far more slowly

# By the id of each List that a `foreach` is going through, whether it has changed for each such loop.
WALKED: dict[int, list[list[bool]]] = {}


def note_change(items: List) -> None:
    """Goes with every change to a List but an append. It has nothing to do while WALKED is empty."""
    for changed in WALKED.get(id(items), ()):
        changed[0] = True


def walk(items: List) -> Iterator[Value]:
    """The elements of a List, which must not change meanwhile."""
    length, changed = len(items), [False]
    loops = WALKED.setdefault(id(items), [])
    loops.append(changed)
    try:
        for item in items:
            yield item
            if changed[0] or len(items) != length:
                raise DataError("Collection was modified; enumeration operation may not execute.")
    finally:
        loops[:] = [other for other in loops if other is not changed]
        if not loops:
            del WALKED[id(items)]


class Variant(NamedTuple):
    """A value with its static type, which is never Variant."""

    type: Type
    value: Value


EMPTY_VARIANT = Variant(NOTHING, None)


class Ref(Protocol):
    """A variable, an array element or a field passed by `var`. It is live: nothing is copied in or out."""

    value: Value


class Box:
    """A variable that can be passed by `var`."""

    __slots__ = ("value",)

    def __init__(self, value: Value) -> None:
        self.value = value


class Place(NamedTuple):
    """A reference with its static type. What is written through it must be of that type already."""

    type: Type
    ref: Ref
