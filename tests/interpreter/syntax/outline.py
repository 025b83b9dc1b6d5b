"""Trees as short text, for comparing."""

from interpreter.syntax import tree
from interpreter.syntax.parser import parse_program
from interpreter.syntax.source import Span


def show(node) -> str:
    match node:
        case tree.Name():
            return node.text
        case tree.Literal():
            return repr(node.value)
        case tree.Binary():
            return f"({show(node.left)} {node.operator} {show(node.right)})"
        case list():
            return f"[{', '.join(map(show, node))}]"
        case Span():
            return f"{type(node).__name__}({', '.join(show(getattr(node, part)) for part in node.__match_args__[2:])})"
    return str(node)


def program(text: str) -> tree.Program:
    parsed = parse_program(text)
    assert parsed.problems == []
    return parsed


def statements(text: str) -> list[tree.Statement]:
    return program(f"begin {text} end;").main.statements


def expression(text: str) -> tree.Expression:
    return statements(f"X := {text}")[0].value
