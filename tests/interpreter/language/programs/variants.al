var
    A, B, Empty: Variant;
    Number: Integer;
    Amount: Decimal;
    Names: List of [Text];
    Numbers: List of [Integer];
    Customer: Record Customer;
    Item: Record Item;
    Reference: RecordRef;

procedure NumberOf(var Given: Record Item): Text
begin
    exit(Given."No.");
end;

begin
    A := 2;
    B := 2.0;
    Message('%1 %2 %3', A = B, A < B, A + 1); // prints: Yes No 3
    B := '2';
    Message('%1', A = B); // prints: No
    asserterror Message('%1', A < B);
    asserterror Number := Empty;
    Message(GetLastErrorText()); // prints: The Variant is not initialized, so it cannot be converted to Integer.
    A := 2.5;
    Amount := A;
    asserterror Number := A;
    A := Names;
    Names.Add('shared');
    asserterror Numbers := A;
    Clear(Names);
    Names := A;
    Message(Names.Get(1)); // prints: shared
    Customer.Name := 'Ann';
    A := Customer;
    asserterror Item := A;
    Reference := A;
    A := Reference;
    Clear(Customer);
    Customer := A;
    Message(Customer.Name); // prints: Ann
    asserterror NumberOf(A);
    Message(GetLastErrorText()); // prints: The expression Record "Customer" cannot be type-converted to a Record "Item" value.
    Item."No." := 'saw';
    Reference := Item;
    Clear(Item);
    Item := Reference;
    Message('%1 %2 %3', Reference.Name, Item."No.", NumberOf(Reference)); // prints: Item SAW SAW
    asserterror Customer := Reference;
    Message('%1', Reference.Field(Reference.SystemIdNo).Type); // prints: GUID
    Message('%1', Customer.Get(10000)); // prints: No
end;
