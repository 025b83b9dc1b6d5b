from decimal import Decimal, localcontext

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sqlengine.errors import DataError
from sqlengine.filters.predicates import Between, Compare
from sqlengine.storage.view import View
from sqlengine.values.decimals import EXACT, pack, sort_key, unpack
from tests.sqlengine.storage.ledger import ACCOUNT, ENTRY, add, post, rows

AMOUNT = ENTRY.field("Amount")
EDGES = ["999999999999999.99", "-999999999999999.99", "92233720368547.75807", "0.000000000000000001", "0.1", "0"]
amounts = st.one_of(
    st.decimals(-1000, 1000, places=2), st.sampled_from(EDGES).map(Decimal), st.decimals(-1, 1, places=18)
)
reusing = settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])


@given(amounts, amounts)
def test_a_value_has_one_packed_form_that_sorts_by_value(left, right):
    assert unpack(pack(left)) == left
    assert pack(left) == pack(EXACT.multiply(left, Decimal("1.00")))
    assert (sort_key(pack(left)) < sort_key(pack(right))) == (left < right)


@reusing
@given(st.lists(st.tuples(st.sampled_from("AB"), amounts, st.sampled_from([2, 4, 6])), max_size=12))
def test_sums_flowfields_and_order_are_exact(company, entries):
    with company.run("test", rehearse=True), localcontext(EXACT):
        a, _, total = (add(company, "Account", *values) for values in (("A",), ("B",), ("T", "A..B")))
        for entry in entries:
            post(company, *entry)
        accounts, ledger = rows(company, "Account"), rows(company, "Entry")
        on_a = [amount for account, amount, _ in entries if account == "A"]
        late = sum(amount for _, amount, day in entries if day >= 4)

        assert unpack(accounts.calculate(ACCOUNT.field("Balance"), a)) == sum(on_a)
        assert unpack(accounts.calculate(ACCOUNT.field("Owed"), a)) == -sum(on_a)
        assert unpack(accounts.calculate(ACCOUNT.field("Largest"), a)) == max(on_a, default=0)
        assert unpack(accounts.calculate(ACCOUNT.field("Balance"), total, ((3, Between(4, None)),))) == late
        assert accounts.select(View(((1, Compare("=", "T")), (3, Between(4, None)))), columns=(4,)) == [(pack(late),)]
        assert unpack(ledger.sums(View(((5, Compare("=", "")),)), [AMOUNT])[0]) == sum(e[1] for e in entries)
        assert [unpack(row[3]) for row in ledger.select(View(order=((4, False),)))] == sorted(e[1] for e in entries)
        assert ledger.count(View(((4, Compare(">", pack(Decimal("1E-18")))),))) == sum(
            amount > Decimal("1E-18") for _, amount, _ in entries
        )


def test_a_sum_past_64_bits_is_exact(company):
    with company.run("test"):
        for _ in range(3):
            post(company, "A", "90000000000000.01")
        assert unpack(rows(company, "Entry").sums(View(), [AMOUNT])[0]) == Decimal("270000000000000.03")


def test_a_field_refuses_a_value_past_its_range(company):
    with pytest.raises(DataError, match="outside of the permitted range of Amount"), company.run("test"):
        post(company, "A", "1000000000000000")


@reusing
@given(
    st.lists(
        st.tuples(
            st.sampled_from("AB"),
            st.sampled_from(["1", "0.1234567", "-2"]),
            st.sampled_from([2, 4]),
            st.sampled_from(["a", "B", "é", ""]),
        ),
        max_size=10,
    ),
    st.lists(st.tuples(st.sampled_from([2, 3, 4, 5]), st.booleans()), max_size=3),
    st.booleans(),
)
def test_seeking_row_by_row_follows_the_order_of_one_select(company, entries, order, reverse):
    with company.run("test", rehearse=True):
        for entry in entries:
            post(company, *entry)
        ledger, view = rows(company, "Entry"), View(order=tuple(order), reverse=reverse)
        everything = ledger.select(view)
        for position, row in enumerate(everything):
            assert ledger.select(view, 2, after=row) == everything[position + 1 : position + 3]
