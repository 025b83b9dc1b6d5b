"""Random data, and random queries in the standard SQL that ToolBox SQL and DuckDB share.

DuckDB drops places where decimals of two scales meet, so each decimal is marked «so», and each product ⟨a×b⟩.
"""

from datetime import date, timedelta
from decimal import Decimal
from itertools import count

# By column: its kind, and for a decimal its whole digits and places.
SCHEMA = {
    "party": {"id": "code", "name": "text", "since": "date", "score": (4, 2), "active": "bool"},
    "entry": {
        "id": "int",
        "party": "code",
        "posted": "date",
        "qty": "int",
        "memo": "text",
        "amount": (5, 2),
        "price": (3, 5),
        "near": (13, 2),
        "wide": (15, 2),
        "fine": (2, 7),
    },
}
WIDEST = "DECIMAL(38, 14)"
EXACTLY = """CREATE MACRO exactly(a, b) AS
    CASE WHEN round(a, 7) <> a OR round(b, 7) <> b THEN error('too many places') ELSE round(a, 7) * round(b, 7) END"""
WORDS = ["", "a", "ab", "abc", "b", "ba", "cab", "zoo"]
PARTS = ["year", "quarter", "month", "day"]
CODES = ["P1", "P10", "P2", "P3", "Q", "R7", "X"]


def for_toolbox(query):
    return query.translate(str.maketrans({"«": "", "»": "", "⟨": "(", "×": "*", "⟩": ")"}))


def for_duckdb(query):
    return query.translate(str.maketrans({"«": "CAST(", "»": f" AS {WIDEST})", "⟨": "exactly(", "×": ",", "⟩": ")"}))


def rows_of(table, random):
    def value(kind):
        if isinstance(kind, tuple):
            limit = random.choice([10, 10 ** sum(kind) - 1, 10 ** sum(kind) - 1])
            return Decimal(random.randint(-limit, limit) * (random.random() > 0.1)).scaleb(-kind[1])
        return {
            "code": random.choice(CODES[:-1]),
            "text": random.choice(WORDS),
            "date": date(2023, 12, 31) + timedelta(random.choice([0, 1, 31, 60, random.randrange(800)])),
            "int": random.randint(-9, 30),
            "bool": random.random() < 0.5,
        }[kind]

    keys = CODES[1:] if table == "party" else range(1, 25)
    return [(key, *map(value, list(SCHEMA[table].values())[1:])) for key in keys]


def marked(kind, sql):
    return f"«{sql}»" if kind == "dec" else sql


