table 480 "Dimension Set Entry"
{
    fields
    {
        field(1; "Dimension Set ID"; Integer) { }
        field(2; "Dimension Code"; Code[20])
        {
            NotBlank = true;
            TableRelation = Dimension;
        }
        field(3; "Dimension Value Code"; Code[20])
        {
            NotBlank = true;
            TableRelation = "Dimension Value".Code where("Dimension Code" = field("Dimension Code"), Blocked = const(false));

            trigger OnValidate()
            var
                DimensionValue: Record "Dimension Value";
                DimMgt: Codeunit DimensionManagement;
            begin
                if "Dimension Value Code" <> '' then
                    DimMgt.GetUsableValue("Dimension Code", "Dimension Value Code", DimensionValue);
                "Dimension Value ID" := DimensionValue."Dimension Value ID";
            end;
        }
        field(4; "Dimension Value ID"; Integer) { }
        field(5; "Dimension Name"; Text[30])
        {
            FieldClass = FlowField;
            CalcFormula = lookup(Dimension.Name where(Code = field("Dimension Code")));
            Editable = false;
        }
        field(6; "Dimension Value Name"; Text[50])
        {
            FieldClass = FlowField;
            CalcFormula = lookup("Dimension Value".Name where(
                "Dimension Code" = field("Dimension Code"),
                Code = field("Dimension Value Code")));
            Editable = false;
        }
        field(8; "Global Dimension No."; Integer) { Caption = 'Shortcut Dimension No.'; }
    }

    keys
    {
        key(Key1; "Dimension Set ID", "Dimension Code") { Clustered = true; }
        key(Key2; "Dimension Code", "Dimension Value Code") { }
    }
}
