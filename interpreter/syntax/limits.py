"""How large and how deep source may be. Later stages recurse over the tree, so its depth is what protects them."""

from collections.abc import Iterator

from interpreter.syntax.source import Span

MAX_LENGTH = 4_000_000
MAX_DEPTH = 400
MAX_STACK = 8 * MAX_DEPTH  # no level of nesting holds more symbols on the parser's stack
MAX_PROBLEMS = 50


class TooDeepError(Exception):
    def __init__(self, span: Span) -> None:
        super().__init__(f"This is nested or chained more than {MAX_DEPTH} deep. Split it into smaller parts.")
        self.span = span


def check_depth(root: object) -> None:
    pending = [(node, 1) for node in _nodes(root)]
    while pending:
        node, depth = pending.pop()
        if depth > MAX_DEPTH:
            raise TooDeepError(Span(node.start, node.start + 1))
        # Each level takes a character at least, so most nodes are too short to need a look inside.
        if depth + node.end - node.start > MAX_DEPTH:
            parts = [getattr(node, name) for name in node.__match_args__]
            pending += [(child, depth + 1) for child in _nodes(parts)]


def _nodes(value: object) -> Iterator[Span]:
    if isinstance(value, Span):
        yield value
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _nodes(item)
