table 204 "Unit of Measure"
{
    fields
    {
        field(1; Code; Code[10]) { NotBlank = true; }
        field(2; Description; Text[50]) { }
        field(3; "International Standard Code"; Code[10]) { }
        field(4; Symbol; Text[10]) { }
    }

    keys
    {
        key(Key1; "Code") { Clustered = true; }
    }
}
