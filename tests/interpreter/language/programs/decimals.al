var
    A, Zero: Decimal;
begin
    A := 1;
    Message(Format(A / 3 * 3, 0, 9)); // prints: 0.999999999999999999
    Message(Format(A / 3000, 0, 9)); // prints: 0.000333333333333333
    Message(Format(0.000000001 * 0.0000000001, 0, 9)); // prints: 0
    Message('%1', 6000 / 2); // prints: 3,000
    Message('%1', Zero * -1); // prints: 0
    asserterror A := Zero / Zero;
    Message(GetLastErrorText()); // prints: Attempted to divide by zero.
    asserterror A := A mod Zero;
    A := 999999999999999.99;
    Message('%1', A * 1000 / 10000); // prints: 99,999,999,999,999.999
    Message('%1', (A div 0.00001) > A); // prints: Yes
    asserterror A := A * A;
    Message(GetLastErrorText()); // prints: Arithmetic operation resulted in an overflow.
end;
