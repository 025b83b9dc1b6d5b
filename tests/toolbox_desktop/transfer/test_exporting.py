"""Each export is applied to a copy of the company from before the change, which must then equal the company."""

import json
import shutil
from xml.etree import ElementTree
from zipfile import ZipFile

import openpyxl
import pytest

from sqlengine.storage.company import Company
from tests.support.apps import SAMPLES, needs_samples, source_folder

TABLES = """
enum 50200 "Kind's" { value(0; " ") { } value(3; "A & <B>") { Caption = 'Twin'; } value(4; C) { Caption = 'Twin'; } }
table 50200 "It's <a> {thing}"
{
    fields
    {
        field(1; "No."; Code[20]) { }
        field(2; "Text }; & //"; Text[250]) { }
        field(3; "Line Discount"; Decimal) { }
        field(4; "Line Discount %"; Decimal) { InitValue = 5; }
        field(5; Kind; Enum "Kind's") { }
        field(6; Size; Option) { OptionMembers = Small,,"10"; }
        field(7; Day; Date) { }
        field(8; Clock; Time) { }
        field(9; Moment; DateTime) { }
        field(10; Span; Duration) { }
        field(11; Term; DateFormula) { }
        field(12; Id; Guid) { }
        field(13; Big; BigInteger) { }
        field(14; "Count"; Integer) { }
        field(15; Flag; Boolean) { InitValue = true; }
        field(16; Notes; Blob) { }
        field(17; Link; RecordId) { }
    }
}
"""
HEAD = """var T: Record "It's <a> {thing}"; C: Record Customer; Out: OutStream; Feed: Text[3]; begin """
SEED = """
    T.Init(); T."No." := 'A'; T."Text }; & //" := 'first'; T."Line Discount" := 1; T.Day := 20260101D; T.Insert();
    T."No." := 'B'; T."Text }; & //" := 'second'; T."Line Discount" := 2; T.Insert();
"""
EVERY_TYPE = """
    Feed[1] := 13; Feed[2] := 10; Feed[3] := 1; C.FindFirst();
    T.Get('A'); T."Line Discount" := 999999999999999.99; T."Line Discount %" := -0.000000000000000001; T.Day := 0D;
    T.Kind := T.Kind::C; T.Size := 2; T.Modify();
    T.Get('B'); T."Text }; & //" := ' =1+1'');\\0065 <&> _x0041_ ß😀' + Feed + ' '; T.Modify();
    Clear(T); T."No." := '=C''1'; T.Kind := T.Kind::"A & <B>"; T."Line Discount %" := 0; T.Flag := false;
    T."Line Discount" := -3000000000.0; T.Day := 17540102D; T.Clock := 000001.5T; T.Span := 90061001;
    T.Moment := CreateDateTime(20260203D, 040506.007T); Evaluate(T.Term, '<-CM+1D>'); T.Id := CreateGuid();
    T.Big := -9223372036854775807L; T."Count" := -2147483647; T.Link := C.RecordId; T.Insert();
    C.Validate(Name, '@SUM(1)'); C.Modify(true);
"""
ONLY_IN_AL = {
    "a deletion": "T.Get('A'); T.Delete();",
    "a new key (a rename)": "T.Get('A'); T.Rename('Z'); T.Day := 0D; T.Modify();",
    "a closing date in Day": "T.Get('A'); T.Day := ClosingDate(20261231D); T.Modify();",
    "only spaces, or over 32,767 characters, in Text }; & //": "T.Get('A'); T.\"Text }; & //\" := ' '; T.Modify();",
    "the Blob field Notes": "T.Get('A'); T.Notes.CreateOutStream(Out); Out.WriteText('x'); T.Modify();",
}


