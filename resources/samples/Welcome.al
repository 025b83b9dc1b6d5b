// Welcome! Run this to see who owes the most. Then change it, or ask the agent to.
var
    Customer: Record Customer;
    Total: Decimal;
begin
    Customer.SetAutoCalcFields("Balance (LCY)");
    Customer.SetFilter("Balance (LCY)", '>0');
    Customer.SetCurrentKey("Balance (LCY)");
    Customer.Ascending(false);
    if Customer.FindSet() then
        repeat
            Total += Customer."Balance (LCY)";
            Message('%1 %2', PadStr(Customer.Name, 36), Format(Customer."Balance (LCY)", 14, '<Precision,2:2><Standard Format,0>'));
        until Customer.Next() = 0;
    Message('%1 customers owe %2 in all.', Customer.Count(), Total);
end;
