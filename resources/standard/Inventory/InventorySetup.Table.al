table 313 "Inventory Setup"
{
    fields
    {
        field(1; "Primary Key"; Code[10]) { }
        field(2; "Automatic Cost Posting"; Boolean) { }
        field(3; "Location Mandatory"; Boolean) { }
        field(4; "Item Nos."; Code[20]) { TableRelation = "No. Series"; }
        field(40; "Prevent Negative Inventory"; Boolean) { }
        field(5801; "Default Costing Method"; Enum "Costing Method") { }
    }

    keys
    {
        key(Key1; "Primary Key") { Clustered = true; }
    }
}
