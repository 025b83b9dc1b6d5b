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

    trigger OnInsert()
    begin
        "Global Dimension No." := DimMgt.ShortcutNo("Dimension Code");
    end;

    trigger OnDelete()
    var
        DimensionSetEntry: Record "Dimension Set Entry";
        DefaultDimension: Record "Default Dimension";
    begin
        DimensionSetEntry.SetRange("Dimension Code", "Dimension Code");
        DimensionSetEntry.SetRange("Dimension Value Code", Code);
        if not DimensionSetEntry.IsEmpty() then
            Error(InUseErr, "Dimension Code", Code);
        DefaultDimension.SetRange("Dimension Code", "Dimension Code");
        DefaultDimension.SetRange("Dimension Value Code", Code);
        DefaultDimension.DeleteAll(true);
    end;

    var
        DimMgt: Codeunit DimensionManagement;
        InUseErr: Label 'You cannot delete the %1 value %2, because it is part of a dimension set.';
}
