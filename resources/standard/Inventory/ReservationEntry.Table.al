table 337 "Reservation Entry"
{
    fields
    {
        field(1; "Entry No."; Integer) { AutoIncrement = true; }
        field(2; "Item No."; Code[20]) { TableRelation = Item; }
        field(3; "Location Code"; Code[10]) { TableRelation = Location; }
        field(4; "Quantity (Base)"; Decimal) { DecimalPlaces = 0 : 5; }
        field(5; "Reservation Status"; Enum "Reservation Status") { }
        field(10; "Source Type"; Integer) { }
        field(11; "Source Subtype"; Option) { OptionMembers = "0","1","2","3","4","5","6","7","8","9","10"; }
        field(12; "Source ID"; Code[20]) { }
        field(15; "Source Ref. No."; Integer) { }
        field(28; Positive; Boolean) { Editable = false; }
        field(30; Quantity; Decimal) { DecimalPlaces = 0 : 5; }
    }

    keys
    {
        key(Key1; "Entry No.", Positive) { Clustered = true; }
    }
}
