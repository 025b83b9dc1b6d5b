table 379 "Detailed Cust. Ledg. Entry"
{
    fields
    {
        field(1; "Entry No."; Integer) { }
        field(2; "Cust. Ledger Entry No."; Integer) { TableRelation = "Cust. Ledger Entry"; }
        field(3; "Entry Type"; Enum "Detailed CV Ledger Entry Type") { }
        field(4; "Posting Date"; Date) { }
        field(5; "Document Type"; Enum "Gen. Journal Document Type") { }
        field(6; "Document No."; Code[20]) { }
        field(7; Amount; Decimal) { }
        field(8; "Amount (LCY)"; Decimal) { }
        field(9; "Customer No."; Code[20]) { TableRelation = Customer; }
        field(10; "Currency Code"; Code[10]) { TableRelation = Currency; }
        field(11; "User ID"; Code[50]) { }
        field(12; "Source Code"; Code[10]) { TableRelation = "Source Code"; }
        field(13; "Transaction No."; Integer) { }
        field(16; "Debit Amount"; Decimal) { }
        field(17; "Credit Amount"; Decimal) { }
        field(18; "Debit Amount (LCY)"; Decimal) { }
        field(19; "Credit Amount (LCY)"; Decimal) { }
        field(20; "Initial Entry Due Date"; Date) { }
        field(21; "Initial Entry Global Dim. 1"; Code[20])
        {
            TableRelation = "Dimension Value".Code where("Global Dimension No." = const(1));
        }
        field(22; "Initial Entry Global Dim. 2"; Code[20])
        {
            TableRelation = "Dimension Value".Code where("Global Dimension No." = const(2));
        }
        field(35; "Initial Document Type"; Enum "Gen. Journal Document Type") { }
        field(36; "Applied Cust. Ledger Entry No."; Integer) { }
        field(37; Unapplied; Boolean) { }
        field(43; "Ledger Entry Amount"; Boolean) { Editable = false; }
    }

    keys
    {
        key(Key1; "Entry No.") { Clustered = true; }
        key(Key2; "Cust. Ledger Entry No.", "Posting Date") { }
        key(Key3; "Customer No.", "Posting Date") { SumIndexFields = Amount, "Amount (LCY)"; }
    }
}
