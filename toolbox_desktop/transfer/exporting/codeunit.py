"""A program as a codeunit, whose OnRun is its main block."""

import re
from collections.abc import Iterator
from dataclasses import replace
from textwrap import indent

from interpreter.checker import typed
from interpreter.checker.environment import environment_of
from interpreter.checker.objects import check_unit, in_order, program_unit
from interpreter.library.catalog import is_toolbox_only
from interpreter.syntax.parser import parse_program
from interpreter.syntax.tree import Program
from interpreter.syntax.writing import quoted
from sqlengine.editing import Problem, SourceError
from sqlengine.schema.catalog import Catalog

_LONGEST_NAME = 30
_TERMINATOR = re.compile(r"\A\s*[;.]?")


def as_codeunit(source: str, id: int, name: str, catalog: Catalog, file: str) -> str:
    """Raises a SourceError with the program's errors, and with each call that Business Central would not compile."""
    program = parse_program(source, file)
    if errors := [each for each in program.problems or _problems(program, catalog) if each.severity == "error"]:
        raise SourceError([replace(error, file=file) for error in errors])
    start, end = program.main.start, program.main.end
    main = f"trigger OnRun()\n{source[start:end]};{_TERMINATOR.sub('', source[end:])}"
    members = "\n\n".join(filter(None, (source[:start].strip(), main.strip())))
    # Indenting would change a text that spans lines.
    body = members if "@'" in members else indent(members, "    ")
    return f"codeunit {id} {quoted(name.replace(chr(34), '')[:_LONGEST_NAME].strip() or 'Program')}\n{{\n{body}\n}}\n"


def _problems(program: Program, catalog: Catalog) -> list[Problem]:
    environment = environment_of(catalog)
    bodies, problems = check_unit(environment, program_unit(environment, program, {}))
    lines = program.source.text.split("\n")
    own = {_problem(lines, line, name) for body in bodies for line, name in _own_calls(body)}
    return in_order([*problems, *own])


def _own_calls(body: typed.Body) -> Iterator[tuple[int, str]]:
    """Each with the line of the innermost statement around it, which is the last that the walk meets."""
    statements = (node for node in body.walk() if isinstance(node, typed.Statement))
    lines = {call: each.line for each in statements for call in each.walk() if isinstance(call, typed.BuiltinCall)}
    return ((line, call.builtin.name) for call, line in lines.items() if is_toolbox_only(call.builtin))


def _problem(lines: list[str], first: int, name: str) -> Problem:
    found = ((number, line.lower().find(name.lower())) for number, line in enumerate(lines[first - 1 :], first))
    line, at = next((each for each in found if each[1] >= 0), (first, 0))
    return Problem(f"{name} exists only in ToolBox, not in Business Central.", line, at + 1, line, at + 1 + len(name))
