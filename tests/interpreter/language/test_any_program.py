"""Seeded tests on generated programs."""

import random
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from interpreter import assist
from interpreter.checker.environment import environment_of
from interpreter.checker.objects import check_unit, program_unit
from interpreter.checking import check_files
from interpreter.codegen.routines import generate
from interpreter.running import open_session, run_program
from interpreter.runtime.errors import RunError
from interpreter.syntax.lexer import tokenize
from interpreter.syntax.parser import holds_objects, parse_program

SOURCES = sorted(Path(__file__).parent.rglob("*.al"))
LIMIT = 2**31


def mutants(text, count):
    """Tokens mostly change places with others of their kind, so that the text still parses."""
    chance, tokens = random.Random(text), tokenize(text)[:-1]
    for _ in range(count):
        changes = {}
        for kind, _, start, end in chance.sample(tokens, 3):
            alike = [word for other, word, *_ in tokens if other == kind or chance.random() < 0.002]
            changes[start, end] = chance.choice(alike)
        mutant = text
        for (start, end), word in sorted(changes.items(), reverse=True):
            mutant = f"{mutant[:start]}{word}{mutant[end:]}"
        yield mutant, chance.randrange(len(mutant))


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_no_mutant_crashes_the_checker_the_generator_or_the_editor_s_help(path, catalog):
    environment = environment_of(catalog)
    for mutant, offset in mutants(path.read_text(encoding="utf-8"), 15):
        lines = mutant.count("\n") + 1
        assert all(1 <= problem.line <= lines for problem in check_files({"Mutant.al": mutant}, catalog))
        assert assist.complete(mutant[:offset], offset, catalog).start <= offset
        assist.hover(mutant, offset, catalog)
        if not holds_objects(mutant) and not (program := parse_program(mutant)).problems:
            for body in check_unit(environment, program_unit(environment, program, {}))[0]:
                generate(environment, body)


def apply(operator, a, b):
    quotient = abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1) if operator in ("div", "mod") else 0
    result = {"+": a + b, "-": a - b, "*": a * b, "div": quotient, "mod": a - b * quotient}[operator]
    if not -LIMIT <= result < LIMIT:
        raise OverflowError
    return result


def value(node, variables):
    if isinstance(node, tuple):
        return apply(node[1], value(node[0], variables), value(node[2], variables))
    return variables.get(node, node)


def written(node):
    return f"({written(node[0])} {node[1]} {written(node[2])})" if isinstance(node, tuple) else f"({node})"


numbers = st.integers(-3, 9) | st.sampled_from([46341, 2**30, LIMIT - 1, 1 - LIMIT])
operators = st.sampled_from(["+", "-", "*", "div", "mod"])
sums = st.recursive(numbers | st.sampled_from("ABI"), lambda inner: st.tuples(inner, operators, inner), max_leaves=4)


@settings(max_examples=400)
@given(st.integers(-2, 2), st.lists(st.tuples(st.sampled_from("AB"), sums), min_size=1, max_size=3))
def test_leaving_out_checks_never_changes_an_answer(company, first, assignments):
    variables, expected = {"A": 0, "B": 0}, []
    with suppress(ArithmeticError):
        for variables["I"] in range(first, 3):
            for name, node in assignments:
                variables[name] = value(node, variables)
                expected.append(str(variables[name]))
    body = "".join(f"{name} := {written(node)}; Message('%1', {name});" for name, node in assignments)
    with company.reading(), suppress(RunError):
        session = open_session(company)
        run_program(f"var A, B, I: Integer; begin for I := {first} to 2 do begin {body} end; end;", session)
    assert session.host.lines == expected
