"""JSONPath, as SelectToken takes it: `$.lines[0].qty`, `..id`, `[*]`, `[1:3]`, `['a b']`, `[?(@.qty > 5)]`."""

import operator
import re
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from functools import lru_cache, partial
from typing import TypeAlias

from interpreter.library.json.notation import read_json
from interpreter.library.json.tokens import Node, Token, same
from sqlengine.errors import DataError

Step: TypeAlias = Callable[[Token], Iterable[Token]]
Test: TypeAlias = Callable[[Token], bool]

_LONGEST = 2000
_QUOTED = r"'(?:[^'\\]|\\.)*'"
_INDEX = r"-?[0-9]{1,10}"
_NAME = r"[^.\[\]()=!<>&|\s]+"
_COMPARISONS: dict[str, Callable[[Node, Node], bool]] = {
    "==": same,
    "!=": lambda one, other: not same(one, other),
    "<>": lambda one, other: not same(one, other),
    "<=": operator.le,
    ">=": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
}


def select(token: Token, path: str) -> list[Token]:
    return _follow(_steps(path), token)


def _follow(steps: Iterable[Step], start: Token) -> list[Token]:
    tokens = [start]
    for step in steps:
        # Each place once, or `..a..a..a` would multiply them.
        found = (child for token in tokens for child in step(token))
        tokens = list({(id(child.parent and child.parent.node), child.key): child for child in found}.values())
    return tokens


@lru_cache(maxsize=256)
def _steps(path: str) -> tuple[Step, ...]:
    if len(path) > _LONGEST:
        raise DataError(f"A JSON path cannot be longer than {_LONGEST:,} characters.")
    reader = _Reader(path.strip())
    if not reader.take(r"\$(?=[.\[]|$)") and (name := reader.take(r"[^.\[]+")):
        return _member(name[0]), *reader.whole()
    return reader.whole()


class _Reader:
    def __init__(self, path: str) -> None:
        self._path = path
        self._at = 0

    def take(self, pattern: str) -> re.Match[str] | None:
        if match := re.compile(pattern).match(self._path, self._at):
            self._at = match.end()
        return match

    def _expect(self, pattern: str) -> re.Match[str]:
        if match := self.take(pattern):
            return match
        raise DataError(f"The JSON path {self._path} is not valid at position {self._at + 1}.")

    def whole(self) -> tuple[Step, ...]:
        steps = tuple(self._chain(r"[^.\[]+"))
        self._expect("$")
        return steps

    def _chain(self, name: str) -> Iterator[Step]:
        while opening := self.take(r"\.\.?\[?|\["):
            if opening[0].startswith(".."):
                yield _with_descendants
            yield self._brackets() if opening[0].endswith("[") else _member(self._expect(name)[0])

    def _brackets(self) -> Step:
        if self.take(r"\s*\*\s*\]"):
            return iter
        if self.take(r"\s*\?\s*\("):
            test = self._either()
            self._expect(r"\s*\)\s*\]")
            return lambda token: filter(test, token)
        if bounds := self.take(rf"\s*({_INDEX})?:({_INDEX})?(?::(-?[1-9][0-9]{{0,9}})?)?\s*\]"):
            span = slice(*(int(bound) if bound else None for bound in bounds.groups()))
            return lambda token: list(token)[span] if isinstance(token.node, list) else ()
        keys = [self._key()]
        while self._expect(r"\s*([,\]])")[1] == ",":
            keys.append(self._key())
        return partial(_children, keys)

    def _key(self) -> str | int:
        key = self._expect(rf"\s*({_INDEX}|{_QUOTED})")[1]
        return re.sub(r"\\(.)", r"\1", key[1:-1]) if key.startswith("'") else int(key)

    def _either(self) -> Test:
        alternatives = [[self._comparison()]]
        while joint := self.take(r"\s*(&&|\|\|)"):
            if joint[1] == "||":
                alternatives.append([])
            alternatives[-1].append(self._comparison())
        return lambda token: any(all(test(token) for test in tests) for tests in alternatives)

    def _comparison(self) -> Test:
        left = self._operand()
        sign = self.take(r"\s*(==|!=|<>|<=|>=|<|>)=?")
        if not sign:
            return lambda token: bool(left(token))
        right, compare = self._operand(), _COMPARISONS[sign[1]]
        ordering = sign[1] not in ("==", "!=", "<>")
        return lambda token: any(
            (not ordering or _comparable(one, other)) and compare(one, other)
            for one in left(token)
            for other in right(token)
        )

    def _operand(self) -> Callable[[Token], list[Node]]:
        if self.take(r"\s*@"):
            steps = tuple(self._chain(_NAME))
            return lambda token: [found.node for found in _follow(steps, token)]
        literal = self._expect(rf"\s*({_QUOTED}|-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?|true|false|null)")[1]
        value = re.sub(r"\\(.)", r"\1", literal[1:-1]) if literal.startswith("'") else read_json(literal)
        return lambda _: [value]


def _comparable(one: Node, other: Node) -> bool:
    kinds = {type(one), type(other)}
    return kinds == {str} or kinds <= {int, Decimal}


def _member(name: str) -> Step:
    return iter if name == "*" else partial(_children, [name])


def _children(keys: Iterable[str | int], token: Token) -> Iterator[Token]:
    node = token.node
    for key in keys:
        if isinstance(key, str):
            if isinstance(node, dict) and key in node:
                yield Token(node[key], token, key)
        elif isinstance(node, list) and 0 <= key < len(node):
            yield Token(node[key], token, key)


def _with_descendants(token: Token) -> Iterator[Token]:
    waiting = [token]
    while waiting:
        yield (current := waiting.pop())
        waiting += reversed(list(current))
