"""Definitions to and from JSON. Attributes at their default are left out, so adding one needs no migration."""

import json
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache
from types import UnionType
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

T = TypeVar("T")
_Reader = Callable[[Any], Any]


def dump(definition: object) -> str:
    """Takes dataclasses made of text, numbers, enums, tuples, optional values and other such dataclasses."""
    return json.dumps(definition, default=_attributes, separators=(",", ":"))


def load(kind: type[T], text: str) -> T:
    return cast(T, _reader(cast(Any, kind))(json.loads(text)))


@cache
def _defaults(kind: Any) -> list[tuple[str, object]]:
    return [(field.name, field.default) for field in fields(kind)]


def _attributes(definition: Any) -> dict[str, object]:
    defaults = _defaults(definition.__class__)
    return {name: value for name, default in defaults if (value := getattr(definition, name)) != default}


@cache
def _reader(kind: Any) -> _Reader:
    if get_origin(kind) is tuple:
        item = _reader(get_args(kind)[0])
        return lambda items: tuple(map(item, items))
    if get_origin(kind) is UnionType:
        first = _reader(get_args(kind)[0])
        return lambda value: None if value is None else first(value)
    if isinstance(kind, type) and is_dataclass(kind):
        readers = {name: _reader(hint) for name, hint in get_type_hints(kind).items()}
        return lambda values: kind(**{name: readers[name](value) for name, value in values.items()})
    return kind if isinstance(kind, type) and issubclass(kind, Enum) else lambda value: value
