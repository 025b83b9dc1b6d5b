var
    Shared: Integer;
    I: Integer;
    Step: Decimal;
    Letter: Char;
    Flag: Boolean;
    Size: Option Small,Medium,Large;
    Grid: array[2, 2] of Integer;
    Numbers: List of [Integer];
    Seen: Text;

procedure Skip()
begin
    Shared += 1;
end;

procedure Show()
begin
    Message(Seen);
    Seen := '';
end;

begin
    for Shared := 1 to 6 do begin
        Seen += Format(Shared);
        Skip();
    end;
    Show(); // prints: 135
    for Step := 0.5 to 3 do
        Seen += Format(Step) + ' ';
    Seen += '.';
    Show(); // prints: 0.5 1.5 2.5 .
    for Letter := 'e' downto 'a' do begin
        if Letter = 'c' then
            continue;
        Seen += Letter;
    end;
    Show(); // prints: edba
    for Flag := false to true do
        for Size := Size::Medium to Size::Large do
            Seen += Format(Flag) + Format(Size);
    Show(); // prints: NoMediumNoLargeYesMediumYesLarge
    for Shared := 2147483646 to 2147483647 do
        if Shared > 0 then
            continue;
    Message('%1', Shared); // prints: 2147483647
    for I := 1 downto -2 do
        Seen += Format(I mod 2) + Format(I div 2);
    Show(); // prints: 1000-100-1
    Message('%1', I div 3); // prints: 0
    Grid[2, 1] := 7;
    foreach I in Grid do
        Seen += Format(I);
    Show(); // prints: 0070
    Numbers.AddRange(1, 2, 3);
    asserterror foreach I in Numbers do Numbers.Set(1, 1);
    Message(GetLastErrorText()); // prints: Collection was modified; enumeration operation may not execute.
    asserterror foreach I in Numbers do if I = 3 then Numbers.Add(4);
    foreach I in Numbers do begin
        Numbers.Reverse();
        break;
    end;
    Message('%1', Numbers.Get(1)); // prints: 4
end;
