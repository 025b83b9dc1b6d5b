// Stops shipments to customers who owe more than their credit limit.
var
    Customer: Record Customer;
begin
    Customer.SetRange(Blocked, Customer.Blocked::" ");
    Customer.SetFilter("Credit Limit (LCY)", '>0');
    Customer.SetAutoCalcFields("Balance (LCY)");
    if Customer.FindSet(true) then
        repeat
            if Customer."Balance (LCY)" > Customer."Credit Limit (LCY)" then begin
                Customer.Validate(Blocked, Customer.Blocked::Ship);
                Customer.Modify(true);
                Message('%1 %2 is blocked: %3 over its limit.', Customer."No.", Customer.Name,
                    Customer."Balance (LCY)" - Customer."Credit Limit (LCY)");
            end;
        until Customer.Next() = 0;
end;
