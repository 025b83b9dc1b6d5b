table 348 Dimension
{
    fields
    {
        field(1; Code; Code[20]) { NotBlank = true; }
        field(2; Name; Text[30]) { }
        field(3; "Code Caption"; Text[80]) { }
        field(4; "Filter Caption"; Text[80]) { }
        field(5; Description; Text[100]) { }
        field(6; Blocked; Boolean) { }
        field(7; "Consolidation Code"; Code[20]) { }
    }

    keys
    {
        key(Key1; "Code") { Clustered = true; }
    }

    trigger OnDelete()
    var
        DimensionValue: Record "Dimension Value";
        DefaultDimension: Record "Default Dimension";
    begin
        DimensionValue.SetRange("Dimension Code", Code);
        DimensionValue.DeleteAll(true);
        DefaultDimension.SetRange("Dimension Code", Code);
        DefaultDimension.DeleteAll(true);
    end;
}
