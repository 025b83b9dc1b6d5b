table 271 "Bank Account Ledger Entry"
{
    fields
    {
        field(1; "Entry No."; Integer) { }
        field(3; "Bank Account No."; Code[20]) { TableRelation = "Bank Account"; }
        field(4; "Posting Date"; Date) { }
        field(5; "Document Type"; Enum "Gen. Journal Document Type") { }
        field(6; "Document No."; Code[20]) { }
        field(7; Description; Text[100]) { }
        field(11; "Currency Code"; Code[10]) { TableRelation = Currency; }
        field(13; Amount; Decimal) { }
        field(14; "Remaining Amount"; Decimal) { }
        field(17; "Amount (LCY)"; Decimal) { }
        field(22; "Bank Acc. Posting Group"; Code[20]) { TableRelation = "Bank Account Posting Group"; }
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
        field(36; Open; Boolean) { }
        field(43; Positive; Boolean) { }
        field(49; "Journal Batch Name"; Code[10]) { }
        field(51; "Bal. Account Type"; Enum "Gen. Journal Account Type") { }
        field(52; "Bal. Account No."; Code[20])
        {
            TableRelation = if ("Bal. Account Type" = const("G/L Account")) "G/L Account"
                else if ("Bal. Account Type" = const(Customer)) Customer
                else if ("Bal. Account Type" = const(Vendor)) Vendor
                else if ("Bal. Account Type" = const("Bank Account")) "Bank Account";
        }
        field(53; "Transaction No."; Integer) { }
        field(55; "Statement Status"; Option)
        {
            OptionMembers = Open,"Bank Acc. Entry Applied","Check Entry Applied",Closed;
        }
        field(56; "Statement No."; Code[20]) { }
        field(58; "Debit Amount"; Decimal) { }
        field(59; "Credit Amount"; Decimal) { }
        field(60; "Debit Amount (LCY)"; Decimal) { }
        field(61; "Credit Amount (LCY)"; Decimal) { }
        field(62; "Document Date"; Date) { ClosingDates = true; }
        field(63; "External Document No."; Code[35]) { }
        field(64; Reversed; Boolean) { }
        field(480; "Dimension Set ID"; Integer)
        {
            TableRelation = "Dimension Set Entry";
            Editable = false;
        }
    }

    keys
    {
        key(Key1; "Entry No.") { Clustered = true; }
        key(Key2; "Bank Account No.", "Posting Date") { SumIndexFields = Amount, "Amount (LCY)"; }
    }
}
