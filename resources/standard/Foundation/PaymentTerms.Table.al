table 3 "Payment Terms"
{
    fields
    {
        field(1; Code; Code[10]) { NotBlank = true; }
        field(2; "Due Date Calculation"; DateFormula) { }
        field(3; "Discount Date Calculation"; DateFormula) { }
        field(4; "Discount %"; Decimal)
        {
            DecimalPlaces = 0 : 5;
            MinValue = 0;
            MaxValue = 100;
        }
        field(5; Description; Text[100]) { }
    }

    keys
    {
        key(Key1; "Code") { Clustered = true; }
    }
}
