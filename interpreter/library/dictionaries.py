"""Dictionaries, whose keys come in the order that .NET gives them."""

from collections.abc import Iterable
from itertools import islice
from operator import setitem
from typing import NoReturn

from interpreter.library.registry import builtin, data_type
from interpreter.runtime.errors import refuse
from interpreter.runtime.values import List, Ref
from sqlengine.errors import DataError
from sqlengine.values.types import Value

_MISSING = "The given key was not present in the dictionary."


@data_type("Dictionary")
class Dictionary(dict[Value, Value]):
    """A new key takes the place that was freed last.

    Places are only worked out once a key is removed, and then after the fact: the keys that have none yet are the last
    in Python's own order. So adding stays a plain `dict` operation.
    """

    __slots__ = ("_freed", "_places")

    def __init__(self) -> None:
        self._places: dict[Value, int] = {}
        self._freed: list[int] = []

    def __missing__(self, key: Value) -> NoReturn:
        raise DataError(_MISSING)

    def discard(self, key: Value) -> None:
        self._place_new_keys()
        self._freed.append(self._places.pop(key))
        del self[key]

    def ordered_keys(self) -> Iterable[Value]:
        if not self._places and not self._freed:
            return self
        self._place_new_keys()
        return sorted(self, key=self._places.__getitem__)

    def _place_new_keys(self) -> None:
        places, freed = self._places, self._freed
        if new := len(self) - len(places):
            for key in reversed([*islice(reversed(self), new)]):
                places[key] = freed.pop() if freed else len(places)


@builtin(
    "Dictionary.Add(Key: K, Value: V): Boolean",
    example=("var D: Dictionary of [Text, Integer]; begin D.Add('a', 1); Message('%1', D.Add('a', 2)); end;", "No"),
)
def add(used: bool, entries: Dictionary, key: Value, value: Value) -> bool:
    """Adds a key that is not there yet."""
    if key in entries:
        return refuse(used, "An entry with the same key has already been added.")
    entries[key] = value
    return True


@builtin("Dictionary.Set(Key: K, Value: V)", inline="setitem(entries, key, value)")
def set_value(entries: Dictionary, key: Value, value: Value) -> None:
    """Adds a key or replaces its value."""
    setitem(entries, key, value)


@builtin("Dictionary.Set(Key: K, Value: V, var OldValue: V): Boolean")
def exchange(entries: Dictionary, key: Value, value: Value, old: Ref) -> bool:
    """Adds a key or replaces its value, and tells whether it replaced one."""
    if replaced := key in entries:
        old.value = entries[key]
    entries[key] = value
    return replaced


@builtin("Dictionary.Get(Key: K): V", inline="entries[key]")
def get(entries: Dictionary, key: Value) -> Value:
    """The value of a key, which must be there."""
    return entries[key]


@builtin("Dictionary.Get(Key: K, var Value: V): Boolean")
def get_into(used: bool, entries: Dictionary, key: Value, result: Ref) -> bool:
    """Reads the value of a key, if it is there."""
    if key not in entries:
        return refuse(used, _MISSING)
    result.value = entries[key]
    return True


@builtin("Dictionary.ContainsKey(Key: K): Boolean", inline="key in entries")
def contains_key(entries: Dictionary, key: Value) -> bool:
    """Whether the key is there."""
    return key in entries


@builtin("Dictionary.Count(): Integer", inline="len(entries)")
def count(entries: Dictionary) -> int:
    """The number of keys."""
    return len(entries)


@builtin("Dictionary.Remove(Key: K): Boolean")
def remove(entries: Dictionary, key: Value) -> bool:
    """Removes a key, and tells whether it was there."""
    if found := key in entries:
        entries.discard(key)
    return found


@builtin("Dictionary.Keys(): List of [K]")
def keys(entries: Dictionary) -> List:
    """A new list of the keys, in the order of adding unless some were removed."""
    return List(entries.ordered_keys())


@builtin("Dictionary.Values(): List of [V]")
def values(entries: Dictionary) -> List:
    """A new list of the values, in the order of Keys."""
    return List(map(entries.__getitem__, entries.ordered_keys()))
