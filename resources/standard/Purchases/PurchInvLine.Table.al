table 123 "Purch. Inv. Line"
{
    fields
    {
        field(2; "Buy-from Vendor No."; Code[20])
        {
            TableRelation = Vendor;
            Editable = false;
        }
        field(3; "Document No."; Code[20]) { TableRelation = "Purch. Inv. Header"; }
        field(4; "Line No."; Integer) { }
        field(5; Type; Enum "Purchase Line Type") { }
        field(6; "No."; Code[20])
        {
            TableRelation = if (Type = const("G/L Account")) "G/L Account"
                else if (Type = const(Item)) Item;
        }
        field(7; "Location Code"; Code[10]) { TableRelation = Location where("Use As In-Transit" = const(false)); }
        field(8; "Posting Group"; Code[20])
        {
            TableRelation = if (Type = const(Item)) "Inventory Posting Group";
            Editable = false;
        }
        field(10; "Expected Receipt Date"; Date) { }
        field(11; Description; Text[100]) { }
        field(12; "Description 2"; Text[50]) { }
        field(13; "Unit of Measure"; Text[50]) { }
        field(15; Quantity; Decimal) { DecimalPlaces = 0 : 5; }
        field(22; "Direct Unit Cost"; Decimal) { }
        field(23; "Unit Cost (LCY)"; Decimal) { }
        field(25; "VAT %"; Decimal)
        {
            DecimalPlaces = 0 : 5;
            Editable = false;
        }
        field(27; "Line Discount %"; Decimal)
        {
            DecimalPlaces = 0 : 5;
            MinValue = 0;
            MaxValue = 100;
        }
        field(28; "Line Discount Amount"; Decimal) { }
        field(29; Amount; Decimal) { }
        field(30; "Amount Including VAT"; Decimal) { }
        field(31; "Unit Price (LCY)"; Decimal) { }
        field(32; "Allow Invoice Disc."; Boolean) { InitValue = true; }
        field(34; "Gross Weight"; Decimal) { DecimalPlaces = 0 : 5; }
        field(35; "Net Weight"; Decimal) { DecimalPlaces = 0 : 5; }
        field(40; "Shortcut Dimension 1 Code"; Code[20])
        {
            TableRelation = "Dimension Value".Code where("Global Dimension No." = const(1));
        }
        field(41; "Shortcut Dimension 2 Code"; Code[20])
        {
            TableRelation = "Dimension Value".Code where("Global Dimension No." = const(2));
        }
        field(65; "Order No."; Code[20]) { }
        field(66; "Order Line No."; Integer) { }
        field(68; "Pay-to Vendor No."; Code[20])
        {
            TableRelation = Vendor;
            Editable = false;
        }
        field(69; "Inv. Discount Amount"; Decimal) { }
        field(70; "Vendor Item No."; Text[50]) { }
        field(74; "Gen. Bus. Posting Group"; Code[20]) { TableRelation = "Gen. Business Posting Group"; }
        field(75; "Gen. Prod. Posting Group"; Code[20]) { TableRelation = "Gen. Product Posting Group"; }
        field(77; "VAT Calculation Type"; Enum "Tax Calculation Type") { }
        field(89; "VAT Bus. Posting Group"; Code[20]) { TableRelation = "VAT Business Posting Group"; }
        field(90; "VAT Prod. Posting Group"; Code[20]) { TableRelation = "VAT Product Posting Group"; }
        field(99; "VAT Base Amount"; Decimal) { Editable = false; }
        field(100; "Unit Cost"; Decimal) { Editable = false; }
        field(103; "Line Amount"; Decimal) { }
        field(104; "VAT Difference"; Decimal) { }
        field(106; "VAT Identifier"; Code[20]) { Editable = false; }
        field(131; "Posting Date"; Date) { }
        field(480; "Dimension Set ID"; Integer)
        {
            TableRelation = "Dimension Set Entry";
            Editable = false;
        }
        field(5402; "Variant Code"; Code[10]) { }
        field(5404; "Qty. per Unit of Measure"; Decimal)
        {
            DecimalPlaces = 0 : 5;
            Editable = false;
        }
        field(5407; "Unit of Measure Code"; Code[10])
        {
            TableRelation = if (Type = const(Item)) "Item Unit of Measure".Code where("Item No." = field("No."))
                else "Unit of Measure";
        }
        field(5415; "Quantity (Base)"; Decimal) { DecimalPlaces = 0 : 5; }
        field(5709; "Item Category Code"; Code[20]) { TableRelation = if (Type = const(Item)) "Item Category"; }
    }

    keys
    {
        key(Key1; "Document No.", "Line No.") { Clustered = true; }
    }
}
