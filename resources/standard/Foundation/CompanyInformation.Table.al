table 79 "Company Information"
{
    fields
    {
        field(1; "Primary Key"; Code[10]) { }
        field(2; Name; Text[100]) { }
        field(3; "Name 2"; Text[50]) { }
        field(4; Address; Text[100]) { }
        field(5; "Address 2"; Text[50]) { }
        field(6; City; Text[30]) { }
        field(7; "Phone No."; Text[30]) { }
        field(12; "Bank Name"; Text[100]) { }
        field(13; "Bank Branch No."; Text[20]) { }
        field(14; "Bank Account No."; Text[30]) { }
        field(19; "VAT Registration No."; Text[20]) { }
        field(20; "Registration No."; Text[20]) { }
        field(22; "Ship-to Name"; Text[100]) { }
        field(24; "Ship-to Address"; Text[100]) { }
        field(25; "Ship-to Address 2"; Text[50]) { }
        field(26; "Ship-to City"; Text[30]) { }
        field(27; "Ship-to Contact"; Text[100]) { }
        field(28; "Location Code"; Code[10]) { TableRelation = Location where("Use As In-Transit" = const(false)); }
        field(30; "Post Code"; Code[20])
        {
            TableRelation = if ("Country/Region Code" = const('')) "Post Code".Code
                else if ("Country/Region Code" = filter(<> '')) "Post Code".Code
                    where("Country/Region Code" = field("Country/Region Code"));
            ValidateTableRelation = false;
        }
        field(31; County; Text[30]) { }
        field(32; "Ship-to Post Code"; Code[20])
        {
            TableRelation = if ("Ship-to Country/Region Code" = const('')) "Post Code".Code
                else if ("Ship-to Country/Region Code" = filter(<> '')) "Post Code".Code
                    where("Country/Region Code" = field("Ship-to Country/Region Code"));
            ValidateTableRelation = false;
        }
        field(33; "Ship-to County"; Text[30]) { }
        field(34; "E-Mail"; Text[80]) { Caption = 'Email'; }
        field(35; "Home Page"; Text[255]) { }
        field(36; "Country/Region Code"; Code[10]) { TableRelation = "Country/Region"; }
        field(37; "Ship-to Country/Region Code"; Code[10]) { TableRelation = "Country/Region"; }
        field(38; IBAN; Code[50]) { }
        field(39; "SWIFT Code"; Code[20]) { }
        field(51; "Contact Person"; Text[50]) { }
    }

    keys
    {
        key(Key1; "Primary Key") { Clustered = true; }
    }
}
