var
    I, Product: Integer;
begin
    Product := 1;
    for I := 1 to 20 do begin
        if I = 13 then
            Message('%1', Product); // prints: 479001600
        Product *= I; // fails: Arithmetic operation resulted in an overflow.
    end;
end;
