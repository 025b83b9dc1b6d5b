var
    Customer: Record Customer;
    Header: Record Microsoft.Sales.Document."Sales Header";
    Name: Text;
    Format: Integer;
    "import os; x": Integer;
    None, self, session, this2, len: Integer;
    Kind: Enum "Sales Document Type";

procedure Round(Amount: Decimal): Text
begin
    exit('mine');
end;

begin
    Customer.City := 'Oslo';
    with Customer do begin
        SetRange(City, 'Bern');
        Message('%1 %2', City, GetFilter(City)); // prints: Oslo Bern
    end;
    Name := 'variable';
    Customer.SetRange(Name, Name);
    Message(Customer.GetFilters); // prints: Name: variable, City: Bern
    Format := 3;
    Message(Format(Format)); // prints: 3
    Message('%1 %2 %3', Round(1.5), Round(1.5, 1), System.Round(1.555)); // prints: mine 2 1.56
    "import os; x" := 1;
    None := 2;
    len := StrLen(Name);
    Message('%1 {0} """ %2 %3', "import os; x" + None, session, len); // prints: 3 {0} """ 0 8
    Kind := "Sales Document Type"::Order;
    Message('%1', Kind = Microsoft.Sales.Document."Sales Document Type"::Order); // prints: Yes
    Message('%1', "Sales Document Type".FromInteger(2)); // prints: Invoice
    Message('%1 %2', Database::Customer, Database::Microsoft.Sales.Customer.Customer); // prints: 18 18
    Header.FilterGroup := 2;
    Header.FilterGroup += 1;
    Message('%1 %2', Header.FilterGroup, Header."Document Type"::"Credit Memo"); // prints: 3 Credit Memo
end;
