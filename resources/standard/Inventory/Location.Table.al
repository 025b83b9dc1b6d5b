table 14 Location
{
    fields
    {
        field(1; Code; Code[10]) { NotBlank = true; }
        field(2; Name; Text[100]) { }
        field(5701; Address; Text[100]) { }
        field(5702; "Address 2"; Text[50]) { }
        field(5703; City; Text[30]) { }
        field(5704; "Phone No."; Text[30]) { }
        field(5713; Contact; Text[100]) { }
        field(5714; "Post Code"; Code[20])
        {
            TableRelation = if ("Country/Region Code" = const('')) "Post Code"
                else if ("Country/Region Code" = filter(<> '')) "Post Code"
                    where("Country/Region Code" = field("Country/Region Code"));
            ValidateTableRelation = false;
        }
        field(5715; County; Text[30]) { }
        field(5718; "E-Mail"; Text[80]) { Caption = 'Email'; }
        field(5720; "Country/Region Code"; Code[10]) { TableRelation = "Country/Region"; }
        field(5724; "Use As In-Transit"; Boolean) { }
    }

    keys
    {
        key(Key1; "Code") { Clustered = true; }
    }
}
