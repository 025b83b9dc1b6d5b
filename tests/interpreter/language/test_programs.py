"""Each program says in comments what it prints, where it fails, or what the checker finds in it."""

import re
from pathlib import Path

import pytest

from interpreter.running import check_program, open_session, run_program
from interpreter.runtime.errors import RunError
from sqlengine.editing import SourceError

PROGRAMS = sorted(Path(__file__).with_name("programs").glob("*.al"))


def expected(source, word):
    lines = enumerate(source.splitlines(), 1)
    return [(number, text) for number, line in lines for text in re.findall(rf"// {word}: (.*?)(?= // |$)", line)]


def assert_alike(found, wanted):
    assert [line for line, _ in found] == [line for line, _ in wanted], found
    for (_, message), (_, fragment) in zip(found, wanted, strict=True):
        assert fragment in message


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)
def test_program(path, company):
    source, problems, failures = path.read_text(encoding="utf-8"), [], []
    with company.run("test", rehearse=True):
        session = open_session(company)
        try:
            run_program(source, session)
        except SourceError as error:
            problems = error.problems
        except RunError as error:
            failures = [(error.line, error.message)]
        assert check_program(source, company.catalog) == problems
    assert_alike([(each.line, each.message) for each in problems], expected(source, "error"))
    assert_alike(failures, expected(source, "fails"))
    assert session.host.lines == [text for _, text in expected(source, "prints")]
