table 81 "Gen. Journal Line"
{
    fields
    {
        field(1; "Journal Template Name"; Code[10]) { TableRelation = "Gen. Journal Template"; }
        field(2; "Line No."; Integer) { }
        field(3; "Account Type"; Enum "Gen. Journal Account Type") { }
        field(4; "Account No."; Code[20])
        {
            TableRelation = if ("Account Type" = const("G/L Account")) "G/L Account" where("Account Type" = const(Posting), Blocked = const(false))
                else if ("Account Type" = const(Customer)) Customer
                else if ("Account Type" = const(Vendor)) Vendor
                else if ("Account Type" = const("Bank Account")) "Bank Account";
        }
        field(5; "Posting Date"; Date) { ClosingDates = true; }
        field(6; "Document Type"; Enum "Gen. Journal Document Type") { }
        field(7; "Document No."; Code[20]) { }
        field(8; Description; Text[100]) { }
        field(10; "VAT %"; Decimal)
        {
            DecimalPlaces = 0 : 5;
            MinValue = 0;
            MaxValue = 100;
            Editable = false;
        }
        field(11; "Bal. Account No."; Code[20])
        {
            TableRelation = if ("Bal. Account Type" = const("G/L Account")) "G/L Account" where("Account Type" = const(Posting), Blocked = const(false))
                else if ("Bal. Account Type" = const(Customer)) Customer
                else if ("Bal. Account Type" = const(Vendor)) Vendor
                else if ("Bal. Account Type" = const("Bank Account")) "Bank Account";
        }
        field(12; "Currency Code"; Code[10]) { TableRelation = Currency; }
        field(13; Amount; Decimal) { }
        field(14; "Debit Amount"; Decimal) { }
        field(15; "Credit Amount"; Decimal) { }
        field(16; "Amount (LCY)"; Decimal) { }
        field(17; "Balance (LCY)"; Decimal) { Editable = false; }
        field(18; "Currency Factor"; Decimal)
        {
            DecimalPlaces = 0 : 15;
            MinValue = 0;
            Editable = false;
        }
        field(22; "Bill-to/Pay-to No."; Code[20])
        {
            TableRelation = if ("Account Type" = const(Customer)) Customer
                else if ("Bal. Account Type" = const(Customer)) Customer
                else if ("Account Type" = const(Vendor)) Vendor
                else if ("Bal. Account Type" = const(Vendor)) Vendor;
            Editable = false;
        }
        field(23; "Posting Group"; Code[20])
        {
            TableRelation = if ("Account Type" = const(Customer)) "Customer Posting Group"
                else if ("Account Type" = const(Vendor)) "Vendor Posting Group";
        }
        field(24; "Shortcut Dimension 1 Code"; Code[20])
        {
            TableRelation = "Dimension Value".Code where("Global Dimension No." = const(1), Blocked = const(false));
        }
        field(25; "Shortcut Dimension 2 Code"; Code[20])
        {
            TableRelation = "Dimension Value".Code where("Global Dimension No." = const(2), Blocked = const(false));
        }
        field(26; "Salespers./Purch. Code"; Code[20])
        {
            TableRelation = "Salesperson/Purchaser" where(Blocked = const(false));
        }
        field(29; "Source Code"; Code[10])
        {
            TableRelation = "Source Code";
            Editable = false;
        }
        field(30; "System-Created Entry"; Boolean) { Editable = false; }
        field(34; "On Hold"; Code[3]) { }
        field(35; "Applies-to Doc. Type"; Enum "Gen. Journal Document Type") { }
        field(36; "Applies-to Doc. No."; Code[20]) { }
        field(38; "Due Date"; Date) { }
        field(43; Quantity; Decimal) { DecimalPlaces = 0 : 5; }
        field(44; "VAT Amount"; Decimal) { }
        field(47; "Payment Terms Code"; Code[10]) { TableRelation = "Payment Terms"; }
        field(48; "Applies-to ID"; Code[50]) { }
        field(51; "Journal Batch Name"; Code[10])
        {
            TableRelation = "Gen. Journal Batch".Name where("Journal Template Name" = field("Journal Template Name"));
        }
        field(52; "Reason Code"; Code[10]) { TableRelation = "Reason Code"; }
        field(57; "Gen. Posting Type"; Enum "General Posting Type") { }
        field(58; "Gen. Bus. Posting Group"; Code[20]) { TableRelation = "Gen. Business Posting Group"; }
        field(59; "Gen. Prod. Posting Group"; Code[20]) { TableRelation = "Gen. Product Posting Group"; }
        field(60; "VAT Calculation Type"; Enum "Tax Calculation Type") { Editable = false; }
        field(63; "Bal. Account Type"; Enum "Gen. Journal Account Type") { }
        field(71; "VAT Base Amount"; Decimal) { }
        field(73; Correction; Boolean) { }
        field(76; "Document Date"; Date) { ClosingDates = true; }
        field(77; "External Document No."; Code[35]) { }
        field(90; "VAT Bus. Posting Group"; Code[20]) { TableRelation = "VAT Business Posting Group"; }
        field(91; "VAT Prod. Posting Group"; Code[20]) { TableRelation = "VAT Product Posting Group"; }
        field(172; "Payment Method Code"; Code[10]) { TableRelation = "Payment Method"; }
        field(289; "Message to Recipient"; Text[140]) { }
        field(480; "Dimension Set ID"; Integer)
        {
            TableRelation = "Dimension Set Entry";
            Editable = false;
        }
        field(5618; Comment; Text[250]) { }
    }

    keys
    {
        key(Key1; "Journal Template Name", "Journal Batch Name", "Line No.") { Clustered = true; }
    }
}
