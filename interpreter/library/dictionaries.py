"""Dictionaries, whose keys come in the order that .NET gives them."""

from collections.abc import Iterable
from itertools import islice
from operator import setitem

from interpreter.library.registry import builtin, data_type
from interpreter.runtime.errors import refuse
from interpreter.runtime.values import List, Ref
from sqlengine.errors import DataError
from sqlengine.values.types import Value

_MISSING = "The given key was not present in the dictionary."


@data_type("Dictionary")
class Dictionary:
    """A new key takes the place that was freed last.

    Places are only worked out once a key is removed, and then after the fact: the keys that have none yet are the last
    in Python's own order. So adding stays a plain `dict` operation.
    """

    __slots__ = ("_freed", "_places", "entries")

    def __init__(self) -> None:
        self.entries: dict[Value, Value] = {}  # not inherited: Python looks keys up far more slowly in a subclass
        self._places: dict[Value, int] = {}
        self._freed: list[int] = []

    def discard(self, key: Value) -> None:
        self._place_new_keys()
        self._freed.append(self._places.pop(key))
        del self.entries[key]

    def ordered_keys(self) -> Iterable[Value]:
        if not self._places and not self._freed:
            return self.entries
        self._place_new_keys()
        return sorted(self.entries, key=self._places.__getitem__)

    def _place_new_keys(self) -> None:
        places, freed = self._places, self._freed
        if new := len(self.entries) - len(places):
            for key in reversed([*islice(reversed(self.entries), new)]):
                places[key] = freed.pop() if freed else len(places)


@builtin(
    "Dictionary.Add(Key: K, Value: V): Boolean",
    example=("var D: Dictionary of [Text, Integer]; begin D.Add('a', 1); Message('%1', D.Add('a', 2)); end;", "No"),
    inline="add(used, dictionary, key, value) if key in dictionary.entries "
    "else not setitem(dictionary.entries, key, value)",
)
def add(used: bool, dictionary: Dictionary, key: Value, value: Value) -> bool:
    """Adds a key that is not there yet."""
    if key in dictionary.entries:
        return refuse(used, "An entry with the same key has already been added.")
    dictionary.entries[key] = value
    return True


@builtin("Dictionary.Set(Key: K, Value: V)", inline="setitem(dictionary.entries, key, value)")
def set_value(dictionary: Dictionary, key: Value, value: Value) -> None:
    """Adds a key or replaces its value."""
    setitem(dictionary.entries, key, value)


@builtin("Dictionary.Set(Key: K, Value: V, var OldValue: V): Boolean")
def exchange(dictionary: Dictionary, key: Value, value: Value, old: Ref) -> bool:
    """Adds a key or replaces its value, and tells whether it replaced one."""
    if replaced := key in dictionary.entries:
        old.value = dictionary.entries[key]
    dictionary.entries[key] = value
    return replaced


@builtin(
    "Dictionary.Get(Key: K): V", inline="dictionary.entries[key] if key in dictionary.entries else get(dictionary, key)"
)
def get(dictionary: Dictionary, key: Value) -> Value:
    """The value of a key, which must be there."""
    if key not in dictionary.entries:
        raise DataError(_MISSING)
    return dictionary.entries[key]


@builtin("Dictionary.Get(Key: K, var Value: V): Boolean")
def get_into(used: bool, dictionary: Dictionary, key: Value, result: Ref) -> bool:
    """Reads the value of a key, if it is there."""
    if key not in dictionary.entries:
        return refuse(used, _MISSING)
    result.value = dictionary.entries[key]
    return True


@builtin("Dictionary.ContainsKey(Key: K): Boolean", inline="key in dictionary.entries")
def contains_key(dictionary: Dictionary, key: Value) -> bool:
    """Whether the key is there."""
    return key in dictionary.entries


@builtin("Dictionary.Count(): Integer", inline="len(dictionary.entries)")
def count(dictionary: Dictionary) -> int:
    """The number of keys."""
    return len(dictionary.entries)


@builtin("Dictionary.Remove(Key: K): Boolean")
def remove(dictionary: Dictionary, key: Value) -> bool:
    """Removes a key, and tells whether it was there."""
    if found := key in dictionary.entries:
        dictionary.discard(key)
    return found


@builtin("Dictionary.Keys(): List of [K]")
def keys(dictionary: Dictionary) -> List:
    """A new list of the keys, in the order of adding unless some were removed."""
    return List(dictionary.ordered_keys())


@builtin("Dictionary.Values(): List of [V]")
def values(dictionary: Dictionary) -> List:
    """A new list of the values, in the order of Keys."""
    return List(map(dictionary.entries.__getitem__, dictionary.ordered_keys()))
