var
    I, J, Zero: Integer;
    Big: BigInteger;
    Small: Byte;
    Letter: Char;
    Span: Duration;

procedure Halved(Number: Integer): Integer
begin
    if Number >= 0 then
        exit(Number div 2);
    exit(Number div 2 * 10 + Number mod 2);
end;

begin
    Message('%1 %2', Halved(7), Halved(-7)); // prints: 3 -31
    Message('%1 %2 %3 %4', 7 div 2, -7 div 2, 7 mod -2, -7 mod 2); // prints: 3 -3 1 -1
    I := 2147483647;
    J := -I - 1;
    Message('%1', J); // prints: -2147483648
    asserterror J := -J;
    Message(GetLastErrorText()); // prints: Arithmetic operation resulted in an overflow.
    asserterror I := J div -1;
    asserterror I += 1;
    Message('%1', I); // prints: 2147483647
    Big := I;
    Message('%1', Big + I); // prints: 4294967294
    asserterror Big := I + I;
    asserterror I := 5 mod Zero;
    Message(GetLastErrorText()); // prints: Attempted to divide by zero.
    asserterror Small := 256;
    Message(GetLastErrorText()); // prints: Overflow under conversion of Integer value 256 to Byte.
    asserterror Letter := J;
    I := 12;
    I /= 4;
    asserterror I /= 2;
    Message('%1', I); // prints: 3
    Span := 90000;
    Message('%1 %2 %3', Span, -Span, Span + Span); // prints: 1 minute 30 seconds -1 minute 30 seconds 180000
end;
