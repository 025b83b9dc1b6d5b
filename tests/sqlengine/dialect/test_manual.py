"""The examples of docs/sql.md run on the demo company, through the command line and so through the table triggers."""

import re
from pathlib import Path

import pytest

from sqlengine.dialect.functions.library import FUNCTIONS

MANUAL = (Path(__file__).parents[3] / "docs" / "sql.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("example", re.findall(r"```sql\n(.*?)```", MANUAL, re.DOTALL), ids=lambda text: text[:20])
def test_an_example_gives_or_changes_rows(toolbox, tmp_path, example):
    (sheet := tmp_path / "prices.csv").write_text("No.,New Price\n1000,199.5\n")
    status, output, errors = toolbox("sql", example, "--sheet", sheet, "--format", "csv")
    assert status == 0, errors
    assert len(output.splitlines()) > 1 or "1 row updated in Item" in output + errors


def test_every_function_is_listed():
    assert [name for name in FUNCTIONS if f"`{name}`" not in MANUAL] == []


@pytest.mark.parametrize(("ending", "search_name"), [("", "LARKSPUR"), ("WITHOUT TRIGGERS", "")])
def test_a_write_validates_its_fields_unless_told_not_to(toolbox, ending, search_name):
    insert = f"INSERT INTO Customer (\"No.\", Name) VALUES ('x', 'Larkspur') {ending}"
    select = 'SELECT "No.", "Search Name" FROM Customer WHERE Name = \'Larkspur\''
    assert f"X,{search_name}" in toolbox("sql", f"{insert}; {select}", "--format", "csv")[1].splitlines()


def test_a_triggers_error_names_the_statement_and_the_row(toolbox):
    status, _, errors = toolbox("sql", "SELECT 1;\nDELETE FROM Customer WHERE \"No.\" = 'c20000'")
    assert status == 1
    assert "2:1: error: Customer C20000: You cannot delete" in errors
