var
    Bin: Code[10];
    Held: Variant;

procedure Kind(Value: Decimal): Text
begin
    exit('decimal');
end;

procedure Kind(Value: Text): Text
begin
    exit('text');
end;

procedure Kind(Value: Variant): Text
begin
    exit('variant');
end;

begin
    Held := 1.5;
    Message('%1 %2 %3 %4', Kind(1), Kind(Bin), Kind(Today), Kind(Held)); // prints: decimal text variant variant
end;
