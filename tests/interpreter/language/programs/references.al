var
    Short: Text[5];
    Bin: Code[10];
    Cells: array[2, 3] of Integer;
    Customer: Record Customer;
    Held: Variant;
    Global: Integer;
    Long: Text;

procedure Put(var Target: Text; Value: Text)
begin
    Target := Value;
end;

procedure Fit(var Target: Text)
begin
    Put(Target, CopyStr('abcdefghijklmnop', 1, MaxStrLen(Target)));
end;

procedure Pass(var Source: Text[5])
begin
    Short := Source;
end;

procedure Both(var A: Integer; var B: Integer)
begin
    A += 1;
    B += A;
end;

procedure Double(var Amount: Decimal)
begin
    Amount *= 2;
end;

procedure Own(Plain: Integer) Result: Integer
begin
    Both(Plain, Result);
end;

procedure Last(Numbers: array[1, 1] of Integer): Integer
begin
    Numbers[1, 1] := 9;
    exit(Numbers[ArrayLen(Numbers, 1), ArrayLen(Numbers, 2)]);
end;

procedure Rename(Copy: Record Customer; var Same: Record Customer): Record Customer
begin
    Copy.Name := 'copy';
    Same.Name := 'same';
    exit(Copy);
end;

begin
    asserterror Put(Short, 'too long');
    Fit(Short);
    Fit(Bin);
    Message('%1 %2', Short, Bin); // prints: abcde ABCDEFGHIJ
    Long := 'too long';
    asserterror Pass(Long);
    asserterror Both(Global, Cells[1, 4]);
    Both(Global, Global);
    Both(Cells[2, 3], Cells[2, 3]);
    Message('%1 %2 %3', Global, Cells[2, 3], Own(4)); // prints: 2 2 5
    Message('%1 %2', Last(Cells), Cells[1, 1]); // prints: 2 0
    Customer."Credit Limit (LCY)" := 1.25;
    Double(Customer."Credit Limit (LCY)");
    Evaluate(Customer."No.", 'c1');
    Message('%1 %2', Customer."No.", Customer."Credit Limit (LCY)"); // prints: C1 2.5
    Message('%1 %2', Rename(Customer, Customer).Name, Customer.Name); // prints: copy same
    Held := Customer;
    Clear(Customer);
    Clear(Cells);
    Message('[%1] %2', Customer.Name, Cells[2, 3]); // prints: [] 0
    Customer := Held;
    Message(Customer.Name); // prints: same
    Global := 4;
    Message('%1', Cells[1, Global]); // fails: Index out of bounds
end;
