table 330 "Currency Exchange Rate"
{
    fields
    {
        field(1; "Currency Code"; Code[10])
        {
            NotBlank = true;
            TableRelation = Currency;
            Editable = false;
        }
        field(2; "Starting Date"; Date) { NotBlank = true; }
        field(3; "Exchange Rate Amount"; Decimal)
        {
            DecimalPlaces = 1 : 6;
            MinValue = 0;
        }
        field(4; "Adjustment Exch. Rate Amount"; Decimal)
        {
            DecimalPlaces = 1 : 6;
            MinValue = 0;
        }
        field(5; "Relational Currency Code"; Code[10]) { TableRelation = Currency; }
        field(6; "Relational Exch. Rate Amount"; Decimal)
        {
            DecimalPlaces = 1 : 6;
            MinValue = 0;
        }
        field(8; "Relational Adjmt Exch Rate Amt"; Decimal)
        {
            DecimalPlaces = 1 : 6;
            MinValue = 0;
        }
    }

    keys
    {
        key(Key1; "Currency Code", "Starting Date") { Clustered = true; }
    }
}
