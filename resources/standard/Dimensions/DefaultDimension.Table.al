table 352 "Default Dimension"
{
    fields
    {
        field(1; "Table ID"; Integer) { NotBlank = true; }
        field(2; "No."; Code[20]) { }
        field(3; "Dimension Code"; Code[20])
        {
            NotBlank = true;
            TableRelation = Dimension;
        }
        field(4; "Dimension Value Code"; Code[20])
        {
            TableRelation = "Dimension Value".Code where("Dimension Code" = field("Dimension Code"), Blocked = const(false));
        }
        field(5; "Value Posting"; Enum "Default Dimension Value Posting Type") { }
        field(20; "Dimension Value Name"; Text[50])
        {
            FieldClass = FlowField;
            CalcFormula = lookup("Dimension Value".Name where(
                "Dimension Code" = field("Dimension Code"),
                Code = field("Dimension Value Code")));
            Editable = false;
        }
    }

    keys
    {
        key(Key1; "Table ID", "No.", "Dimension Code") { Clustered = true; }
    }

    trigger OnInsert()
    begin
        DimMgt.SetGlobalDimOnMaster(Rec, "Dimension Value Code");
    end;

    trigger OnModify()
    begin
        DimMgt.SetGlobalDimOnMaster(Rec, "Dimension Value Code");
    end;

    trigger OnDelete()
    begin
        DimMgt.SetGlobalDimOnMaster(Rec, '');
    end;

    var
        DimMgt: Codeunit DimensionManagement;
}
