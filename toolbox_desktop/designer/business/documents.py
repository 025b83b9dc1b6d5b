"""Sales and purchase documents. The header stays the current record while its lines are worked on."""

from decimal import Decimal
from typing import Annotated, Literal

from interpreter.runtime.records.record import Record
from sqlengine.errors import DataError
from toolbox_desktop.designer.books import Books, by_field, described, identified, spelled
from toolbox_desktop.designer.business.finance import MoreFields
from toolbox_desktop.designer.business.records import Fields

DocumentType = Literal["Order", "Quote", "Invoice", "Credit Memo", "Blanket Order", "Return Order"]

_LINE_TABLES = {"Sales Header": "Sales Line", "Purchase Header": "Purchase Line"}
_LINE_SPACING = 10_000


def create_sales_header(
    books: Books, customer_no: str, document_type: DocumentType = "Order", fields: MoreFields = ()
) -> str:
    """Creates a sales document for a customer, numbered from its No. Series, and makes it the current record."""
    values = {"Document Type": document_type, "Sell-to Customer No.": _required(customer_no, "customer_no")}
    return f"Created {books.make_current(books.insert('Sales Header', values | by_field(fields)))}"


def create_purchase_header(
    books: Books, vendor_no: str, document_type: DocumentType = "Order", fields: MoreFields = ()
) -> str:
    """Creates a purchase document for a vendor, numbered from its No. Series, and makes it the current record."""
    values = {"Document Type": document_type, "Buy-from Vendor No.": _required(vendor_no, "vendor_no")}
    return f"Created {books.make_current(books.insert('Purchase Header', values | by_field(fields)))}"


def add_document_line(
    books: Books,
    no: Annotated[str, "Of the item or G/L account"],
    quantity: Decimal,
    type: Literal["Item", "G/L Account"] = "Item",
    fields: MoreFields = (),
) -> str:
    """Adds a line to the current sales or purchase document. Description, price and VAT come from the card."""
    header, lines = _document(books)
    number = lines.value(lines.table.field("Line No.")) + _LINE_SPACING if lines.find("+") else _LINE_SPACING
    values = {"Line No.": number, "Type": type, "No.": _required(no, "no"), "Quantity": quantity}
    line = books.insert(lines.table.id, values | by_field(fields) | _link(header))
    return f"Created {described(line)}\n{_totals(header)}"


def edit_document_line(books: Books, line_no: int, fields: Fields) -> str:
    """Validates fields of one line of the current sales or purchase document."""
    header, lines = _document(books)
    line = books.matching(lines.table.id, _link(header) | {"Line No.": line_no})
    if not line.find("-"):
        numbers = ", ".join(spelled(each, "Line No.") for each in lines.each()) or "none"
        raise DataError(f"{identified(header)} has no line {line_no}. Its lines are: {numbers}.")
    return f"Updated {described(books.update(line, by_field(fields)))}\n{_totals(header)}"


def _required(number: str, name: str) -> str:
    if not number.strip():
        raise DataError(f"{name} must have a value. Find it with lookup_data.")
    return number


def _document(books: Books) -> tuple[Record, Record]:
    """The current header, and a variable that is filtered to its lines."""
    header = books.current
    if header.table.name not in _LINE_TABLES:
        raise DataError(f"The current record is {identified(header)}. Find or create a sales or purchase header first.")
    return header, books.matching(_LINE_TABLES[header.table.name], _link(header))


def _link(header: Record) -> dict[str, str]:
    return {"Document Type": spelled(header, "Document Type"), "Document No.": spelled(header, "No.")}


def _totals(header: Record) -> str:
    fields = [header.table.field(name) for name in ("Amount", "Amount Including VAT")]
    for field in fields:
        header.calculate(field)
    return "Document totals: " + "; ".join(f"{field.name}={spelled(header, field)}" for field in fields)
