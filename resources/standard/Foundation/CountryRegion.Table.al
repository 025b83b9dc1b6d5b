table 9 "Country/Region"
{
    fields
    {
        field(1; Code; Code[10]) { NotBlank = true; }
        field(2; Name; Text[50]) { }
        field(4; "ISO Code"; Code[2]) { }
        field(6; "EU Country/Region Code"; Code[10]) { }
    }

    keys
    {
        key(Key1; "Code") { Clustered = true; }
    }
}
