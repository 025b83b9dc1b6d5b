"""The general ledger, dimensions and journals."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Literal

from sqlengine.errors import DataError
from sqlengine.filters.predicates import Between
from sqlengine.values.decimals import plain
from toolbox_desktop.designer.books import Books, FieldValue, by_field, spelled
from toolbox_desktop.designer.values import typed

Date = Annotated[str, "As 2026-12-31"]
OptionalDate = Annotated[str | None, "As 2026-12-31. Leave it out for the journal's default"]
DocumentNo = Annotated[str | None, "Leave it out to go on from the journal's last line or No. Series"]
MoreFields = Annotated[tuple[FieldValue, ...], "Any other fields to validate"]
AccountType = Literal["G/L Account", "Customer", "Vendor", "Bank Account"]


@dataclass(frozen=True)
class DimensionValue:
    dimension: str
    value: str


def get_gl_balance(books: Books, account_no: str, start_date: Date, end_date: Date) -> str:
    """Gives a G/L account's net change between two dates, both included, and its balance at the second."""
    account = books.get("G/L Account", account_no)
    period = account.table.field("Date Filter")
    start, end = typed(start_date, period.type, "start_date"), typed(end_date, period.type, "end_date")
    if not 0 < start <= end:
        raise DataError("Give both dates, with the start on or before the end.")
    account.put_filter(period, Between(start, end), 0)
    figures = [account.table.field(name) for name in ("Net Change", "Debit Amount", "Credit Amount", "Balance at Date")]
    for field in figures:
        account.calculate(field)
    told = "; ".join(f"{field.name}={spelled(account, field)}" for field in figures)
    return f"{spelled(account, 'No.')} {spelled(account, 'Name')}, {start_date} to {end_date}: {told}"


def get_dimension_set_id(books: Books, values: list[DimensionValue]) -> str:
    """Gives the Dimension Set ID for a combination of dimension values, creating the set if it is new."""
    codes, value_codes = [each.dimension for each in values], [each.value for each in values]
    entry = books.run_shipped("dimension-set", Dimensions=codes, Values=value_codes)
    return f"Dimension Set ID={spelled(entry, 'Dimension Set ID')}"


def create_general_journal_line(
    books: Books,
    account_no: str,
    amount: Annotated[Decimal, "Including VAT. A debit is positive and a credit negative"],
    description: str | None = None,
    posting_date: OptionalDate = None,
    document_no: DocumentNo = None,
    account_type: AccountType = "G/L Account",
    bal_account_type: AccountType | None = None,
    bal_account_no: Annotated[str | None, "Leave it out for the batch's own balancing account, if any"] = None,
    template: str = "GENERAL",
    batch: str = "DEFAULT",
    fields: MoreFields = (),
) -> str:
    """Adds a line to a general journal, makes it the current record, and gives the batch's balance. Nothing posts."""
    line = books.run_shipped("general-journal-line", Template=template, Batch=batch)
    values = {
        "Account Type": account_type,
        "Account No.": account_no,
        "Posting Date": posting_date,
        "Document No.": document_no,
        "Description": description,
        "Amount": amount,
        "Bal. Account Type": bal_account_type or (bal_account_no and "G/L Account") or None,
        "Bal. Account No.": bal_account_no,
    }
    told = books.make_current(books.update(line, values | by_field(fields)))
    lines = books.matching(line.table.id, {"Journal Template Name": template, "Journal Batch Name": batch})
    balance = sum(each.value(line.table.field("Balance (LCY)")) for each in lines.each())
    return f"Created {told}\nThe batch {f'is out of balance by {plain(Decimal(balance))}' if balance else 'balances'}."


def create_item_journal_line(
    books: Books,
    entry_type: Literal["Purchase", "Sale", "Positive Adjmt.", "Negative Adjmt."],
    item_no: str,
    quantity: Decimal,
    location_code: str | None = None,
    posting_date: OptionalDate = None,
    document_no: DocumentNo = None,
    template: str = "ITEM",
    batch: str = "DEFAULT",
    fields: MoreFields = (),
) -> str:
    """Adds a line to an item journal, and makes it the current record. Nothing posts."""
    line = books.run_shipped("item-journal-line", Template=template, Batch=batch)
    values = {
        "Entry Type": entry_type,
        "Item No.": item_no,
        "Posting Date": posting_date,
        "Document No.": document_no,
        "Location Code": location_code,
        "Quantity": quantity,
    }
    return f"Created {books.make_current(books.update(line, values | by_field(fields)))}"
