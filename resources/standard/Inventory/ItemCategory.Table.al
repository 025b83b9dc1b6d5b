table 5722 "Item Category"
{
    fields
    {
        field(1; Code; Code[20]) { NotBlank = true; }
        field(2; "Parent Category"; Code[20]) { TableRelation = "Item Category"; }
        field(3; Description; Text[100]) { }
        field(9; Indentation; Integer) { MinValue = 0; }
    }

    keys
    {
        key(Key1; "Code") { Clustered = true; }
    }
}
