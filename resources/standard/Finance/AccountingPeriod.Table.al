table 50 "Accounting Period"
{
    fields
    {
        field(1; "Starting Date"; Date) { NotBlank = true; }
        field(2; Name; Text[10]) { }
        field(3; "New Fiscal Year"; Boolean) { }
        field(4; Closed; Boolean) { Editable = false; }
        field(5; "Date Locked"; Boolean) { Editable = false; }
    }

    keys
    {
        key(Key1; "Starting Date") { Clustered = true; }
    }
}
