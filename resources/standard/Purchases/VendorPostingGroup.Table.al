table 93 "Vendor Posting Group"
{
    fields
    {
        field(1; Code; Code[20]) { NotBlank = true; }
        field(2; "Payables Account"; Code[20]) { TableRelation = "G/L Account"; }
        field(20; Description; Text[100]) { }
    }

    keys
    {
        key(Key1; "Code") { Clustered = true; }
    }
}
