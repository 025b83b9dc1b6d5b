"""A document is plain dicts, lists and scalars, which Python reads and writes in C. A Token points into one."""

import re
from collections.abc import Iterator
from itertools import count, repeat
from typing import Any, TypeAlias

from interpreter.library.registry import data_type

Node: TypeAlias = Any  # dict, list, str, bool, int, Decimal, None or UNDEFINED

UNDEFINED = object()
CONTAINERS = (dict, list)

_NEEDS_BRACKETS = re.compile(r"""[. '/"\[\]()\t\n\r\f\\]|^$""")


@data_type("JsonToken")
@data_type("JsonValue")
class Token:
    """The value of a variable of any of the JSON types. Only one Token without a parent ever points at a node."""

    __slots__ = ("key", "node", "parent")

    def __init__(self, node: Node = None, parent: "Token | None" = None, key: str | int = 0) -> None:
        self.node = node
        self.parent = parent
        self.key = key

    def __iter__(self) -> Iterator["Token"]:
        node = self.node
        if isinstance(node, dict):
            return map(Token, list(node.values()), repeat(self), list(node))
        return map(Token, node[:] if isinstance(node, list) else (), repeat(self), count())

    def adopt(self, child: "Token", key: str | int) -> Node:
        """The node to store for a child: its own, which stays live, unless it is in a document already."""
        root = self
        while root.parent is not None:
            root = root.parent
        if child.parent is not None or child is root:
            return copied(child.node)
        child.parent, child.key = self, key
        return child.node

    def path(self) -> str:
        steps, token = [], self
        while token.parent is not None and (step := token._step(token.parent.node)):
            steps.append(step)
            token = token.parent
        return "".join(reversed(steps)).removeprefix(".")

    def _step(self, siblings: Node) -> str:
        """Empty once the node has been taken out of its parent."""
        if isinstance(self.key, str):
            if siblings.get(self.key, self) is not self.node:
                return ""
            escaped = self.key.replace("\\", "\\\\").replace("'", "\\'")
            return f"['{escaped}']" if _NEEDS_BRACKETS.search(self.key) else f".{self.key}"
        if self.key < len(siblings) and siblings[self.key] is self.node:
            return f"[{self.key}]"
        return next((f"[{index}]" for index, sibling in enumerate(siblings) if sibling is self.node), "")


@data_type("JsonObject")
def new_object() -> Token:
    return Token({})


@data_type("JsonArray")
def new_array() -> Token:
    return Token([])


def copied(node: Node) -> Node:
    if isinstance(node, dict):
        return {key: copied(child) for key, child in node.items()}
    return [copied(child) for child in node] if isinstance(node, list) else node


def same(one: Node, other: Node) -> bool:
    """Equal as JSON: to Python, true is 1."""
    return bool(one == other) and isinstance(one, bool) == isinstance(other, bool)
