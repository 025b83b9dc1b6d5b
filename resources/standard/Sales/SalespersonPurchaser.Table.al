table 13 "Salesperson/Purchaser"
{
    fields
    {
        field(1; Code; Code[20]) { NotBlank = true; }
        field(2; Name; Text[50]) { }
        field(3; "Commission %"; Decimal)
        {
            DecimalPlaces = 2 : 2;
            MinValue = 0;
            MaxValue = 100;
        }
        field(5050; "Global Dimension 1 Code"; Code[20])
        {
            TableRelation = "Dimension Value".Code where("Global Dimension No." = const(1), Blocked = const(false));

            trigger OnValidate()
            begin
                if not IsTemporary() then
                    DimMgt.SaveDefaultDim(Database::"Salesperson/Purchaser", Code, 1, "Global Dimension 1 Code");
            end;
        }
        field(5051; "Global Dimension 2 Code"; Code[20])
        {
            TableRelation = "Dimension Value".Code where("Global Dimension No." = const(2), Blocked = const(false));

            trigger OnValidate()
            begin
                if not IsTemporary() then
                    DimMgt.SaveDefaultDim(Database::"Salesperson/Purchaser", Code, 2, "Global Dimension 2 Code");
            end;
        }
        field(5052; "E-Mail"; Text[80]) { Caption = 'Email'; }
        field(5053; "Phone No."; Text[30]) { }
        field(5062; "Job Title"; Text[30]) { }
        field(5087; Blocked; Boolean) { }
    }

    keys
    {
        key(Key1; "Code") { Clustered = true; }
    }

    trigger OnRename()
    begin
        DimMgt.RenameDefaultDim(Database::"Salesperson/Purchaser", xRec.Code, Code);
    end;

    trigger OnDelete()
    begin
        DimMgt.DeleteDefaultDim(Database::"Salesperson/Purchaser", Code);
    end;

    var
        DimMgt: Codeunit DimensionManagement;
}
