table 231 "Reason Code"
{
    fields
    {
        field(1; Code; Code[10]) { NotBlank = true; }
        field(2; Description; Text[100]) { }
    }

    keys
    {
        key(Key1; "Code") { Clustered = true; }
    }
}
