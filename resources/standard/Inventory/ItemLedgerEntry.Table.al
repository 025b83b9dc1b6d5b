table 32 "Item Ledger Entry"
{
    fields
    {
        field(1; "Entry No."; Integer) { }
        field(2; "Item No."; Code[20]) { TableRelation = Item; }
        field(3; "Posting Date"; Date) { }
        field(4; "Entry Type"; Enum "Item Ledger Entry Type") { }
        field(5; "Source No."; Code[20])
        {
            TableRelation = if ("Source Type" = const(Customer)) Customer
                else if ("Source Type" = const(Vendor)) Vendor
                else if ("Source Type" = const(Item)) Item;
        }
        field(6; "Document No."; Code[20]) { }
        field(7; Description; Text[100]) { }
        field(8; "Location Code"; Code[10]) { TableRelation = Location; }
        field(12; Quantity; Decimal) { DecimalPlaces = 0 : 5; }
        field(13; "Remaining Quantity"; Decimal) { DecimalPlaces = 0 : 5; }
        field(14; "Invoiced Quantity"; Decimal) { DecimalPlaces = 0 : 5; }
        field(29; Open; Boolean) { }
        field(33; "Global Dimension 1 Code"; Code[20])
        {
            TableRelation = "Dimension Value".Code where("Global Dimension No." = const(1));
        }
        field(34; "Global Dimension 2 Code"; Code[20])
        {
            TableRelation = "Dimension Value".Code where("Global Dimension No." = const(2));
        }
        field(36; Positive; Boolean) { }
        field(41; "Source Type"; Enum "Analysis Source Type") { }
        field(52; "Country/Region Code"; Code[10]) { TableRelation = "Country/Region"; }
        field(60; "Document Date"; Date) { }
        field(61; "External Document No."; Code[35]) { }
        field(79; "Document Type"; Enum "Item Ledger Document Type") { }
        field(80; "Document Line No."; Integer) { }
        field(480; "Dimension Set ID"; Integer)
        {
            TableRelation = "Dimension Set Entry";
            Editable = false;
        }
        field(5402; "Variant Code"; Code[10]) { }
        field(5404; "Qty. per Unit of Measure"; Decimal) { DecimalPlaces = 0 : 5; }
        field(5407; "Unit of Measure Code"; Code[10])
        {
            TableRelation = "Item Unit of Measure".Code where("Item No." = field("Item No."));
        }
        field(5704; "Item Category Code"; Code[20]) { TableRelation = "Item Category"; }
        field(5800; "Completely Invoiced"; Boolean) { }
        field(5804; "Cost Amount (Actual)"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = sum("Value Entry"."Cost Amount (Actual)" where(
                "Item Ledger Entry No." = field("Entry No.")));
            Editable = false;
        }
        field(5814; "Purchase Amount (Actual)"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = sum("Value Entry"."Purchase Amount (Actual)" where(
                "Item Ledger Entry No." = field("Entry No.")));
            Editable = false;
        }
        field(5816; "Sales Amount (Actual)"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = sum("Value Entry"."Sales Amount (Actual)" where(
                "Item Ledger Entry No." = field("Entry No.")));
            Editable = false;
        }
        field(6500; "Serial No."; Code[50]) { }
        field(6501; "Lot No."; Code[50]) { }
    }

    keys
    {
        key(Key1; "Entry No.") { Clustered = true; }
        key(Key2; "Item No.", "Posting Date") { SumIndexFields = Quantity; }
    }
}
