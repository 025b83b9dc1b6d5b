"""Small builders of Python syntax."""

import ast
import copy
from typing import TypeAlias

Code: TypeAlias = list[ast.stmt]


def load(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


def stored(place: ast.expr) -> ast.expr:
    target = copy.copy(place)
    assert isinstance(target, ast.Name | ast.Attribute | ast.Subscript)
    target.ctx = ast.Store()
    return target


def store(place: ast.expr, value: ast.expr) -> ast.stmt:
    return ast.Assign([stored(place)], value)


def keep(name: str, value: ast.expr) -> ast.expr:
    return ast.NamedExpr(ast.Name(name, ast.Store()), value)


def after(bindings: list[tuple[str, ast.expr]], result: ast.expr) -> ast.expr:
    """`(name := value) is name and result`, the cheapest sequence that Python has within an expression."""
    for name, value in reversed(bindings):
        result = ast.BoolOp(ast.And(), [ast.Compare(keep(name, value), [ast.Is()], [load(name)]), result])
    return result


def for_effect(value: ast.expr) -> Code:
    """An expression whose result is not used, as statements that do not build one."""
    match value:
        case ast.Name() | ast.Constant():
            return []
        case ast.BoolOp(values=[ast.Compare(ast.NamedExpr(name, first), [ast.Is()], [ast.Name() as same]), rest]) if (
            same.id == name.id
        ):
            return [store(name, first), *for_effect(rest)]
        case ast.Call(ast.Name("setitem"), [container, key, item]) if _is_plain(container) and _is_plain(key):
            return [store(ast.Subscript(container, key, ast.Load()), item)]
        case ast.UnaryOp(ast.Not(), operand):
            return for_effect(operand)
        case ast.IfExp(test, then, otherwise):
            if code := for_effect(then):
                return [ast.If(test, code, for_effect(otherwise))]
            return [ast.If(ast.UnaryOp(ast.Not(), test), for_effect(otherwise) or [ast.Pass()], [])]
    return [ast.Expr(value)]


def _is_plain(value: ast.expr) -> bool:
    """Whether it may as well be evaluated later."""
    return not any(isinstance(part, ast.NamedExpr | ast.Call | ast.Subscript) for part in ast.walk(value))


def at(line: int, code: Code) -> Code:
    """Gives statements their AL line, which the nodes within inherit."""
    for statement in code:
        if not hasattr(statement, "lineno"):
            statement.lineno = statement.end_lineno = line
    return code
