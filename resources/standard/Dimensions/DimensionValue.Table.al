table 349 "Dimension Value"
{
    fields
    {
        field(1; "Dimension Code"; Code[20])
        {
            NotBlank = true;
            TableRelation = Dimension;
        }
        field(2; Code; Code[20]) { NotBlank = true; }
        field(3; Name; Text[50]) { }
        field(4; "Dimension Value Type"; Option) { OptionMembers = Standard,Heading,Total,"Begin-Total","End-Total"; }
        field(5; Totaling; Text[250]) { }
        field(6; Blocked; Boolean) { }
        field(7; "Consolidation Code"; Code[20]) { }
        field(8; Indentation; Integer) { }
        field(9; "Global Dimension No."; Integer) { }
        field(12; "Dimension Value ID"; Integer)
        {
            AutoIncrement = true;
            Editable = false;
        }
    }

    keys
    {
        key(Key1; "Dimension Code", "Code") { Clustered = true; }
    }
}
