table 25 "Vendor Ledger Entry"
{
    fields
    {
        field(1; "Entry No."; Integer) { }
        field(3; "Vendor No."; Code[20]) { TableRelation = Vendor; }
        field(4; "Posting Date"; Date) { }
        field(5; "Document Type"; Enum "Gen. Journal Document Type") { }
        field(6; "Document No."; Code[20]) { }
        field(7; Description; Text[100]) { }
        field(8; "Vendor Name"; Text[100]) { }
        field(11; "Currency Code"; Code[10]) { TableRelation = Currency; }
        field(13; Amount; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = sum("Detailed Vendor Ledg. Entry".Amount where(
                "Ledger Entry Amount" = const(true),
                "Vendor Ledger Entry No." = field("Entry No."),
                "Posting Date" = field("Date Filter")));
            Editable = false;
        }
        field(14; "Remaining Amount"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = sum("Detailed Vendor Ledg. Entry".Amount where(
                "Vendor Ledger Entry No." = field("Entry No."),
                "Posting Date" = field("Date Filter")));
            Editable = false;
        }
        field(15; "Original Amt. (LCY)"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = sum("Detailed Vendor Ledg. Entry"."Amount (LCY)" where(
                "Vendor Ledger Entry No." = field("Entry No."),
                "Entry Type" = filter("Initial Entry"),
                "Posting Date" = field("Date Filter")));
            Editable = false;
        }
        field(16; "Remaining Amt. (LCY)"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = sum("Detailed Vendor Ledg. Entry"."Amount (LCY)" where(
                "Vendor Ledger Entry No." = field("Entry No."),
                "Posting Date" = field("Date Filter")));
            Editable = false;
        }
        field(17; "Amount (LCY)"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = sum("Detailed Vendor Ledg. Entry"."Amount (LCY)" where(
                "Ledger Entry Amount" = const(true),
                "Vendor Ledger Entry No." = field("Entry No."),
                "Posting Date" = field("Date Filter")));
            Editable = false;
        }
        field(18; "Purchase (LCY)"; Decimal) { }
        field(21; "Buy-from Vendor No."; Code[20]) { TableRelation = Vendor; }
        field(22; "Vendor Posting Group"; Code[20]) { TableRelation = "Vendor Posting Group"; }
        field(23; "Global Dimension 1 Code"; Code[20])
        {
            TableRelation = "Dimension Value".Code where("Global Dimension No." = const(1));
        }
        field(24; "Global Dimension 2 Code"; Code[20])
        {
            TableRelation = "Dimension Value".Code where("Global Dimension No." = const(2));
        }
        field(25; "Purchaser Code"; Code[20]) { TableRelation = "Salesperson/Purchaser"; }
        field(27; "User ID"; Code[50]) { }
        field(28; "Source Code"; Code[10]) { TableRelation = "Source Code"; }
        field(33; "On Hold"; Code[3]) { }
        field(34; "Applies-to Doc. Type"; Enum "Gen. Journal Document Type") { }
        field(35; "Applies-to Doc. No."; Code[20]) { }
        field(36; Open; Boolean) { }
        field(37; "Due Date"; Date)
        {
            trigger OnValidate()
            var
                DetailedEntry: Record "Detailed Vendor Ledg. Entry";
            begin
                TestField(Open, true);
                if IsTemporary() then
                    exit;
                DetailedEntry.SetRange("Vendor Ledger Entry No.", "Entry No.");
                DetailedEntry.ModifyAll("Initial Entry Due Date", "Due Date");
            end;
        }
        field(43; Positive; Boolean) { }
        field(44; "Closed by Entry No."; Integer) { TableRelation = "Vendor Ledger Entry"; }
        field(45; "Closed at Date"; Date) { }
        field(46; "Closed by Amount"; Decimal) { }
        field(47; "Applies-to ID"; Code[50]) { }
        field(49; "Journal Batch Name"; Code[10]) { }
        field(50; "Reason Code"; Code[10]) { TableRelation = "Reason Code"; }
        field(51; "Bal. Account Type"; Enum "Gen. Journal Account Type") { }
        field(52; "Bal. Account No."; Code[20])
        {
            TableRelation = if ("Bal. Account Type" = const("G/L Account")) "G/L Account"
                else if ("Bal. Account Type" = const(Customer)) Customer
                else if ("Bal. Account Type" = const(Vendor)) Vendor
                else if ("Bal. Account Type" = const("Bank Account")) "Bank Account";
        }
        field(53; "Transaction No."; Integer) { }
        field(54; "Closed by Amount (LCY)"; Decimal) { }
        field(60; "Debit Amount (LCY)"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = sum("Detailed Vendor Ledg. Entry"."Debit Amount (LCY)" where(
                "Ledger Entry Amount" = const(true),
                "Vendor Ledger Entry No." = field("Entry No."),
                "Posting Date" = field("Date Filter")));
            Editable = false;
        }
        field(61; "Credit Amount (LCY)"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = sum("Detailed Vendor Ledg. Entry"."Credit Amount (LCY)" where(
                "Ledger Entry Amount" = const(true),
                "Vendor Ledger Entry No." = field("Entry No."),
                "Posting Date" = field("Date Filter")));
            Editable = false;
        }
        field(62; "Document Date"; Date) { }
        field(63; "External Document No."; Code[35]) { }
        field(73; "Adjusted Currency Factor"; Decimal) { DecimalPlaces = 0 : 15; }
        field(74; "Original Currency Factor"; Decimal) { DecimalPlaces = 0 : 15; }
        field(75; "Original Amount"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = sum("Detailed Vendor Ledg. Entry".Amount where(
                "Vendor Ledger Entry No." = field("Entry No."),
                "Entry Type" = filter("Initial Entry"),
                "Posting Date" = field("Date Filter")));
            Editable = false;
        }
        field(76; "Date Filter"; Date) { FieldClass = FlowFilter; }
        field(87; Reversed; Boolean) { }
        field(172; "Payment Method Code"; Code[10]) { TableRelation = "Payment Method"; }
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
        key(Key2; "Vendor No.", "Posting Date") { SumIndexFields = "Purchase (LCY)"; }
        key(Key3; Open, "Due Date") { }
        key(Key4; "Document No.") { }
    }
}
