var
    Count: Integer;
    Cells: array[3] of Integer;
    Names: List of [Text];
    Zero: Integer;
    Flag: Boolean;

procedure Next(): Integer
begin
    Count += 1;
    exit(Count);
end;

procedure Raise(): Boolean
begin
    Flag := true;
    exit(true);
end;

begin
    Cells[Next()] += 5;
    Message('%1 %2', Cells[1], Count); // prints: 5 1
    Message('%1', Count + Next() * 10 + Count); // prints: 23
    Message('%1', Next() mod Next()); // prints: 3
    Message(StrSubstNo('%2 %1', Next(), Next())); // prints: 6 5
    Message(StrSubstNo('%1{}%%2', Next(), Next())); // prints: 7{}%8
    case Next() of
        1, 2:
            Message('low');
        8 .. 9:
            Message('%1', Count); // prints: 9
    end;
    Count := 1;
    Cells[Count] := Next();
    Cells[Next()] := Next();
    Message('%1 %2 %3', Cells[1], Cells[2], Cells[3]); // prints: 2 0 4
    Message('%1', Flag and Raise()); // prints: No
    asserterror Flag := (Zero <> 0) and (10 div Zero > 1);
    asserterror Flag := true or (Cells[Zero] = 0);
    Message('%1', false or Count in [1 .. 9]); // prints: Yes
end;
