"""Seeded tests on generated programs."""

import operator
import random
from contextlib import suppress
from pathlib import Path

import pytest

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
OPERATORS = ["+", "+", "-", "*", "div", "mod"]
SIGNS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "<>": operator.ne}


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


def apply(sign, a, b):
    quotient = abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1) if sign in ("div", "mod") else 0
    result = {"+": a + b, "-": a - b, "*": a * b, "div": quotient, "mod": a - b * quotient}[sign]
    if not -LIMIT <= result < LIMIT:
        raise OverflowError
    return result


def value(node, variables):
    if isinstance(node, tuple):
        return apply(node[1], value(node[0], variables), value(node[2], variables))
    return variables.get(node, node)


def written(node):
    return f"({written(node[0])} {node[1]} {written(node[2])})" if isinstance(node, tuple) else f"({node})"


def random_sum(chance, depth=2):
    if depth and chance.random() < 0.6:
        return random_sum(chance, depth - 1), chance.choice(OPERATORS), random_sum(chance, depth - 1)
    return chance.choice([*"AAABBBII", -3, -1, 1, 1, 2, 3, 7, chance.choice([0, 46341, 2**30, LIMIT - 1, 1 - LIMIT])])


def random_block(chance, depth):
    """The AL of some statements, and a function that does the same to `variables` and notes what AL prints."""
    pairs = [random_statement(chance, depth) for _ in range(chance.randint(1, 3))]
    return f"begin {'; '.join(text for text, _ in pairs)} end", lambda *state: [run(*state) for _, run in pairs]


def random_statement(chance, depth):
    name, node, sign = chance.choice("AB"), random_sum(chance), chance.choice(list(SIGNS))
    kind = chance.choice(["assign", "if", "while", "to", "downto"]) if depth else "assign"
    (body, run_body), (other, run_other) = (random_block(chance, depth - 1) if depth else (0, 0) for _ in range(2))
    test, first, step = f"({name} {sign} {written(node)})", chance.randint(-2, 3), -1 if kind == "downto" else 1

    def holds(variables):
        return SIGNS[sign](variables[name], value(node, variables))

    def run(variables, printed):
        if kind == "assign":
            variables[name] = value(node, variables)
            printed.append(str(variables[name]))
        elif kind == "if":
            (run_body if holds(variables) else run_other)(variables, printed)
        elif kind == "while":
            while holds(variables) & (variables["Rounds"] < 6):
                variables["Rounds"] += 1
                run_body(variables, printed)
        else:
            variables["I"], last = first, first + 2 * step
            while (last - variables["I"]) * step >= 0:
                variables["Rounds"] += 1
                run_body(variables, printed)
                if variables["Rounds"] > 20 or (last - variables["I"]) * step <= 0:
                    break
                variables["I"] += step

    loop = f"for I := {first} {kind} {first + 2 * step} do begin Rounds += 1; {body}; if Rounds > 20 then break end"
    return {
        "assign": f"{name} := {written(node)}; Message('%1', {name})",
        "if": f"if {test} then {body} else {other}",
        "while": f"while {test} and (Rounds < 6) do begin Rounds += 1; {body} end",
    }.get(kind, loop), run


def test_leaving_out_checks_never_changes_an_answer(company):
    for seed in range(250):
        (block, run), expected = random_block(random.Random(seed), 2), []
        with suppress(ArithmeticError):
            run(dict.fromkeys(("A", "B", "I", "Rounds"), 0), expected)
        with company.reading(), suppress(RunError):
            session = open_session(company)
            run_program(f"var A, B, I, Rounds: Integer; {block};", session)
        assert session.host.lines == expected, block
