table 15 "G/L Account"
{
    fields
    {
        field(1; "No."; Code[20]) { NotBlank = true; }
        field(2; Name; Text[100])
        {
            trigger OnValidate()
            begin
                if ("Search Name" = '') or ("Search Name" = UpperCase(xRec.Name)) then
                    "Search Name" := Name;
            end;
        }
        field(3; "Search Name"; Code[100]) { }
        field(4; "Account Type"; Enum "G/L Account Type")
        {
            trigger OnValidate()
            var
                GLEntry: Record "G/L Entry";
            begin
                GLEntry.SetRange("G/L Account No.", "No.");
                if ("Account Type" <> "Account Type"::Posting) and not GLEntry.IsEmpty() then
                    FieldError("Account Type", 'must be Posting, because the account has entries');
                if "Account Type" <> xRec."Account Type" then begin
                    Totaling := '';
                    "Direct Posting" := "Account Type" = "Account Type"::Posting;
                end;
            end;
        }
        field(6; "Global Dimension 1 Code"; Code[20])
        {
            TableRelation = "Dimension Value".Code where("Global Dimension No." = const(1), Blocked = const(false));

            trigger OnValidate()
            begin
                if not IsTemporary() then
                    DimMgt.SaveDefaultDim(Database::"G/L Account", "No.", 1, "Global Dimension 1 Code");
            end;
        }
        field(7; "Global Dimension 2 Code"; Code[20])
        {
            TableRelation = "Dimension Value".Code where("Global Dimension No." = const(2), Blocked = const(false));

            trigger OnValidate()
            begin
                if not IsTemporary() then
                    DimMgt.SaveDefaultDim(Database::"G/L Account", "No.", 2, "Global Dimension 2 Code");
            end;
        }
        field(8; "Account Category"; Enum "G/L Account Category") { }
        field(9; "Income/Balance"; Enum "G/L Account Report Type") { }
        field(10; "Debit/Credit"; Option) { OptionMembers = Both,Debit,Credit; }
        field(11; "No. 2"; Code[20]) { }
        field(13; Blocked; Boolean) { }
        field(14; "Direct Posting"; Boolean) { InitValue = true; }
        field(16; "Reconciliation Account"; Boolean) { }
        field(19; Indentation; Integer) { MinValue = 0; }
        field(25; "Last Modified Date Time"; DateTime) { Editable = false; }
        field(26; "Last Date Modified"; Date) { Editable = false; }
        field(28; "Date Filter"; Date) { FieldClass = FlowFilter; }
        field(29; "Global Dimension 1 Filter"; Code[20])
        {
            FieldClass = FlowFilter;
            TableRelation = "Dimension Value".Code where("Global Dimension No." = const(1));
        }
        field(30; "Global Dimension 2 Filter"; Code[20])
        {
            FieldClass = FlowFilter;
            TableRelation = "Dimension Value".Code where("Global Dimension No." = const(2));
        }
        field(31; "Balance at Date"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = sum("G/L Entry".Amount where(
                "G/L Account No." = field("No."),
                "G/L Account No." = field(filter(Totaling)),
                "Global Dimension 1 Code" = field("Global Dimension 1 Filter"),
                "Global Dimension 2 Code" = field("Global Dimension 2 Filter"),
                "Posting Date" = field(upperlimit("Date Filter"))));
            Editable = false;
        }
        field(32; "Net Change"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = sum("G/L Entry".Amount where(
                "G/L Account No." = field("No."),
                "G/L Account No." = field(filter(Totaling)),
                "Global Dimension 1 Code" = field("Global Dimension 1 Filter"),
                "Global Dimension 2 Code" = field("Global Dimension 2 Filter"),
                "Posting Date" = field("Date Filter")));
            Editable = false;
        }
        field(34; Totaling; Text[250])
        {
            trigger OnValidate()
            begin
                if (Totaling <> '') and not ("Account Type" in ["Account Type"::Total, "Account Type"::"End-Total"]) then
                    FieldError("Account Type");
            end;
        }
        field(36; Balance; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = sum("G/L Entry".Amount where(
                "G/L Account No." = field("No."),
                "G/L Account No." = field(filter(Totaling)),
                "Global Dimension 1 Code" = field("Global Dimension 1 Filter"),
                "Global Dimension 2 Code" = field("Global Dimension 2 Filter")));
            Editable = false;
        }
        field(43; "Gen. Posting Type"; Enum "General Posting Type") { }
        field(44; "Gen. Bus. Posting Group"; Code[20]) { TableRelation = "Gen. Business Posting Group"; }
        field(45; "Gen. Prod. Posting Group"; Code[20]) { TableRelation = "Gen. Product Posting Group"; }
        field(47; "Debit Amount"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = sum("G/L Entry"."Debit Amount" where(
                "G/L Account No." = field("No."),
                "G/L Account No." = field(filter(Totaling)),
                "Global Dimension 1 Code" = field("Global Dimension 1 Filter"),
                "Global Dimension 2 Code" = field("Global Dimension 2 Filter"),
                "Posting Date" = field("Date Filter")));
            Editable = false;
        }
        field(48; "Credit Amount"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = sum("G/L Entry"."Credit Amount" where(
                "G/L Account No." = field("No."),
                "G/L Account No." = field(filter(Totaling)),
                "Global Dimension 1 Code" = field("Global Dimension 1 Filter"),
                "Global Dimension 2 Code" = field("Global Dimension 2 Filter"),
                "Posting Date" = field("Date Filter")));
            Editable = false;
        }
        field(57; "VAT Bus. Posting Group"; Code[20]) { TableRelation = "VAT Business Posting Group"; }
        field(58; "VAT Prod. Posting Group"; Code[20]) { TableRelation = "VAT Product Posting Group"; }
        field(9000; "API Account Type"; Enum "G/L Account Type") { Editable = false; }
    }

    keys
    {
        key(Key1; "No.") { Clustered = true; }
    }

    trigger OnInsert()
    begin
        DimMgt.UpdateDefaultDim(Database::"G/L Account", "No.", "Global Dimension 1 Code", "Global Dimension 2 Code");
        SetLastModified();
    end;

    trigger OnModify()
    begin
        SetLastModified();
    end;

    trigger OnRename()
    var
        SalesLine: Record "Sales Line";
        PurchaseLine: Record "Purchase Line";
    begin
        SalesLine.RenameNo(SalesLine.Type::"G/L Account", xRec."No.", "No.");
        PurchaseLine.RenameNo(PurchaseLine.Type::"G/L Account", xRec."No.", "No.");
        DimMgt.RenameDefaultDim(Database::"G/L Account", xRec."No.", "No.");
        SetLastModified();
    end;

    trigger OnDelete()
    var
        GLEntry: Record "G/L Entry";
    begin
        GLEntry.SetRange("G/L Account No.", "No.");
        if not GLEntry.IsEmpty() then
            Error(InUseErr, "No.", GLEntry.TableCaption());
        DimMgt.DeleteDefaultDim(Database::"G/L Account", "No.");
    end;

    var
        DimMgt: Codeunit DimensionManagement;
        InUseErr: Label 'You cannot delete G/L account %1, because it has rows in %2.';

    procedure CheckGLAcc()
    begin
        TestField("Account Type", "Account Type"::Posting);
        TestField(Blocked, false);
    end;

    local procedure SetLastModified()
    begin
        "Last Modified Date Time" := CurrentDateTime();
        "Last Date Modified" := Today();
    end;
}
