table 83 "Item Journal Line"
{
    fields
    {
        field(1; "Journal Template Name"; Code[10]) { TableRelation = "Item Journal Template"; }
        field(2; "Line No."; Integer) { }
        field(3; "Item No."; Code[20]) { TableRelation = Item; }
        field(4; "Posting Date"; Date) { }
        field(5; "Entry Type"; Enum "Item Ledger Entry Type") { }
        field(6; "Source No."; Code[20]) { Editable = false; }
        field(7; "Document No."; Code[20]) { }
        field(8; Description; Text[100]) { }
        field(9; "Location Code"; Code[10]) { TableRelation = Location; }
        field(10; "Inventory Posting Group"; Code[20])
        {
            TableRelation = "Inventory Posting Group";
            Editable = false;
        }
        field(13; Quantity; Decimal) { DecimalPlaces = 0 : 5; }
        field(15; "Invoiced Quantity"; Decimal)
        {
            DecimalPlaces = 0 : 5;
            Editable = false;
        }
        field(16; "Unit Amount"; Decimal) { }
        field(17; "Unit Cost"; Decimal) { }
        field(18; Amount; Decimal) { }
        field(23; "Salespers./Purch. Code"; Code[20])
        {
            TableRelation = "Salesperson/Purchaser" where(Blocked = const(false));
        }
        field(26; "Source Code"; Code[10])
        {
            TableRelation = "Source Code";
            Editable = false;
        }
        field(34; "Shortcut Dimension 1 Code"; Code[20])
        {
            TableRelation = "Dimension Value".Code where("Global Dimension No." = const(1), Blocked = const(false));
        }
        field(35; "Shortcut Dimension 2 Code"; Code[20])
        {
            TableRelation = "Dimension Value".Code where("Global Dimension No." = const(2), Blocked = const(false));
        }
        field(41; "Journal Batch Name"; Code[10])
        {
            TableRelation = "Item Journal Batch".Name where("Journal Template Name" = field("Journal Template Name"));
        }
        field(42; "Reason Code"; Code[10]) { TableRelation = "Reason Code"; }
        field(50; "New Location Code"; Code[10]) { TableRelation = Location; }
        field(57; "Gen. Bus. Posting Group"; Code[20]) { TableRelation = "Gen. Business Posting Group"; }
        field(58; "Gen. Prod. Posting Group"; Code[20]) { TableRelation = "Gen. Product Posting Group"; }
        field(60; "Document Date"; Date) { }
        field(62; "External Document No."; Code[35]) { }
        field(480; "Dimension Set ID"; Integer)
        {
            TableRelation = "Dimension Set Entry";
            Editable = false;
        }
        field(5402; "Variant Code"; Code[10]) { }
        field(5404; "Qty. per Unit of Measure"; Decimal)
        {
            InitValue = 1;
            DecimalPlaces = 0 : 5;
            Editable = false;
        }
        field(5407; "Unit of Measure Code"; Code[10])
        {
            TableRelation = "Item Unit of Measure".Code where("Item No." = field("Item No."));
        }
        field(5413; "Quantity (Base)"; Decimal) { DecimalPlaces = 0 : 5; }
        field(5704; "Item Category Code"; Code[20]) { TableRelation = "Item Category"; }
    }

    keys
    {
        key(Key1; "Journal Template Name", "Journal Batch Name", "Line No.") { Clustered = true; }
    }
}
