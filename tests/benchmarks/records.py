"""AL record work beside sqlite3 on the same file and indexes: `python -m tests.benchmarks.records [ENTRIES]`.

The time of AL includes compiling it. Its writes are rehearsed, which captures their change set; all are rolled back.
"""

import sqlite3
import sys
import tempfile
from contextlib import closing
from decimal import Decimal
from functools import partial
from pathlib import Path

from interpreter.running import open_session, run_program
from sqlengine.storage import functions
from sqlengine.storage.company import Company
from tests.benchmarks.computation import timed
from toolbox_desktop.workspace import companies
from toolbox_desktop.workspace.home import Home

VARIABLES = 'var Entry: Record "G/L Entry"; Customer: Record Customer; Total: Decimal; I: Integer;'
LOOP = "Entry.FindSet(); repeat Total += Entry.Amount until Entry.Next() = 0;"
WHOLE = "Entry.Init();"  # after this the compiler cannot narrow what is fetched
CALLS, ROUNDS_OF_CUSTOMERS = 100_000, 20


def loop(database):
    cursor = database.execute("SELECT * FROM t17")
    amount = [column[0] for column in cursor.description].index("f17")
    return sum(Decimal(row[amount]) for row in cursor)


def get(database):
    for number in range(1, CALLS + 1):
        database.execute("SELECT * FROM t17 WHERE f1 = ?", [number]).fetchone()


def calculate(database):
    for _ in range(ROUNDS_OF_CUSTOMERS):
        for (number,) in database.execute("SELECT f1 FROM t18").fetchall():
            database.execute("SELECT sum(f8) FROM t379 WHERE f9 = ?", [number]).fetchone()


def insert(database):
    row = list(database.execute("SELECT * FROM t17").fetchone())
    statement = f"INSERT INTO t17 VALUES ({', '.join('?' * len(row))})"
    for number in range(1, CALLS + 1):
        row[0], row[-6] = -number, number.to_bytes(16)  # the primary key and the SystemId
        database.execute(statement, row)


def modify(database):
    for number in range(1, CALLS + 1):
        database.execute("UPDATE t17 SET f7 = ? WHERE f1 = ?", ["Changed", number])


WORK = {
    "FindSet and Next": (LOOP, loop),
    "  with whole rows": (WHOLE + LOOP, loop),
    "Get": (f"{WHOLE} for I := 1 to {CALLS} do Entry.Get(I);", get),
    "CalcFields": (
        f"""for I := 1 to {ROUNDS_OF_CUSTOMERS} do
            if Customer.FindSet() then repeat Customer.CalcFields("Balance (LCY)") until Customer.Next() = 0;""",
        calculate,
    ),
    "Insert": (
        f'Entry.FindFirst(); for I := 1 to {CALLS} do begin Entry."Entry No." := -I; Entry.Insert(); end;',
        insert,
    ),
    "Modify": (
        f"""Entry.SetRange("Entry No.", 1, {CALLS}); Entry.FindSet();
        repeat Entry.Description := 'Changed'; Entry.Modify() until Entry.Next() = 0;""",
        modify,
    ),
}


def in_al(company, statements):
    with company.run("benchmark", rehearse=True):
        run_program(f"{VARIABLES} begin {statements} end;", open_session(company))


def in_sqlite(database, work):
    work(database)
    database.rollback()


def main(entries=300_000):
    with tempfile.TemporaryDirectory() as folder:
        home = Home(Path(folder))
        companies.create(home, "Large", demo=True, entries=max(int(entries), CALLS))
        path = companies.locate(home, "Large")
        with Company(path) as company, closing(sqlite3.connect(path)) as database:
            for name, function in functions.PURE.items():
                database.create_function(name, -1, function, deterministic=True)
            for name, (statements, plain) in WORK.items():
                sides = (partial(in_al, company, statements), partial(in_sqlite, database, plain))
                rounds = [[timed(side)[0] for side in sides] for _ in range(3)]
                ours, theirs = map(min, zip(*rounds, strict=True))
                print(f"{name:20}AL {ours * 1000:5.0f} ms   sqlite3 {theirs * 1000:5.0f} ms   {ours / theirs:.2f}x")


if __name__ == "__main__":
    main(*sys.argv[1:])
