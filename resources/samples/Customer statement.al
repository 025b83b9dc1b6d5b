// Prints a customer's last three months, with a running balance.
var
    Customer: Record Customer;
    Entry: Record "Detailed Cust. Ledg. Entry";
    StartDate: Date;
    Balance: Decimal;

procedure Money(Amount: Decimal): Text
begin
    exit(Format(Amount, 13, '<Precision,2:2><Standard Format,0>'));
end;

begin
    Customer.Get('C20000');
    StartDate := CalcDate('<-CM-2M>', WorkDate());
    Customer.SetRange("Date Filter", 0D, StartDate - 1);
    Customer.CalcFields("Net Change (LCY)");
    Balance := Customer."Net Change (LCY)";
    Message('%1, from %2 to %3', Customer.Name, StartDate, WorkDate());
    Message('%1%2', PadStr('Brought forward', 49), Money(Balance));

    Entry.SetCurrentKey("Customer No.", "Posting Date");
    Entry.SetRange("Customer No.", Customer."No.");
    Entry.SetRange("Posting Date", StartDate, WorkDate());
    Entry.SetFilter("Entry Type", '<>%1', Entry."Entry Type"::Application);
    if Entry.FindSet() then
        repeat
            Balance += Entry."Amount (LCY)";
            Message('%1%2%3%4%5', Format(Entry."Posting Date", 12), Format(Entry."Document Type", 13),
                PadStr(Entry."Document No.", 11), Money(Entry."Amount (LCY)"), Money(Balance));
        until Entry.Next() = 0;
end;
