"""Records against oracles that share no code with them."""

import operator
import random
from datetime import date
from decimal import Decimal
from fnmatch import fnmatchcase

import pytest

from interpreter.runtime.records import writing
from interpreter.runtime.records.record import Record
from sqlengine.storage.reading import TableReader

OPERATORS = {
    "": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
DAYS = [(date(1901, 5, 6), False), (date(2026, 1, 31), False), (date(2026, 1, 31), True), (date(2026, 2, 1), False)]
TEXTS = ["", "a", "A", "ab", "Ab", "b", "Ba", "a b", "a&b", "a'b", "a.", "(a)", "a|b", "a..b", "[a]", "a_", "%1"]


def quoted(text):
    return "'" + text.replace("'", "''") + "'"


def alphabetical(text):
    return [(letter.isalnum(), letter.lower()) for letter in text], text.swapcase()


# For each field: its values, how a filter spells one, and what orders them.
FIELDS = {
    "Rank": ([-3, 0, 1, 2, 70], str, int),
    "Amount (LCY)": (
        [Decimal(each) for each in ("-1.5", "0", "1E-12", "0.5", "1000", "999999999999999.99")],
        "{:f}".format,
        Decimal,
    ),
    "Day": (
        [day.toordinal() * 2 + closing for day, closing in DAYS],
        lambda v: "C" * (v % 2) + f"{date.fromordinal(v // 2):%m/%d/%Y}",
        int,
    ),
    "Colour": ([0, 2, 5, 7], {0: "' '", 2: "'ruby (dark)'", 5: "5", 7: "Blue"}.get, int),
    "Done": ([False, True], ["no", "TRUE"].__getitem__, int),
    "Tag": ([text.upper() for text in TEXTS], lambda text: quoted(text.lower()), str),
    "Words": (TEXTS, quoted, alphabetical),
}


def random_filter(dice, name, depth=0):
    """Its text, and the same as a Python function."""
    values, spell, key = FIELDS[name]
    roll, one, other = dice.random(), dice.choice(values), dice.choice(values)
    if roll < 0.35 and depth < 3:
        sign, join = dice.choice([("|", any), (" & ", all)])
        parts = [random_filter(dice, name, depth + 1) for _ in range(dice.randint(2, 3))]
        return f"({sign.join(text for text, _ in parts)})", lambda value: join(test(value) for _, test in parts)
    if roll < 0.55:
        low, high = dice.choice([(one, other), (one, None), (None, other)])
        text = "..".join("" if end is None else spell(end) for end in (low, high))
        return text, lambda value: (low is None or key(low) <= key(value)) and (high is None or key(value) <= key(high))
    if roll < 0.75 and name in ("Tag", "Words"):
        pattern, negated, any_case = (
            dice.choice(["*", "a*", "*b", "?", "A?", "*a*b*", "a?b", "Ab"]),
            *dice.choices([0, 1], k=2),
        )
        fold = str.upper if any_case or name == "Tag" else str
        return (
            "<>" * negated + "@" * any_case + pattern,
            lambda value: fnmatchcase(fold(value), fold(pattern)) != negated,
        )
    sign = dice.choice(list(OPERATORS))
    return sign + spell(one), lambda value: OPERATORS[sign](key(value), key(one))


def ids(record):
    return [each.row[0] for each in record.each()]


@pytest.mark.parametrize("seed", range(4))
def test_filters_agree_on_stored_and_temporary_records_and_read_back(session, seed):
    dice, table = random.Random(seed), session.catalog.table("Sample")
    stored, temporary = Record(session, table), Record(session, table, temporary=True)
    writing.delete_all(stored)
    rows = [{"Id": id, **{name: dice.choice(values) for name, (values, *_) in FIELDS.items()}} for id in range(60)]
    for row in rows:
        for record in (stored, temporary):
            for name, value in row.items():
                record.set_value(table.field(name), value)
            assert writing.insert(record) is None
    for _ in range(150):
        filters = {name: random_filter(dice, name) for name in dice.sample(list(FIELDS), dice.randint(1, 2))}
        order = dice.choice(list(FIELDS))
        passing = [row for row in rows if all(test(row[name]) for name, (_, test) in filters.items())]
        expected = [row["Id"] for row in sorted(passing, key=lambda row: FIELDS[order][2](row[order]))]
        for record in (stored, temporary):
            record.reset()
            record.sort_by([table.field(order)])
            for name, (text, _) in filters.items():
                record.set_filter(table.field(name), text)
            assert ids(record) == expected, record.get_filters()
            for field in map(table.field, filters):
                record.set_filter(field, record.get_filter(field))
            assert ids(record) == expected, record.get_filters()


@pytest.mark.parametrize("seed", range(30))
def test_next_always_gives_what_a_fresh_seek_would(session, seed):
    dice, table = random.Random(seed), session.catalog.table("Sample")
    fields = [table.field(name) for name in ("Id", "Rank", "Done")]
    loop = Record(session, table, temporary=seed % 3 == 0)
    other, model, sign = loop.sibling(), {}, dice.choice([1, -1])
    writing.delete_all(other)

    def write(record, id):
        values = (id, dice.choice([model.get(id, (0, 0))[1], dice.randrange(12)]), dice.random() < 0.2)
        for field, value in zip(fields, values, strict=True):
            record.set_value(field, value)
        assert (writing.modify if id in model else writing.insert)(record) is None
        model[id] = values

    def current():
        return tuple(map(loop.value, fields))

    for id in range(0, 200, 2):
        write(other, id)
    loop.sort_by([fields[1]])
    loop.set_ascending(fields[1], sign == 1)
    loop.set_range(fields[2], False)
    assert loop.find("-", 32)
    for _ in range(150):
        roll, id = dice.random(), dice.randrange(200)
        if roll < 0.3:
            write(dice.choice([loop, other]), current()[0])
        elif roll < 0.45:
            write(other, id)
        elif roll < 0.55 and other.get([id]):
            assert writing.delete(other) is None
            del model[id]
        step, here = dice.choice([1] * 9 + [-1]), current()

        def place(row, step=step):
            return row[1] * sign * step, row[0] * step

        expected = min(
            (row for row in model.values() if not row[2] and place(row) > place(here)), key=place, default=None
        )
        assert (loop.next() if step == 1 else loop.step(step)) == (step if expected else 0)
        assert current() == (expected or here)


@pytest.mark.parametrize(
    "body",
    [
        "Sample.Done := true; Sample.Modify()",
        "Other := Sample; Other.Delete()",
        "Sample.SetRange(Day)",
        "Other := Sample; Other.Rank += 9; Other.Done := true; Other.Modify()",
    ],
)
def test_a_loop_that_writes_each_row_fetches_only_a_few_batches(run, monkeypatch, body):
    run("for I := 5 to 3000 do begin Sample.Id := I; Sample.Rank := -I; Sample.Insert(); end;")
    selects, select = [], TableReader.select
    monkeypatch.setattr(TableReader, "select", lambda *args, **named: selects.append(1) or select(*args, **named))
    view = "Sample.SetCurrentKey(Rank); Sample.SetRange(Done, false);"
    loop = f"{view} Sample.FindSet(); repeat I += 1; {body} until Sample.Next() = 0; Say(I);"
    assert run(loop) == ["3000"]
    assert len(selects) < 10
