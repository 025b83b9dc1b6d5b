// Welcome! Run this to see who owes the most, then make it your own.
var
    Customer: Record Customer;
    Total: Decimal;

procedure Show(Name: Text; Amount: Decimal)
begin
    Message('%1 %2', PadStr(Name, 36),
        Format(Amount, 14, '<Precision,2:2><Standard Format,0>'));
end;

begin
    Customer.SetAutoCalcFields("Balance (LCY)");
    Customer.SetFilter("Balance (LCY)", '>0');
    Customer.SetCurrentKey("Balance (LCY)");
    Customer.Ascending(false);
    if Customer.FindSet() then
        repeat
            Show(Customer.Name, Customer."Balance (LCY)");
            Total += Customer."Balance (LCY)";
        until Customer.Next() = 0;
    Show(StrSubstNo('Total of %1 customers', Customer.Count()), Total);
end;
