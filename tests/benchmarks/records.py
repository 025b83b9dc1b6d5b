"""Reading records in AL, beside sqlite3 on the same file and indexes. The time of AL includes compiling it."""

from decimal import Decimal
from functools import partial

from sqlengine.values.decimals import SCALE, plain
from tests.benchmarks.harness import COMPANIES, bare_sqlite, compared

TITLE = "Reading records in AL"
ENTRIES, GETS = 300_000, 100_000


def program(statements, procedures=""):
    return f"""var Entry: Record "G/L Entry"; Customer: Record Customer; Total: Decimal; I: Integer; {procedures}
        begin {statements} Message(Format(Total, 0, 9)); end;"""


def looping(body, count, procedures=""):
    loop = f'Entry.SetRange("Entry No.", 1, {count}); Entry.FindSet(); repeat {body} until Entry.Next() = 0;'
    return program(loop, procedures)


LOOPS = {
    "": ('Total += Entry."Debit Amount"', ""),
    ", in a global record": ("Add()", 'procedure Add() begin Total += Entry."Debit Amount" end;'),
    ", passing the record on": (
        "Add(Entry)",
        'procedure Add(var Given: Record "G/L Entry") begin Total += Given."Debit Amount" end;',
    ),
}


def amount(count):
    return plain(Decimal(count).scaleb(-SCALE))


def debit_column(database):
    return [column[0] for column in database.execute("SELECT * FROM t17 LIMIT 0").description].index("f53")


def loop(database, count):
    debit = debit_column(database)
    return amount(sum(Decimal(row[debit]) for row in database.execute("SELECT * FROM t17 WHERE f1 <= ?", [count])))


def get(database, count):
    debit, total = debit_column(database), 0
    for number in range(1, count + 1):
        total += Decimal(database.execute("SELECT * FROM t17 WHERE f1 = ?", [number]).fetchone()[debit])
    return amount(total)


def balances(database):
    total = 0
    for (number,) in database.execute("SELECT f1 FROM t18").fetchall():
        total += Decimal(database.execute("SELECT sum(f8) FROM t379 WHERE f9 = ?", [number]).fetchone()[0] or 0)
    return amount(total)


def in_company(name, jobs, database):
    def beside(work, source, baseline, theirs, most):
        return compared(f"{name}: {work}", partial(jobs.al, source), baseline, theirs, most)

    entries, customers = database.execute("SELECT (SELECT count(*) FROM t17), count(*) FROM t18").fetchone()
    count = min(entries, ENTRIES)
    for how, (body, procedures) in LOOPS.items():
        work, source = f"`FindSet` and `Next` over {count:,} entries{how}", looping(body, count, procedures)
        yield beside(work, source, "sqlite3, `SELECT *`", partial(loop, database, count), 0.5)
    count = min(entries, GETS)
    source = program(f'for I := 1 to {count} do begin Entry.Get(I); Total += Entry."Debit Amount"; end;')
    yield beside(f"{count:,} `Get`s", source, "sqlite3, a query a row", partial(get, database, count), 2)
    source = program("""Customer.FindSet();
        repeat Customer.CalcFields("Balance (LCY)"); Total += Customer."Balance (LCY)"; until Customer.Next() = 0;""")
    work = f"`CalcFields` for all {customers:,} customers"
    yield beside(work, source, "sqlite3, a query a row", partial(balances, database), 0.5)


def figures(bench):
    for name in COMPANIES:
        with bench.reading(name) as jobs, bare_sqlite(jobs.path) as database:
            yield from in_company(name, jobs, database)
