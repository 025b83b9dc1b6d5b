table 39 "Purchase Line"
{
    fields
    {
        field(1; "Document Type"; Enum "Purchase Document Type") { }
        field(2; "Buy-from Vendor No."; Code[20])
        {
            TableRelation = Vendor;
            Editable = false;
        }
        field(3; "Document No."; Code[20])
        {
            TableRelation = "Purchase Header"."No." where("Document Type" = field("Document Type"));
        }
        field(4; "Line No."; Integer) { }
        field(5; Type; Enum "Purchase Line Type") { }
        field(6; "No."; Code[20])
        {
            TableRelation = if (Type = const("G/L Account")) "G/L Account" where("Direct Posting" = const(true), "Account Type" = const(Posting), Blocked = const(false))
                else if (Type = const("G/L Account")) "G/L Account"
                else if (Type = const(Item), "Document Type" = filter(<> "Credit Memo" & <> "Return Order")) Item where(Blocked = const(false), "Purchasing Blocked" = const(false))
                else if (Type = const(Item), "Document Type" = filter("Credit Memo" | "Return Order")) Item where(Blocked = const(false));
            ValidateTableRelation = false;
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
        field(16; "Outstanding Quantity"; Decimal)
        {
            DecimalPlaces = 0 : 5;
            Editable = false;
        }
        field(17; "Qty. to Invoice"; Decimal) { DecimalPlaces = 0 : 5; }
        field(18; "Qty. to Receive"; Decimal) { DecimalPlaces = 0 : 5; }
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
        field(29; Amount; Decimal) { Editable = false; }
        field(30; "Amount Including VAT"; Decimal) { Editable = false; }
        field(31; "Unit Price (LCY)"; Decimal) { }
        field(32; "Allow Invoice Disc."; Boolean) { InitValue = true; }
        field(34; "Gross Weight"; Decimal) { DecimalPlaces = 0 : 5; }
        field(35; "Net Weight"; Decimal) { DecimalPlaces = 0 : 5; }
        field(40; "Shortcut Dimension 1 Code"; Code[20])
        {
            TableRelation = "Dimension Value".Code where("Global Dimension No." = const(1), Blocked = const(false));
        }
        field(41; "Shortcut Dimension 2 Code"; Code[20])
        {
            TableRelation = "Dimension Value".Code where("Global Dimension No." = const(2), Blocked = const(false));
        }
        field(57; "Outstanding Amount"; Decimal) { Editable = false; }
        field(58; "Qty. Rcd. Not Invoiced"; Decimal)
        {
            DecimalPlaces = 0 : 5;
            Editable = false;
        }
        field(60; "Quantity Received"; Decimal)
        {
            DecimalPlaces = 0 : 5;
            Editable = false;
        }
        field(61; "Quantity Invoiced"; Decimal)
        {
            DecimalPlaces = 0 : 5;
            Editable = false;
        }
        field(68; "Pay-to Vendor No."; Code[20])
        {
            TableRelation = Vendor;
            Editable = false;
        }
        field(69; "Inv. Discount Amount"; Decimal) { Editable = false; }
        field(70; "Vendor Item No."; Text[50]) { }
        field(73; "Drop Shipment"; Boolean) { Editable = false; }
        field(74; "Gen. Bus. Posting Group"; Code[20]) { TableRelation = "Gen. Business Posting Group"; }
        field(75; "Gen. Prod. Posting Group"; Code[20]) { TableRelation = "Gen. Product Posting Group"; }
        field(77; "VAT Calculation Type"; Enum "Tax Calculation Type") { Editable = false; }
        field(89; "VAT Bus. Posting Group"; Code[20]) { TableRelation = "VAT Business Posting Group"; }
        field(90; "VAT Prod. Posting Group"; Code[20]) { TableRelation = "VAT Product Posting Group"; }
        field(91; "Currency Code"; Code[10])
        {
            TableRelation = Currency;
            Editable = false;
        }
        field(92; "Outstanding Amount (LCY)"; Decimal) { Editable = false; }
        field(95; "Reserved Quantity"; Decimal)
        {
            FieldClass = FlowField;
            DecimalPlaces = 0 : 5;
            CalcFormula = sum("Reservation Entry".Quantity where(
                "Source ID" = field("Document No."),
                "Source Ref. No." = field("Line No."),
                "Source Type" = const(39),
                "Source Subtype" = field("Document Type"),
                "Reservation Status" = const(Reservation)));
            Editable = false;
        }
        field(99; "VAT Base Amount"; Decimal) { Editable = false; }
        field(100; "Unit Cost"; Decimal) { Editable = false; }
        field(103; "Line Amount"; Decimal) { }
        field(104; "VAT Difference"; Decimal) { Editable = false; }
        field(106; "VAT Identifier"; Code[20]) { Editable = false; }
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
            TableRelation = if (Type = const(Item), "No." = filter(<> '')) "Item Unit of Measure".Code where("Item No." = field("No."))
                else if (Type = filter("Charge (Item)" | "Fixed Asset" | "G/L Account")) "Unit of Measure";
        }
        field(5415; "Quantity (Base)"; Decimal) { DecimalPlaces = 0 : 5; }
        field(5416; "Outstanding Qty. (Base)"; Decimal)
        {
            DecimalPlaces = 0 : 5;
            Editable = false;
        }
        field(5709; "Item Category Code"; Code[20]) { TableRelation = "Item Category"; }
        field(5752; "Completely Received"; Boolean) { Editable = false; }
        field(5790; "Requested Receipt Date"; Date) { }
        field(5795; "Order Date"; Date) { }
    }

    keys
    {
        key(Key1; "Document Type", "Document No.", "Line No.") { Clustered = true; }
        key(Key2; Type, "No.") { }
        key(Key3; "Pay-to Vendor No.") { }
    }
}