class Generator:
    """A scope is a list of (sql, kind), where the kind is int, dec, text, code, date or bool."""

    def __init__(self, random):
        self.random = random
        self.numbers = count()
        self.ctes = {}

    def pick(self, *choices):
        choice = self.random.choice(choices)
        return choice() if callable(choice) else choice

    def chance(self, percent):
        return self.random.randrange(100) < percent

    def literal(self, kind):
        return self.pick(
            *{
                "int": ["0", "1", "2", "7", "(-3)", "100"],
                "dec": ["0.5", "1.25", "(-19.99)", "0.000001", "0.0", "1000.0", "12345678901234.5"],
                "text": [f"'{word}'" for word in WORDS],
                "code": [f"'{code}'" for code in CODES],
                "date": ["DATE '2024-01-31'", "DATE '2024-02-29'", "DATE '2025-01-01'"],
                "bool": ["TRUE", "FALSE"],
            }[kind]
        )

    def leaf(self, kind, scope):
        columns = [sql for sql, own in scope if own == kind]
        return marked(kind, self.pick(*columns) if columns and self.chance(85) else self.literal(kind))

    def value(self, kind, scope, depth=2):
        if not depth or self.chance(25):
            return self.leaf(kind, scope)

        def of(other=kind):
            if other == "number":
                return marked("dec", of(self.pick("int", "dec")))
            return self.value(other, scope, depth - 1)

        general = [
            lambda: f"CASE WHEN {of('bool')} THEN {of()} {self.pick('', lambda: f'ELSE {of()}')} END",
            lambda: f"COALESCE({of()}, {of()})",
            lambda: f"NULLIF({of()}, {of()})",
            lambda: self.scalar_subquery(kind, scope) if self.chance(40) else of(),
        ]
        if kind != "bool":
            general.append(lambda: f"{self.pick('GREATEST', 'LEAST')}({of()}, {of()})")
        return marked(kind, self.pick(*general, *getattr(self, f"{kind}_forms")(of, scope) * 2))

    def int_forms(self, of, scope):
        return [
            lambda: f"({of()} {self.pick('+', '-', '*')} {of()})",
            lambda: f"({of()} % {self.pick('2', '7', '(-3)')})",
            lambda: f"LENGTH({of('text')})",
            lambda: f"EXTRACT({self.pick(*PARTS, 'week', 'dow', 'isodow', 'doy')} FROM {of('date')})",
            lambda: f"({of('date')} - {of('date')})",
            lambda: f"DATEDIFF('{self.pick(*PARTS)}', {of('date')}, {of('date')})",
            lambda: f"SIGN({of('number')}) * 1000",
            lambda: f"STRPOS({of('text')}, 'b')",
        ]

    def dec_forms(self, of, scope):
        return [
            *[lambda: f"({of()} {self.pick('+', '-')} {of('number')})"] * 2,
            *[lambda: f"⟨{of()} × {of('number')}⟩"] * 2,
            lambda: f"({of()} % {self.pick('0.07', '2.5')})",
            lambda: f"{self.pick('ROUND', 'TRUNC')}({of()}, {self.pick(-2, 0, 1, 2, 4)})",
            lambda: f"{self.pick('ABS', 'FLOOR', 'CEIL', '- ')}({of()})",
        ]

    def text_forms(self, of, scope):
        return [
            lambda: f"({of()} || {of()})",
            lambda: f"CONCAT({of()}, {of()})",
            lambda: f"{self.pick('LEFT', 'RIGHT')}({of()}, {self.pick(0, 1, 2)})",
            lambda: f"SUBSTRING({of()} FROM {self.pick(1, 2)} FOR {self.pick(0, 1, 5)})",
            lambda: f"REPLACE({of()}, 'a', 'zz')",
        ]

    def code_forms(self, of, scope):
        return [lambda: self.leaf("code", scope)]

    def date_forms(self, of, scope):
        return [
            lambda: f"CAST({of()} {self.pick('+', '-')} INTERVAL {self.pick(1, 13)} {self.pick(*PARTS)} AS DATE)",
            lambda: f"CAST(DATE_TRUNC('{self.pick('year', 'quarter', 'month', 'week')}', {of()}) AS DATE)",
            lambda: f"LAST_DAY({of()})",
        ]

    def bool_forms(self, of, scope):
        kind, sign = self.pick("number", "number", "text", "code", "date"), self.pick("=", "<>", "<", "<=", ">", ">=")
        negation = self.pick("", "NOT ")
        return [
            *[lambda: f"({of(kind)} {sign} {of(kind)})"] * 4,
            lambda: f"({of()} {self.pick('AND', 'OR', 'OR')} {of()})",
            lambda: f"(NOT {of()})",
            lambda: f"({of(kind)} IS {negation}NULL)",
            lambda: f"({of(kind)} IS {negation}DISTINCT FROM {of(kind)})",
            lambda: f"({of(kind)} {negation}BETWEEN {of(kind)} AND {of(kind)})",
            lambda: f"({of(kind)} {negation}IN ({of(kind)}, {of(kind)}))",
            lambda: f"({of('text')} {negation}LIKE '{self.pick('a%', '%b', '_b%', '%')}')",
            lambda: self.subquery_test(scope, negation),
        ]

    def correlated(self, scope):
        alias, inner = self.table(self.pick("party", "entry"))
        kind = self.pick("code", "int", "date", "dec")
        link = f"{self.leaf(kind, inner)} {self.pick('=', '=', '<')} {self.leaf(kind, scope)}"
        return f"FROM {alias} WHERE {self.pick(link, link, lambda: self.value('bool', inner, 1))}", inner

    def scalar_subquery(self, kind, scope):
        rest, inner = self.correlated(scope)
        if self.chance(50):
            return f"(SELECT {self.aggregate(kind, inner, 0)} {rest})"
        return f"(SELECT {self.leaf(kind, inner)} {rest} ORDER BY {inner[0][0]} DESC LIMIT 1)"

    def subquery_test(self, scope, negation):
        (rest, inner), kind = self.correlated(scope), self.pick("int", "dec", "code", "text")
        test = self.pick(f"{negation}IN", "> ALL", "<= ANY", "= ANY", "<> ALL")
        rows = f"(SELECT NULLIF({self.leaf(kind, inner)}, {self.leaf(kind, [])}) {rest})"
        return self.pick(f"({negation}EXISTS {rows})", f"({self.leaf(kind, scope)} {test} {rows})")

    def aggregate(self, kind, scope, depth=2, over=""):
        names = {"int": ["SUM", "MIN", "COUNT"], "dec": ["SUM", "SUM", "SUM", "MIN", "MAX"], "bool": ["BOOL_OR"]}
        name = self.pick(*names.get(kind, ["MIN", "MAX"]))
        distinct = "DISTINCT " * (not over and self.chance(15))
        argument = "*" if name == "COUNT" and self.chance(60) else distinct + self.value(kind, scope, depth)
        only = f" FILTER (WHERE {self.value('bool', scope, min(depth, 1))})" if self.chance(15) else ""
        return f"{name}({argument}){only}{over}"

    def window(self, kind, scope):
        """Sorted by every column, so that rows that tie are alike."""
        partition = self.pick("", lambda: f"PARTITION BY {self.pick(*scope)[0]} ")
        order = ", ".join(self.sort_key(sql) for sql, _ in self.random.sample(scope, len(scope)))
        over = f" OVER ({partition}ORDER BY {order})"
        frame = self.pick("", " RANGE UNBOUNDED PRECEDING", " GROUPS BETWEEN 2 PRECEDING AND 1 FOLLOWING")
        return self.pick(
            lambda: self.aggregate(kind, scope, 1, f"{over[:-1]}{frame})"),
            lambda: self.aggregate(kind, scope, 1, f" OVER ({partition})"),
            lambda: f"FIRST_VALUE({self.leaf(kind, scope)}){over}",
            *[lambda: f"{self.pick('RANK', 'DENSE_RANK')}(){over}"] * (kind == "int"),
        )

    def sort_key(self, sql):
        return sql + self.pick("", " DESC") + self.pick("", "", " NULLS FIRST", " NULLS LAST")

    def table(self, name):
        alias = f"t{next(self.numbers)}"
        kinds = self.ctes.get(name) or {
            column: "dec" if isinstance(k, tuple) else k for column, k in SCHEMA[name].items()
        }
        return f"{name} {alias}", [(f"{alias}.{column}", kind) for column, kind in kinds.items()]

    def source(self, depth):
        if not depth or self.chance(70):
            return self.table(self.pick("party", "entry", "entry", *self.ctes))
        kinds, alias = self.kinds(), f"t{next(self.numbers)}"
        return f"({self.query(kinds, depth - 1)}) {alias}", [(f"{alias}.v{at}", kind) for at, kind in enumerate(kinds)]

    def joined(self, depth):
        sql, scope = self.source(depth)
        for _ in range(self.pick(0, 0, 1, 1, 2)):
            other, columns = self.source(depth)
            kind = self.pick(*(kind for _, kind in columns), "code")
            on = f"{self.leaf(kind, scope)} = {self.leaf(kind, columns)}"
            sql += f" {self.pick('', 'LEFT', 'LEFT', 'RIGHT', 'FULL')} JOIN {other} ON {on}"
            scope = scope + columns
        return sql, scope

    def kinds(self):
        return [
            self.pick("dec", "dec", "dec", "int", "text", "code", "date", "bool") for _ in range(self.pick(1, 2, 4))
        ]

    def select(self, kinds, depth):
        tables, scope = self.joined(depth)
        rest = f"FROM {tables}" + (f" WHERE {self.value('bool', scope)}" if self.chance(40) else "")
        if self.chance(40):
            keys = self.random.sample(scope, min(len(scope), self.pick(0, 1, 1, 2)))
            rest += self.group_by([sql for sql, _ in keys], scope)
            totals = [(self.aggregate(kind, scope, self.pick(0, 2)), kind) for kind in kinds]
            items = [self.grouped(kind, keys, totals) for kind in kinds[1:]]
            items.insert(0, totals[0][0])
        else:
            items = [self.window(kind, scope) if self.chance(20) else self.value(kind, scope, 3) for kind in kinds]
        named = ", ".join(f"{item} AS v{at}" for at, item in enumerate(items))
        return f"SELECT {'DISTINCT ' * self.chance(15)}{named} {rest}"

    def grouped(self, kind, keys, totals):
        sign = {"int": "+", "dec": "-", "text": "||"}.get(kind)
        first, second = (self.leaf(kind, keys + totals) for _ in range(2))
        return f"{first} {sign} {second}" if sign and self.chance(40) else first

    def group_by(self, keys, scope):
        having = f" HAVING {self.aggregate('dec', scope, 0)} > {self.leaf('dec', [])}" * self.chance(20)
        if keys and self.chance(25):  # over no rows DuckDB gives a grand total, and we do not
            return f" GROUP BY {self.pick('ROLLUP', 'CUBE')}({', '.join(keys)}) HAVING COUNT(*) > 0"
        return (f" GROUP BY {', '.join(keys)}" if keys else "") + having

    def query(self, kinds, depth):
        sql = self.select(kinds, depth)
        while self.chance(15):
            sql += f" {self.pick('UNION', 'UNION ALL', 'UNION ALL', 'EXCEPT', 'INTERSECT')} {self.select(kinds, 0)}"
        return (
            f"{sql} {self.order_by(kinds)} LIMIT {self.pick(1, 5)} OFFSET {self.pick(0, 2)}" if self.chance(15) else sql
        )

    def order_by(self, kinds):
        return "ORDER BY " + ", ".join(self.sort_key(self.pick(f"v{at}", str(at + 1))) for at in range(len(kinds)))

    def statement(self):
        """It is sorted by all its columns."""
        prefix = ""
        if self.chance(25):
            kinds = self.kinds()
            prefix = f"WITH shared AS ({self.query(kinds, 1)}) "
            self.ctes["shared"] = {f"v{at}": kind for at, kind in enumerate(kinds)}
        kinds = self.kinds()
        return f"{prefix}SELECT * FROM ({self.query(kinds, 1)}) result {self.order_by(kinds)}"
