table 225 "Post Code"
{
    fields
    {
        field(1; Code; Code[20]) { NotBlank = true; }
        field(2; City; Text[30]) { NotBlank = true; }
        field(3; "Search City"; Code[30]) { }
        field(4; "Country/Region Code"; Code[10]) { TableRelation = "Country/Region"; }
        field(5; County; Text[30]) { }
    }

    keys
    {
        key(Key1; "Code", City) { Clustered = true; }
    }
}