class Bench:
    def __init__(self, toolbox, program, home, folder):
        self.toolbox, self._program, self._home, self.folder = toolbox, program, home, folder

    def do(self, *arguments):
        ended = self.toolbox(*arguments)
        assert ended.status == 0, ended.err
        return ended

    def run(self, statements, *options):
        return self.do("run", self._program(f"{HEAD}{statements} end;"), *options)

    def change(self, statements):
        """Gives its number, and keeps the company as it was in Before."""
        shutil.copy(self._home.companies / "Demo.company", self._home.companies / "Before.company")
        return int(self.run(statements).err.split()[2])

    def rows(self, name):
        with Company(self._home.companies / f"{name}.company", read_only=True) as company, company.reading():
            changed = {each.table for entry in company.history.entries() for each in entry.tallies}
            tables = map(company.catalog.table, changed)
            return {t.name: {row[:-6] for row in company.database.query(f"SELECT * FROM t{t.id}")} for t in tables}

    def apply_extension(self, entry):
        self.do("changes", "export", entry, self.folder / "fix")
        self.do("app", "install", self.folder / "fix", "--company", "Before")
        report = self._program(f'begin Report.Run(Report::"ToolBox Fix {entry}"); end;')
        return self.toolbox("run", report, "--company", "Before")

    def apply_workbook(self, entry, *options):
        told = self.do("changes", "export", entry, self.folder / "fix.xlsx", *options).err
        self.do("import", self.folder / "fix.xlsx", "--company", "Before")
        return told


@pytest.fixture
def bench(toolbox, program, home, tmp_path):
    bench = Bench(toolbox, program, home, tmp_path)
    bench.do("app", "install", source_folder(tmp_path / "Things", TABLES, publisher="Acme", version="2.0.0.0"))
    bench.run(SEED)
    return bench


def test_a_workbook_reproduces_every_type(bench):
    bench.apply_workbook(bench.change(EVERY_TYPE))
    assert bench.rows("Before") == bench.rows("Demo")
    cells = [cell for sheet in openpyxl.load_workbook(bench.folder / "fix.xlsx") for row in sheet for cell in row]
    assert {cell.data_type for cell in cells if cell.value} == {"s"}


@pytest.mark.parametrize("statements", [EVERY_TYPE, *ONLY_IN_AL.values()], ids=["every type", *ONLY_IN_AL])
def test_an_extension_reproduces_the_change(bench, statements):
    ended = bench.apply_extension(bench.change(statements))
    assert (ended.status, ended.out) == (0, "The fix has been applied.\n"), ended.err
    assert bench.rows("Before") == bench.rows("Demo")


def test_an_extension_checks_every_type_before_it_deletes(bench):
    bench.run(EVERY_TYPE + ONLY_IN_AL["the Blob field Notes"])
    assert bench.apply_extension(bench.change("T.DeleteAll();")).status == 0
    assert bench.rows("Before")["It's <a> {thing}"] == set()


def test_a_rename_goes_out_as_one_so_that_business_central_follows_it(bench):
    entry = bench.change("C.Get('C91020'); C.Rename('NEW');")
    assert bench.apply_extension(entry).status == 0
    assert bench.rows("Before") == bench.rows("Demo")
    assert len(bench.rows("Demo")) > 4
    assert "Target.Rename('NEW')" in (bench.folder / "fix" / f"Fix{entry}.Report.al").read_text()


@pytest.mark.parametrize(
    ("change", "meanwhile"),
    [
        (
            "T.Get('B'); T.\"Text }; & //\" := 'new'; T.Modify();",
            "T.Get('B'); T.\"Text }; & //\" := 'SECOND'; T.Modify();",
        ),
        ("T.Get('B'); T.Big := 1; T.Modify();", "T.Get('B'); T.Delete();"),
        ("T.Get('B'); T.Delete();", "T.Get('B'); T.Big := 1; T.Modify();"),
        ("T.\"No.\" := 'N'; T.Insert();", "T.\"No.\" := 'N'; T.Insert();"),
    ],
    ids=["modified", "gone", "no longer blank", "taken"],
)
def test_an_extension_stops_at_a_row_that_has_changed(bench, change, meanwhile):
    entry = bench.change(f"T.Get('A'); T.Big := 9; T.Modify(); {change}")
    bench.run(meanwhile, "--company", "Before")
    before = bench.rows("Before")
    assert bench.apply_extension(entry).status == 1
    assert bench.rows("Before") == before


@pytest.mark.parametrize("reason", ONLY_IN_AL)
def test_a_workbook_says_what_it_cannot_carry(bench, reason):
    entry = bench.change(ONLY_IN_AL[reason] + "T.Get('B'); T.Big := 1; T.Modify();")
    ended = bench.toolbox("changes", "export", entry, bench.folder / "fix.xlsx")
    assert (ended.status, f"1 row of It's <a> {{thing}}: {reason}\nAdd --partial" in ended.err) == (1, True), ended.err
    assert not (bench.folder / "fix.xlsx").exists()
    assert f"Left out 1 row of It's <a> {{thing}}: {reason}" in bench.apply_workbook(entry, "--partial")
    assert {row[0]: row[12] for row in bench.rows("Before")["It's <a> {thing}"]} == {"A": 0, "B": 1}


