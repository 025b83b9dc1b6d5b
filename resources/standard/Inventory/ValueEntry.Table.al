table 5802 "Value Entry"
{
    fields
    {
        field(1; "Entry No."; Integer) { }
        field(2; "Item No."; Code[20]) { TableRelation = Item; }
        field(3; "Posting Date"; Date) { }
        field(4; "Item Ledger Entry Type"; Enum "Item Ledger Entry Type") { }
        field(5; "Source No."; Code[20])
        {
            TableRelation = if ("Source Type" = const(Customer)) Customer
                else if ("Source Type" = const(Vendor)) Vendor
                else if ("Source Type" = const(Item)) Item;
        }
        field(6; "Document No."; Code[20]) { }
        field(7; Description; Text[100]) { }
        field(8; "Location Code"; Code[10]) { TableRelation = Location; }
        field(9; "Inventory Posting Group"; Code[20]) { TableRelation = "Inventory Posting Group"; }
        field(11; "Item Ledger Entry No."; Integer) { TableRelation = "Item Ledger Entry"; }
        field(12; "Valued Quantity"; Decimal) { DecimalPlaces = 0 : 5; }
        field(13; "Item Ledger Entry Quantity"; Decimal) { DecimalPlaces = 0 : 5; }
        field(14; "Invoiced Quantity"; Decimal) { DecimalPlaces = 0 : 5; }
        field(15; "Cost per Unit"; Decimal) { }
        field(17; "Sales Amount (Actual)"; Decimal) { }
        field(22; "Salespers./Purch. Code"; Code[20]) { TableRelation = "Salesperson/Purchaser"; }
        field(23; "Discount Amount"; Decimal) { }
        field(24; "User ID"; Code[50]) { }
        field(25; "Source Code"; Code[10]) { TableRelation = "Source Code"; }
        field(33; "Global Dimension 1 Code"; Code[20])
        {
            TableRelation = "Dimension Value".Code where("Global Dimension No." = const(1));
        }
        field(34; "Global Dimension 2 Code"; Code[20])
        {
            TableRelation = "Dimension Value".Code where("Global Dimension No." = const(2));
        }
        field(41; "Source Type"; Enum "Analysis Source Type") { }
        field(43; "Cost Amount (Actual)"; Decimal) { }
        field(45; "Cost Posted to G/L"; Decimal) { }
        field(57; "Gen. Bus. Posting Group"; Code[20]) { TableRelation = "Gen. Business Posting Group"; }
        field(58; "Gen. Prod. Posting Group"; Code[20]) { TableRelation = "Gen. Product Posting Group"; }
        field(60; "Document Date"; Date) { }
        field(79; "Document Type"; Enum "Item Ledger Document Type") { }
        field(80; "Document Line No."; Integer) { }
        field(105; "Entry Type"; Enum "Cost Entry Type") { Editable = false; }
        field(148; "Purchase Amount (Actual)"; Decimal) { }
        field(151; "Cost Amount (Expected)"; Decimal) { }
        field(480; "Dimension Set ID"; Integer)
        {
            TableRelation = "Dimension Set Entry";
            Editable = false;
        }
    }

    keys
    {
        key(Key1; "Entry No.") { Clustered = true; }
        key(Key2; "Item Ledger Entry No.") { }
        key(Key3; "Item No.", "Item Ledger Entry Type", "Posting Date")
        {
            SumIndexFields = "Invoiced Quantity", "Sales Amount (Actual)", "Cost Amount (Actual)", "Purchase Amount (Actual)";
        }
    }
}
