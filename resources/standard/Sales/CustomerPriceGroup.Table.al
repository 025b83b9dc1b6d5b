table 6 "Customer Price Group"
{
    fields
    {
        field(1; Code; Code[10]) { NotBlank = true; }
        field(10; Description; Text[100]) { }
    }

    keys
    {
        key(Key1; "Code") { Clustered = true; }
    }
}