def test_a_workbook_holds_no_later_change(bench):
    entry = bench.change("T.Get('A'); T.Big := 1; T.Modify(); T.Get('B'); T.\"Line Discount\" := 7; T.Modify();")
    expected = bench.rows("Demo")
    bench.run("T.Get('A'); T.\"Line Discount\" := 8; T.Modify(); T.Get('B'); T.Big := 9; T.Modify();")
    bench.run("T.DeleteAll();")
    bench.apply_workbook(entry)
    assert bench.rows("Before") == expected


def test_an_extension_names_the_apps_that_it_needs_and_replaces_no_project(bench):
    entry = bench.change(EVERY_TYPE)
    bench.do("changes", "export", entry, bench.folder / "fix.zip")
    manifest = json.loads(ZipFile(bench.folder / "fix.zip").read("app.json"))
    assert manifest["dependencies"] == [{"id": "things", "name": "Things", "publisher": "Acme", "version": "2.0.0.0"}]
    assert "new or empty folder" in bench.toolbox("changes", "export", entry, bench.folder / "Things").err
    assert "for a workbook" in bench.toolbox("changes", "export", entry, bench.folder / "fix.csv").err
    assert "has no change set 99" in bench.toolbox("changes", "export", 99, bench.folder / "fix.al").err


def _bindings(path):
    """Those of the first sheet, and the start of the schema in the XML map."""
    with ZipFile(path) as archive:
        parts = ("tables/table1.xml", "tables/tableSingleCells1.xml", "xmlMaps.xml")
        table, cells, map = (ElementTree.fromstring(archive.read(f"xl/{part}")) for part in parts)
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    return {
        "columns": {(each.get("xpath"), each.get("xmlDataType")) for each in table.iterfind(".//{*}xmlColumnPr")},
        "table": (table.get("ref")[:2], table.get("tableType")),
        "cells": [(cell.get("r"), cell.find(".//{*}xmlPr").attrib) for cell in cells],
        "schema": [each.get("name") for each in map.iterfind(".//{*}element")][:6],
        "map": map.find("{*}Map").attrib,
        "links": {
            link.get("Type") for link in links if not link.get("Type").endswith(("theme", "classificationlabels"))
        },
    }


@needs_samples
def test_a_workbook_is_bound_as_business_centrals_own(bench, query):
    query("""UPDATE "Payment Terms" SET Description = 'x', "Discount %" = 9""", "--yes")
    entry = bench.do("changes", "--format", "csv").out.splitlines()[1].split(",")[0]
    bench.do("changes", "export", entry, bench.folder / "fix.xlsx")
    ours, theirs = _bindings(bench.folder / "fix.xlsx"), _bindings(SAMPLES / "config-packages" / "EVALUATION.xlsx")
    assert len(ours["columns"] & theirs["columns"]) == len(ours.pop("columns")) >= 3
    assert ours.items() <= theirs.items()


def test_a_program_runs_the_same_as_a_codeunit(toolbox, program, tmp_path):
    source = """// Greets.
var Total: Integer;
procedure Twice(N: Integer): Integer begin exit(2 * N); end;
begin Total := Twice(21); Message('%1', Total); end. // done"""
    (folder := tmp_path / "app").mkdir()
    assert toolbox("export", program(source), folder / "Greeter.Codeunit.al", "--id", 50123).status == 0
    assert toolbox("app", "install", folder).status == 0
    assert toolbox("run", program("begin Codeunit.Run(Codeunit::Greeter); Codeunit.Run(50123) end;")).out == "42\n42\n"


def test_what_only_toolbox_has_is_an_error(toolbox, program, tmp_path):
    source = "var C: Record Customer;\nbegin\n  if true then\n    dump(C);\n  Message('%1',\n ExcelRowCount());\nend;"
    ended = toolbox("export", program(source), tmp_path / "Out.al")
    assert "job.al:4:5: error: Dump exists only in ToolBox" in ended.err
    assert "job.al:6:2: error: ExcelRowCount exists only in ToolBox" in ended.err
    assert (ended.status, (tmp_path / "Out.al").exists()) == (1, False)
