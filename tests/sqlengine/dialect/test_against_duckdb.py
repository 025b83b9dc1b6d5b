"""DuckDB judges the answers wherever the two dialects agree. TOOLBOX_SQL_SEEDS asks for a longer run."""

import os
from datetime import date
from random import Random

import duckdb
import pytest

from sqlengine.schema.model import Key
from sqlengine.values import dates
from tests.sqlengine.dialect import shop
from tests.sqlengine.dialect.generator import EXACTLY, SCHEMA, WIDEST, Generator, for_duckdb, for_toolbox, rows_of

SEEDS = int(os.environ.get("TOOLBOX_SQL_SEEDS", "4"))
QUERIES = 100  # for each seed
OURS = {"code": shop.CODE, "text": shop.TEXT, "date": shop.DATE, "int": shop.INTEGER, "bool": shop.BOOLEAN}
THEIRS = {"code": "VARCHAR", "text": "VARCHAR", "date": "DATE", "int": "BIGINT", "bool": "BOOLEAN"}
SUMS = Key("Sums", ("party", "posted"), ("amount", "near", "wide"))


def as_ours(rows):
    return [tuple(dates.from_date(value) if isinstance(value, date) else value for value in row) for row in rows]


@pytest.fixture
def engines(tmp_path, seed):
    rows = {name: rows_of(name, Random(seed)) for name in SCHEMA}
    tables, judge = [], duckdb.connect(config={"threads": 1})
    judge.execute("SET default_null_order = 'nulls_first_on_asc_last_on_desc'")
    judge.execute(EXACTLY)
    for number, (name, columns) in enumerate(SCHEMA.items(), 1):
        fields = [(column, OURS.get(kind, shop.DECIMAL)) for column, kind in columns.items()]
        tables.append(shop.table(number, name, fields, Key("PK", ("id",)), *[SUMS] * (name == "entry")))
        declared = (f"{column} {THEIRS.get(kind, WIDEST)}" for column, kind in columns.items())
        judge.execute(f"CREATE TABLE {name} ({', '.join(declared)})")
        for row in rows[name]:
            judge.execute(f"INSERT INTO {name} VALUES ({', '.join('?' * len(row))})", list(map(str, row)))
    ours = shop.Shop(tmp_path / "Random.company", tables, {name: as_ours(found) for name, found in rows.items()})
    with ours.company, judge:
        yield ours, judge


@pytest.mark.parametrize("seed", range(SEEDS))
def test_generated_queries_agree(engines, seed):
    ours, judge = engines
    judged = 0
    for number in range(QUERIES):
        query = Generator(Random(seed * QUERIES + number)).statement()
        try:
            expected = as_ours(judge.execute(for_duckdb(query)).fetchall())
        except duckdb.Error:  # mostly a product that its 38 digits cannot hold
            continue
        assert ours.rows(for_toolbox(query)) == expected, for_toolbox(query)
        judged += 1
    assert judged > QUERIES * 0.7
