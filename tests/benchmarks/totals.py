"""Totals from maintained sums, beside DuckDB on the same rows, held in memory with all cores at work."""

import csv
from contextlib import closing
from decimal import Decimal
from functools import partial

import duckdb

from tests.benchmarks.harness import COMPANIES, compared

TITLE = "Totals"
LAST_DAY = "2026-06-30"

TABLES = {  # DuckDB's name: its columns, and the query that gives its rows
    "entries": (
        "account TEXT, day DATE, amount DECIMAL(18, 5)",
        'SELECT "G/L Account No.", "Posting Date", Amount FROM "G/L Entry"',
    ),
    "details": (
        "customer TEXT, amount DECIMAL(18, 5)",
        'SELECT "Customer No.", "Amount (LCY)" FROM "Detailed Cust. Ledg. Entry"',
    ),
}


def listing(table, variables, prepare, calculate, total):
    """A program that prints the number and total of each record whose total is not zero."""
    return f"""var Master: Record {table}; {variables}
        begin
            {prepare}
            Master.FindSet();
            repeat
                {calculate}
                if {total} <> 0 then Message('%1 %2', Master."No.", Format({total}, 0, 9));
            until Master.Next() = 0;
        end;"""


POSTING = 'Master.SetRange("Account Type", Master."Account Type"::Posting);'
UNTIL = f"0D, {LAST_DAY.replace('-', '')}D"
WORK = {  # DuckDB's query, then ours in SQL, with a FlowField and with CalcSums
    "Trial balance": (
        f"SELECT account, sum(amount) s FROM entries WHERE day <= '{LAST_DAY}' GROUP BY 1 HAVING s <> 0 ORDER BY 1",
        f"""SELECT "G/L Account No.", SUM(Amount) FROM "G/L Entry" WHERE "Posting Date" <= '{LAST_DAY}'
            GROUP BY 1 HAVING SUM(Amount) <> 0 ORDER BY 1""",
        listing(
            '"G/L Account"',
            "",
            f'{POSTING} Master.SetRange("Date Filter", {UNTIL});',
            'Master.CalcFields("Net Change");',
            'Master."Net Change"',
        ),
        listing(
            '"G/L Account"',
            'Entry: Record "G/L Entry";',
            f'{POSTING} Entry.SetRange("Posting Date", {UNTIL});',
            'Entry.SetRange("G/L Account No.", Master."No."); Entry.CalcSums(Amount);',
            "Entry.Amount",
        ),
    ),
    "Balance per customer": (
        "SELECT customer, sum(amount) s FROM details GROUP BY 1 HAVING s <> 0 ORDER BY 1",
        """SELECT "Customer No.", SUM("Amount (LCY)") FROM "Detailed Cust. Ledg. Entry"
           GROUP BY 1 HAVING SUM("Amount (LCY)") <> 0 ORDER BY 1""",
        listing("Customer", "", "", 'Master.CalcFields("Balance (LCY)");', 'Master."Balance (LCY)"'),
        listing(
            "Customer",
            'Entry: Record "Detailed Cust. Ledg. Entry";',
            "",
            'Entry.SetRange("Customer No.", Master."No."); Entry.CalcSums("Amount (LCY)");',
            'Entry."Amount (LCY)"',
        ),
    ),
}


def load(duck, jobs, folder):
    """A closing date becomes its ordinary day, which no query here tells apart."""
    for table, (columns, query) in TABLES.items():
        path = folder / f"{jobs.path.stem} {table}.csv"
        if not path.exists():
            with path.open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows(
                    jobs.sql(query.replace('"Posting Date"', "FORMAT(\"Posting Date\", 'yyyy-MM-dd')"))
                )
        duck.execute(f"CREATE TABLE {table} ({columns})")
        duck.execute(f"INSERT INTO {table} SELECT * FROM read_csv(?, header = false, all_varchar = true)", [str(path)])


def printed(jobs, source):
    return [(number, Decimal(total)) for number, total in map(str.split, jobs.al(source).splitlines())]


def in_company(name, jobs, duck):
    for work, (theirs, query, flow_field, calc_sums) in WORK.items():
        ways = {
            "SQL": partial(jobs.sql, query),
            "FlowFields": partial(printed, jobs, flow_field),
            "`CalcSums`": partial(printed, jobs, calc_sums),
        }
        for way, ours in ways.items():
            yield compared(
                f"{name}: {work}, {way}", ours, "DuckDB", lambda sql=theirs: duck.execute(sql).fetchall(), 0.5
            )


def figures(bench):
    for name in COMPANIES:
        with bench.reading(name) as jobs, closing(duckdb.connect()) as duck:
            load(duck, jobs, bench.kept)
            yield from in_company(name, jobs, duck)
