table 17 "G/L Entry"
{
    fields
    {
        field(1; "Entry No."; Integer) { }
        field(3; "G/L Account No."; Code[20]) { TableRelation = "G/L Account"; }
        field(4; "Posting Date"; Date) { ClosingDates = true; }
        field(5; "Document Type"; Enum "Gen. Journal Document Type") { }
        field(6; "Document No."; Code[20]) { }
        field(7; Description; Text[100]) { }
        field(10; "Bal. Account No."; Code[20])
        {
            TableRelation = if ("Bal. Account Type" = const("G/L Account")) "G/L Account"
                else if ("Bal. Account Type" = const(Customer)) Customer
                else if ("Bal. Account Type" = const(Vendor)) Vendor
                else if ("Bal. Account Type" = const("Bank Account")) "Bank Account";
        }
        field(17; Amount; Decimal) { Caption = 'Amount (LCY)'; }
        field(23; "Global Dimension 1 Code"; Code[20])
        {
            TableRelation = "Dimension Value".Code where("Global Dimension No." = const(1));
        }
        field(24; "Global Dimension 2 Code"; Code[20])
        {
            TableRelation = "Dimension Value".Code where("Global Dimension No." = const(2));
        }
        field(27; "User ID"; Code[50]) { }
        field(28; "Source Code"; Code[10]) { TableRelation = "Source Code"; }
        field(29; "System-Created Entry"; Boolean) { }
        field(30; "Prior-Year Entry"; Boolean) { }
        field(42; Quantity; Decimal) { DecimalPlaces = 0 : 5; }
        field(43; "VAT Amount"; Decimal) { }
        field(46; "Journal Batch Name"; Code[10]) { }
        field(47; "Reason Code"; Code[10]) { TableRelation = "Reason Code"; }
        field(48; "Gen. Posting Type"; Enum "General Posting Type") { }
        field(49; "Gen. Bus. Posting Group"; Code[20]) { TableRelation = "Gen. Business Posting Group"; }
        field(50; "Gen. Prod. Posting Group"; Code[20]) { TableRelation = "Gen. Product Posting Group"; }
        field(51; "Bal. Account Type"; Enum "Gen. Journal Account Type") { }
        field(52; "Transaction No."; Integer) { }
        field(53; "Debit Amount"; Decimal) { Caption = 'Debit Amount (LCY)'; }
        field(54; "Credit Amount"; Decimal) { Caption = 'Credit Amount (LCY)'; }
        field(55; "Document Date"; Date) { ClosingDates = true; }
        field(56; "External Document No."; Code[35]) { }
        field(57; "Source Type"; Enum "Gen. Journal Source Type") { }
        field(58; "Source No."; Code[20])
        {
            TableRelation = if ("Source Type" = const(Customer)) Customer
                else if ("Source Type" = const(Vendor)) Vendor
                else if ("Source Type" = const("Bank Account")) "Bank Account";
        }
        field(64; "VAT Bus. Posting Group"; Code[20]) { TableRelation = "VAT Business Posting Group"; }
        field(65; "VAT Prod. Posting Group"; Code[20]) { TableRelation = "VAT Product Posting Group"; }
        field(73; Reversed; Boolean) { }
        field(76; "G/L Account Name"; Text[100])
        {
            FieldClass = FlowField;
            CalcFormula = lookup("G/L Account".Name where("No." = field("G/L Account No.")));
            Editable = false;
        }
        field(480; "Dimension Set ID"; Integer)
        {
            TableRelation = "Dimension Set Entry";
            Editable = false;
        }
        field(481; "Shortcut Dimension 3 Code"; Code[20])
        {
            FieldClass = FlowField;
            CalcFormula = lookup("Dimension Set Entry"."Dimension Value Code" where(
                "Dimension Set ID" = field("Dimension Set ID"),
                "Global Dimension No." = const(3)));
            Editable = false;
        }
        field(482; "Shortcut Dimension 4 Code"; Code[20])
        {
            FieldClass = FlowField;
            CalcFormula = lookup("Dimension Set Entry"."Dimension Value Code" where(
                "Dimension Set ID" = field("Dimension Set ID"),
                "Global Dimension No." = const(4)));
            Editable = false;
        }
        field(483; "Shortcut Dimension 5 Code"; Code[20])
        {
            FieldClass = FlowField;
            CalcFormula = lookup("Dimension Set Entry"."Dimension Value Code" where(
                "Dimension Set ID" = field("Dimension Set ID"),
                "Global Dimension No." = const(5)));
            Editable = false;
        }
        field(484; "Shortcut Dimension 6 Code"; Code[20])
        {
            FieldClass = FlowField;
            CalcFormula = lookup("Dimension Set Entry"."Dimension Value Code" where(
                "Dimension Set ID" = field("Dimension Set ID"),
                "Global Dimension No." = const(6)));
            Editable = false;
        }
        field(485; "Shortcut Dimension 7 Code"; Code[20])
        {
            FieldClass = FlowField;
            CalcFormula = lookup("Dimension Set Entry"."Dimension Value Code" where(
                "Dimension Set ID" = field("Dimension Set ID"),
                "Global Dimension No." = const(7)));
            Editable = false;
        }
        field(486; "Shortcut Dimension 8 Code"; Code[20])
        {
            FieldClass = FlowField;
            CalcFormula = lookup("Dimension Set Entry"."Dimension Value Code" where(
                "Dimension Set ID" = field("Dimension Set ID"),
                "Global Dimension No." = const(8)));
            Editable = false;
        }
    }

    keys
    {
        key(Key1; "Entry No.") { Clustered = true; }
        key(Key2; "G/L Account No.", "Posting Date") { SumIndexFields = Amount, "Debit Amount", "Credit Amount"; }
        key(Key3; "Document No.") { }
    }
}
