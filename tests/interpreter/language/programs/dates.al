var
    Blank: Date;
    Never: DateTime;
    Days: Integer;
begin
    Message('%1 %2', 1 + 20240228D, ClosingDate(20251231D) + 1); // prints: 02/29/24 01/01/26
    Message('%1', 20250301D - ClosingDate(20250228D)); // prints: 1
    Message(Format(000000T - 1, 0, 9)); // prints: 23:59:59.999
    asserterror Blank += 1;
    Message(GetLastErrorText()); // prints: The date is not valid.
    asserterror Days := 20250101D - Blank;
    asserterror Blank := 99991231D + 1;
    asserterror Blank := 20250101D + 0.5;
    asserterror Never += 1;
end;
