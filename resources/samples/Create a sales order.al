// Creates a sales order with two lines.
// Triggers supply its number, addresses, prices, VAT and dimensions.
var
    SalesHeader: Record "Sales Header";
    LineNo: Integer;

procedure AddLine(ItemNo: Code[20]; Quantity: Decimal; DiscountPercent: Decimal)
var
    SalesLine: Record "Sales Line";
begin
    LineNo += 10000;
    SalesLine."Document Type" := SalesHeader."Document Type";
    SalesLine."Document No." := SalesHeader."No.";
    SalesLine."Line No." := LineNo;
    SalesLine.Validate(Type, SalesLine.Type::Item);
    SalesLine.Validate("No.", ItemNo);
    SalesLine.Validate(Quantity, Quantity);
    SalesLine.Validate("Line Discount %", DiscountPercent);
    SalesLine.Insert(true);
end;

begin
    SalesHeader."Document Type" := SalesHeader."Document Type"::Order;
    SalesHeader.Insert(true);
    SalesHeader.Validate("Sell-to Customer No.", 'C10000');
    SalesHeader.Modify(true);
    AddLine('1000', 4, 10);
    AddLine('2020', 30, 0);

    SalesHeader.CalcFields("Amount Including VAT");
    Message('Order %1 for %2 comes to %3 with VAT.', SalesHeader."No.", SalesHeader."Sell-to Customer Name",
        SalesHeader."Amount Including VAT");
end;
