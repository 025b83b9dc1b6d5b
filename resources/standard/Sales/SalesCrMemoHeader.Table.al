table 114 "Sales Cr.Memo Header"
{
    fields
    {
        field(2; "Sell-to Customer No."; Code[20])
        {
            NotBlank = true;
            TableRelation = Customer;
        }
        field(3; "No."; Code[20]) { }
        field(4; "Bill-to Customer No."; Code[20])
        {
            NotBlank = true;
            TableRelation = Customer;
        }
        field(5; "Bill-to Name"; Text[100]) { }
        field(7; "Bill-to Address"; Text[100]) { }
        field(8; "Bill-to Address 2"; Text[50]) { }
        field(9; "Bill-to City"; Text[30]) { }
        field(10; "Bill-to Contact"; Text[100]) { }
        field(11; "Your Reference"; Text[35]) { }
        field(13; "Ship-to Name"; Text[100]) { }
        field(15; "Ship-to Address"; Text[100]) { }
        field(16; "Ship-to Address 2"; Text[50]) { }
        field(17; "Ship-to City"; Text[30]) { }
        field(18; "Ship-to Contact"; Text[100]) { }
        field(20; "Posting Date"; Date) { }
        field(21; "Shipment Date"; Date) { }
        field(22; "Posting Description"; Text[100]) { }
        field(23; "Payment Terms Code"; Code[10]) { TableRelation = "Payment Terms"; }
        field(24; "Due Date"; Date) { }
        field(27; "Shipment Method Code"; Code[10]) { TableRelation = "Shipment Method"; }
        field(28; "Location Code"; Code[10]) { TableRelation = Location where("Use As In-Transit" = const(false)); }
        field(29; "Shortcut Dimension 1 Code"; Code[20])
        {
            TableRelation = "Dimension Value".Code where("Global Dimension No." = const(1));
        }
        field(30; "Shortcut Dimension 2 Code"; Code[20])
        {
            TableRelation = "Dimension Value".Code where("Global Dimension No." = const(2));
        }
        field(31; "Customer Posting Group"; Code[20])
        {
            TableRelation = "Customer Posting Group";
            Editable = false;
        }
        field(32; "Currency Code"; Code[10])
        {
            TableRelation = Currency;
            Editable = false;
        }
        field(33; "Currency Factor"; Decimal)
        {
            DecimalPlaces = 0 : 15;
            MinValue = 0;
        }
        field(34; "Customer Price Group"; Code[10]) { TableRelation = "Customer Price Group"; }
        field(35; "Prices Including VAT"; Boolean) { }
        field(41; "Language Code"; Code[10]) { }
        field(43; "Salesperson Code"; Code[20]) { TableRelation = "Salesperson/Purchaser"; }
        field(47; "No. Printed"; Integer) { Editable = false; }
        field(51; "On Hold"; Code[3]) { }
        field(52; "Applies-to Doc. Type"; Enum "Gen. Journal Document Type") { }
        field(53; "Applies-to Doc. No."; Code[20]) { }
        field(60; Amount; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = sum("Sales Cr.Memo Line".Amount where("Document No." = field("No.")));
            Editable = false;
        }
        field(61; "Amount Including VAT"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = sum("Sales Cr.Memo Line"."Amount Including VAT" where("Document No." = field("No.")));
            Editable = false;
        }
        field(70; "VAT Registration No."; Text[20]) { }
        field(73; "Reason Code"; Code[10]) { TableRelation = "Reason Code"; }
        field(74; "Gen. Bus. Posting Group"; Code[20]) { TableRelation = "Gen. Business Posting Group"; }
        field(79; "Sell-to Customer Name"; Text[100]) { }
        field(81; "Sell-to Address"; Text[100]) { }
        field(82; "Sell-to Address 2"; Text[50]) { }
        field(83; "Sell-to City"; Text[30]) { }
        field(84; "Sell-to Contact"; Text[100]) { }
        field(85; "Bill-to Post Code"; Code[20])
        {
            TableRelation = "Post Code";
            ValidateTableRelation = false;
        }
        field(86; "Bill-to County"; Text[30]) { }
        field(87; "Bill-to Country/Region Code"; Code[10]) { TableRelation = "Country/Region"; }
        field(88; "Sell-to Post Code"; Code[20])
        {
            TableRelation = "Post Code";
            ValidateTableRelation = false;
        }
        field(89; "Sell-to County"; Text[30]) { }
        field(90; "Sell-to Country/Region Code"; Code[10]) { TableRelation = "Country/Region"; }
        field(91; "Ship-to Post Code"; Code[20])
        {
            TableRelation = "Post Code";
            ValidateTableRelation = false;
        }
        field(92; "Ship-to County"; Text[30]) { }
        field(93; "Ship-to Country/Region Code"; Code[10]) { TableRelation = "Country/Region"; }
        field(99; "Document Date"; Date) { }
        field(100; "External Document No."; Code[35]) { }
        field(104; "Payment Method Code"; Code[10]) { TableRelation = "Payment Method"; }
        field(108; "No. Series"; Code[20])
        {
            TableRelation = "No. Series";
            Editable = false;
        }
        field(111; "Pre-Assigned No."; Code[20]) { }
        field(112; "User ID"; Code[50]) { }
        field(113; "Source Code"; Code[10]) { TableRelation = "Source Code"; }
        field(116; "VAT Bus. Posting Group"; Code[20]) { TableRelation = "VAT Business Posting Group"; }
        field(171; "Sell-to Phone No."; Text[30]) { }
        field(172; "Sell-to E-Mail"; Text[80]) { Caption = 'Email'; }
        field(179; "VAT Reporting Date"; Date)
        {
            Caption = 'VAT Date';
            Editable = false;
        }
        field(480; "Dimension Set ID"; Integer)
        {
            TableRelation = "Dimension Set Entry";
            Editable = false;
        }
        field(1302; Paid; Boolean)
        {
            FieldClass = FlowField;
            CalcFormula = -exist("Cust. Ledger Entry" where(
                "Entry No." = field("Cust. Ledger Entry No."),
                Open = filter(true)));
            Editable = false;
        }
        field(1303; "Remaining Amount"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = sum("Detailed Cust. Ledg. Entry".Amount where(
                "Cust. Ledger Entry No." = field("Cust. Ledger Entry No.")));
            Editable = false;
        }
        field(1304; "Cust. Ledger Entry No."; Integer)
        {
            TableRelation = "Cust. Ledger Entry"."Entry No.";
            Editable = false;
        }
        field(6601; "Return Order No."; Code[20]) { }
    }

    keys
    {
        key(Key1; "No.") { Clustered = true; }
        key(Key2; "Sell-to Customer No.", "Posting Date") { }
    }

    trigger OnDelete()
    var
        SalesCrMemoLine: Record "Sales Cr.Memo Line";
    begin
        SalesCrMemoLine.SetRange("Document No.", "No.");
        SalesCrMemoLine.DeleteAll();
    end;
}
