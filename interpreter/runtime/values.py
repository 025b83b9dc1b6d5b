"""The values that the language itself knows: lists, variants and references to variables."""

from typing import NamedTuple, Protocol

from interpreter.types import NOTHING, Type
from sqlengine.values.types import Value


class List(list[Value]):
    """An AL List. `foreach` notices a longer list by itself; every change but an append must add one to `version`."""

    version = 0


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
