table 254 "VAT Entry"
{
    fields
    {
        field(1; "Entry No."; Integer) { Editable = false; }
        field(2; "Gen. Bus. Posting Group"; Code[20])
        {
            TableRelation = "Gen. Business Posting Group";
            Editable = false;
        }
        field(3; "Gen. Prod. Posting Group"; Code[20])
        {
            TableRelation = "Gen. Product Posting Group";
            Editable = false;
        }
        field(4; "Posting Date"; Date) { Editable = false; }
        field(5; "Document No."; Code[20]) { Editable = false; }
        field(6; "Document Type"; Enum "Gen. Journal Document Type") { Editable = false; }
        field(7; Type; Enum "General Posting Type") { Editable = false; }
        field(8; Base; Decimal) { Editable = false; }
        field(9; Amount; Decimal) { Editable = false; }
        field(10; "VAT Calculation Type"; Enum "Tax Calculation Type") { Editable = false; }
        field(12; "Bill-to/Pay-to No."; Code[20])
        {
            TableRelation = if (Type = const(Purchase)) Vendor
                else if (Type = const(Sale)) Customer;
        }
        field(14; "User ID"; Code[50]) { Editable = false; }
        field(15; "Source Code"; Code[10])
        {
            TableRelation = "Source Code";
            Editable = false;
        }
        field(18; Closed; Boolean) { Editable = false; }
        field(19; "Country/Region Code"; Code[10]) { TableRelation = "Country/Region"; }
        field(21; "Transaction No."; Integer) { Editable = false; }
        field(26; "External Document No."; Code[35]) { Editable = false; }
        field(39; "VAT Bus. Posting Group"; Code[20])
        {
            TableRelation = "VAT Business Posting Group";
            Editable = false;
        }
        field(40; "VAT Prod. Posting Group"; Code[20])
        {
            TableRelation = "VAT Product Posting Group";
            Editable = false;
        }
        field(54; "Document Date"; Date) { Editable = false; }
        field(55; "VAT Registration No."; Text[20]) { }
        field(56; Reversed; Boolean) { }
        field(86; "VAT Reporting Date"; Date) { Caption = 'VAT Date'; }
    }

    keys
    {
        key(Key1; "Entry No.") { Clustered = true; }
        key(Key2; Type, "Posting Date") { SumIndexFields = Base, Amount; }
    }
}
