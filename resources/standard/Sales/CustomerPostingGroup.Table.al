table 92 "Customer Posting Group"
{
    fields
    {
        field(1; Code; Code[20]) { NotBlank = true; }
        field(2; "Receivables Account"; Code[20]) { TableRelation = "G/L Account"; }
        field(20; Description; Text[100]) { }
    }

    keys
    {
        key(Key1; "Code") { Clustered = true; }
    }
}
