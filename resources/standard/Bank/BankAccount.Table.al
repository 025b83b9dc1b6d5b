table 270 "Bank Account"
{
    fields
    {
        field(1; "No."; Code[20])
        {
            trigger OnValidate()
            begin
                if ("No." <> xRec."No.") and GLSetup.Get() then begin
                    NoSeries.TestManual(GLSetup."Bank Account Nos.");
                    "No. Series" := '';
                end;
            end;
        }
        field(2; Name; Text[100])
        {
            trigger OnValidate()
            begin
                if ("Search Name" = '') or ("Search Name" = UpperCase(xRec.Name)) then
                    "Search Name" := Name;
            end;
        }
        field(3; "Search Name"; Code[100]) { }
        field(5; Address; Text[100]) { }
        field(6; "Address 2"; Text[50]) { }
        field(7; City; Text[30]) { }
        field(8; Contact; Text[100]) { }
        field(9; "Phone No."; Text[30]) { }
        field(13; "Bank Account No."; Text[30]) { }
        field(16; "Global Dimension 1 Code"; Code[20])
        {
            TableRelation = "Dimension Value".Code where("Global Dimension No." = const(1), Blocked = const(false));

            trigger OnValidate()
            begin
                if not IsTemporary() then
                    DimMgt.SaveDefaultDim(Database::"Bank Account", "No.", 1, "Global Dimension 1 Code");
            end;
        }
        field(17; "Global Dimension 2 Code"; Code[20])
        {
            TableRelation = "Dimension Value".Code where("Global Dimension No." = const(2), Blocked = const(false));

            trigger OnValidate()
            begin
                if not IsTemporary() then
                    DimMgt.SaveDefaultDim(Database::"Bank Account", "No.", 2, "Global Dimension 2 Code");
            end;
        }
        field(20; "Min. Balance"; Decimal) { }
        field(21; "Bank Acc. Posting Group"; Code[20]) { TableRelation = "Bank Account Posting Group"; }
        field(22; "Currency Code"; Code[10])
        {
            TableRelation = Currency;

            trigger OnValidate()
            begin
                if "Currency Code" <> xRec."Currency Code" then begin
                    CalcFields(Balance);
                    TestField(Balance, 0);
                end;
            end;
        }
        field(35; "Country/Region Code"; Code[10]) { TableRelation = "Country/Region"; }
        field(39; Blocked; Boolean) { }
        field(41; "Last Statement No."; Code[20]) { }
        field(54; "Last Date Modified"; Date) { Editable = false; }
        field(55; "Date Filter"; Date) { FieldClass = FlowFilter; }
        field(56; "Global Dimension 1 Filter"; Code[20])
        {
            FieldClass = FlowFilter;
            TableRelation = "Dimension Value".Code where("Global Dimension No." = const(1));
        }
        field(57; "Global Dimension 2 Filter"; Code[20])
        {
            FieldClass = FlowFilter;
            TableRelation = "Dimension Value".Code where("Global Dimension No." = const(2));
        }
        field(58; Balance; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = sum("Bank Account Ledger Entry".Amount where(
                "Bank Account No." = field("No."),
                "Global Dimension 1 Code" = field("Global Dimension 1 Filter"),
                "Global Dimension 2 Code" = field("Global Dimension 2 Filter")));
            Editable = false;
        }
        field(59; "Balance (LCY)"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = sum("Bank Account Ledger Entry"."Amount (LCY)" where(
                "Bank Account No." = field("No."),
                "Global Dimension 1 Code" = field("Global Dimension 1 Filter"),
                "Global Dimension 2 Code" = field("Global Dimension 2 Filter")));
            Editable = false;
        }
        field(60; "Net Change"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = sum("Bank Account Ledger Entry".Amount where(
                "Bank Account No." = field("No."),
                "Global Dimension 1 Code" = field("Global Dimension 1 Filter"),
                "Global Dimension 2 Code" = field("Global Dimension 2 Filter"),
                "Posting Date" = field("Date Filter")));
            Editable = false;
        }
        field(61; "Net Change (LCY)"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = sum("Bank Account Ledger Entry"."Amount (LCY)" where(
                "Bank Account No." = field("No."),
                "Global Dimension 1 Code" = field("Global Dimension 1 Filter"),
                "Global Dimension 2 Code" = field("Global Dimension 2 Filter"),
                "Posting Date" = field("Date Filter")));
            Editable = false;
        }
        field(91; "Post Code"; Code[20])
        {
            TableRelation = if ("Country/Region Code" = const('')) "Post Code"
                else if ("Country/Region Code" = filter(<> '')) "Post Code"
                    where("Country/Region Code" = field("Country/Region Code"));
            ValidateTableRelation = false;

            trigger OnValidate()
            var
                PostCode: Record "Post Code";
            begin
                PostCode.ValidatePostCode(City, "Post Code", County, "Country/Region Code", false);
            end;
        }
        field(92; County; Text[30]) { }
        field(94; "Balance Last Statement"; Decimal) { }
        field(95; "Balance at Date"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = sum("Bank Account Ledger Entry".Amount where(
                "Bank Account No." = field("No."),
                "Global Dimension 1 Code" = field("Global Dimension 1 Filter"),
                "Global Dimension 2 Code" = field("Global Dimension 2 Filter"),
                "Posting Date" = field(upperlimit("Date Filter"))));
            Editable = false;
        }
        field(96; "Balance at Date (LCY)"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = sum("Bank Account Ledger Entry"."Amount (LCY)" where(
                "Bank Account No." = field("No."),
                "Global Dimension 1 Code" = field("Global Dimension 1 Filter"),
                "Global Dimension 2 Code" = field("Global Dimension 2 Filter"),
                "Posting Date" = field(upperlimit("Date Filter"))));
            Editable = false;
        }
        field(101; "Bank Branch No."; Text[20]) { }
        field(102; "E-Mail"; Text[80]) { Caption = 'Email'; }
        field(107; "No. Series"; Code[20])
        {
            TableRelation = "No. Series";
            Editable = false;
        }
        field(110; IBAN; Code[50]) { }
        field(111; "SWIFT Code"; Code[20]) { }
    }

    keys
    {
        key(Key1; "No.") { Clustered = true; }
    }

    trigger OnInsert()
    var
        Existing: Record "Bank Account";
    begin
        if "No." = '' then begin
            if GLSetup.Get() then;
            GLSetup.TestField("Bank Account Nos.");
            "No. Series" := GLSetup."Bank Account Nos.";
            repeat
                "No." := NoSeries.GetNextNo("No. Series");
            until not Existing.Get("No.");
        end;
        DimMgt.UpdateDefaultDim(Database::"Bank Account", "No.", "Global Dimension 1 Code", "Global Dimension 2 Code");
        "Last Date Modified" := Today();
    end;

    trigger OnModify()
    begin
        "Last Date Modified" := Today();
    end;

    trigger OnRename()
    begin
        DimMgt.RenameDefaultDim(Database::"Bank Account", xRec."No.", "No.");
        "Last Date Modified" := Today();
    end;

    trigger OnDelete()
    var
        BankAccountLedgerEntry: Record "Bank Account Ledger Entry";
    begin
        BankAccountLedgerEntry.SetRange("Bank Account No.", "No.");
        if not BankAccountLedgerEntry.IsEmpty() then
            Error(InUseErr, "No.", BankAccountLedgerEntry.TableCaption());
        DimMgt.DeleteDefaultDim(Database::"Bank Account", "No.");
    end;

    var
        GLSetup: Record "General Ledger Setup";
        NoSeries: Codeunit "No. Series";
        DimMgt: Codeunit DimensionManagement;
        InUseErr: Label 'You cannot delete bank account %1, because it has rows in %2.';
}
