"""Python expressions with holes. Their text is always ours; what a user wrote only ever fills a hole, as a node."""

import ast
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any, cast

from interpreter.codegen.nodes import after, keep, load


class Template:
    def __init__(self, text: str) -> None:
        self._tree = ast.parse(text, mode="eval").body
        self._uses = list(_names_in_order(self._tree, certain=True))
        self.assigned = {name.id for name, _ in self._uses if isinstance(name.ctx, ast.Store)}
        self.names = {name.id for name, _ in self._uses} - self.assigned

    def fill(self, holes: Mapping[str, ast.expr], temporary: Callable[[], str]) -> ast.expr:
        """Each hole is evaluated once, in the order given, however often and wherever the text mentions it."""
        costly = [name for name, node in holes.items() if not isinstance(node, ast.Name | ast.Constant)]
        in_place = self._reads_in_order(costly)
        kept = {name: temporary() for name in (*costly, *self.assigned) if not in_place or self._count(name) != 1}
        renamed = {name: kept.get(name) or temporary() for name in self.assigned}
        replacements: dict[ast.AST, ast.expr] = {}
        pending = set(costly if in_place else ())
        for use, _ in self._uses:
            if use.id in renamed:
                replacements[use] = ast.Name(renamed[use.id], use.ctx)
            elif use.id in pending:
                pending.remove(use.id)
                replacements[use] = keep(kept[use.id], holes[use.id]) if use.id in kept else holes[use.id]
            elif use.id in holes:
                replacements[use] = load(kept[use.id]) if use.id in kept else holes[use.id]
        filled = cast(ast.expr, _copy(self._tree, replacements))
        return filled if in_place else after([(kept[name], holes[name]) for name in costly], filled)

    def _count(self, name: str) -> int:
        return sum(use.id == name for use, _ in self._uses)

    def _reads_in_order(self, names: list[str]) -> bool:
        first: dict[str, bool] = {}
        for use, certain in self._uses:
            if use.id in names:
                first.setdefault(use.id, certain)
        return list(first) == names and all(first.values())


template = cache(Template)


def _names_in_order(node: ast.AST, certain: bool) -> Iterator[tuple[ast.Name, bool]]:
    """As Python evaluates them, with whether it is sure to."""
    if isinstance(node, ast.Name):
        yield node, certain
        return
    children = [child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.boolop | ast.cmpop)]
    sure = {ast.IfExp: 1, ast.BoolOp: 1, ast.Compare: 2, ast.GeneratorExp: 0, ast.ListComp: 0, ast.Lambda: 0}
    for position, child in enumerate(children):
        yield from _names_in_order(child, certain and position < sure.get(type(node), len(children)))


def _copy(part: Any, replacements: Mapping[ast.AST, ast.expr]) -> Any:
    if isinstance(part, list):
        return [_copy(each, replacements) for each in part]
    if not isinstance(part, ast.AST):
        return part
    return replacements.get(part) or type(part)(*(_copy(value, replacements) for _, value in ast.iter_fields(part)))
