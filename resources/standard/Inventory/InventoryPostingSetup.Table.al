table 5813 "Inventory Posting Setup"
{
    fields
    {
        field(1; "Location Code"; Code[10]) { TableRelation = Location; }
        field(2; "Invt. Posting Group Code"; Code[20])
        {
            NotBlank = true;
            TableRelation = "Inventory Posting Group";
        }
        field(6; "Inventory Account"; Code[20]) { TableRelation = "G/L Account"; }
    }

    keys
    {
        key(Key1; "Location Code", "Invt. Posting Group Code") { Clustered = true; }
    }
}
