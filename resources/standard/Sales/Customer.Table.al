table 18 Customer
{
    fields
    {
        field(1; "No."; Code[20])
        {
            trigger OnValidate()
            begin
                if ("No." <> xRec."No.") and SalesSetup.Get() then begin
                    NoSeries.TestManual(SalesSetup."Customer Nos.");
                    "No. Series" := '';
                end;
            end;
        }
        field(2; Name; Text[100])
        {
            trigger OnValidate()
            begin
                if ("Search Name" = '') or ("Search Name" = UpperCase(xRec.Name)) then
                    "Search Name" := Name;
            end;
        }
        field(3; "Search Name"; Code[100]) { }
        field(4; "Name 2"; Text[50]) { }
        field(5; Address; Text[100]) { }
        field(6; "Address 2"; Text[50]) { }
        field(7; City; Text[30]) { }
        field(8; Contact; Text[100]) { }
        field(9; "Phone No."; Text[30]) { }
        field(14; "Our Account No."; Text[20]) { }
        field(16; "Global Dimension 1 Code"; Code[20])
        {
            TableRelation = "Dimension Value".Code where("Global Dimension No." = const(1), Blocked = const(false));

            trigger OnValidate()
            begin
                if not IsTemporary() then
                    DimMgt.SaveDefaultDim(Database::Customer, "No.", 1, "Global Dimension 1 Code");
            end;
        }
        field(17; "Global Dimension 2 Code"; Code[20])
        {
            TableRelation = "Dimension Value".Code where("Global Dimension No." = const(2), Blocked = const(false));

            trigger OnValidate()
            begin
                if not IsTemporary() then
                    DimMgt.SaveDefaultDim(Database::Customer, "No.", 2, "Global Dimension 2 Code");
            end;
        }
        field(20; "Credit Limit (LCY)"; Decimal) { }
        field(21; "Customer Posting Group"; Code[20]) { TableRelation = "Customer Posting Group"; }
        field(22; "Currency Code"; Code[10]) { TableRelation = Currency; }
        field(23; "Customer Price Group"; Code[10]) { TableRelation = "Customer Price Group"; }
        field(24; "Language Code"; Code[10]) { }
        field(25; "Registration Number"; Text[50]) { Caption = 'Registration No.'; }
        field(27; "Payment Terms Code"; Code[10]) { TableRelation = "Payment Terms"; }
        field(29; "Salesperson Code"; Code[20])
        {
            TableRelation = "Salesperson/Purchaser" where(Blocked = const(false));
        }
        field(30; "Shipment Method Code"; Code[10]) { TableRelation = "Shipment Method"; }
        field(35; "Country/Region Code"; Code[10]) { TableRelation = "Country/Region"; }
        field(39; Blocked; Enum "Customer Blocked") { }
        field(42; "Print Statements"; Boolean) { }
        field(45; "Bill-to Customer No."; Code[20]) { TableRelation = Customer; }
        field(46; Priority; Integer) { }
        field(47; "Payment Method Code"; Code[10]) { TableRelation = "Payment Method"; }
        field(53; "Last Modified Date Time"; DateTime) { Editable = false; }
        field(54; "Last Date Modified"; Date) { Editable = false; }
        field(55; "Date Filter"; Date) { FieldClass = FlowFilter; }
        field(56; "Global Dimension 1 Filter"; Code[20])
        {
            FieldClass = FlowFilter;
            TableRelation = "Dimension Value".Code where("Global Dimension No." = const(1));
        }
        field(57; "Global Dimension 2 Filter"; Code[20])
        {
            FieldClass = FlowFilter;
            TableRelation = "Dimension Value".Code where("Global Dimension No." = const(2));
        }
        field(58; Balance; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = sum("Detailed Cust. Ledg. Entry".Amount where(
                "Customer No." = field("No."),
                "Initial Entry Global Dim. 1" = field("Global Dimension 1 Filter"),
                "Initial Entry Global Dim. 2" = field("Global Dimension 2 Filter"),
                "Currency Code" = field("Currency Filter")));
            Editable = false;
        }
        field(59; "Balance (LCY)"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = sum("Detailed Cust. Ledg. Entry"."Amount (LCY)" where(
                "Customer No." = field("No."),
                "Initial Entry Global Dim. 1" = field("Global Dimension 1 Filter"),
                "Initial Entry Global Dim. 2" = field("Global Dimension 2 Filter"),
                "Currency Code" = field("Currency Filter")));
            Editable = false;
        }
        field(60; "Net Change"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = sum("Detailed Cust. Ledg. Entry".Amount where(
                "Customer No." = field("No."),
                "Initial Entry Global Dim. 1" = field("Global Dimension 1 Filter"),
                "Initial Entry Global Dim. 2" = field("Global Dimension 2 Filter"),
                "Posting Date" = field("Date Filter"),
                "Currency Code" = field("Currency Filter")));
            Editable = false;
        }
        field(61; "Net Change (LCY)"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = sum("Detailed Cust. Ledg. Entry"."Amount (LCY)" where(
                "Customer No." = field("No."),
                "Initial Entry Global Dim. 1" = field("Global Dimension 1 Filter"),
                "Initial Entry Global Dim. 2" = field("Global Dimension 2 Filter"),
                "Posting Date" = field("Date Filter"),
                "Currency Code" = field("Currency Filter")));
            Editable = false;
        }
        field(62; "Sales (LCY)"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = sum("Cust. Ledger Entry"."Sales (LCY)" where(
                "Customer No." = field("No."),
                "Global Dimension 1 Code" = field("Global Dimension 1 Filter"),
                "Global Dimension 2 Code" = field("Global Dimension 2 Filter"),
                "Posting Date" = field("Date Filter"),
                "Currency Code" = field("Currency Filter")));
            Editable = false;
        }
        field(63; "Profit (LCY)"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = sum("Cust. Ledger Entry"."Profit (LCY)" where(
                "Customer No." = field("No."),
                "Global Dimension 1 Code" = field("Global Dimension 1 Filter"),
                "Global Dimension 2 Code" = field("Global Dimension 2 Filter"),
                "Posting Date" = field("Date Filter"),
                "Currency Code" = field("Currency Filter")));
            Editable = false;
        }
        field(66; "Balance Due"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = sum("Detailed Cust. Ledg. Entry".Amount where(
                "Customer No." = field("No."),
                "Initial Entry Due Date" = field(upperlimit("Date Filter")),
                "Initial Entry Global Dim. 1" = field("Global Dimension 1 Filter"),
                "Initial Entry Global Dim. 2" = field("Global Dimension 2 Filter"),
                "Currency Code" = field("Currency Filter")));
            Editable = false;
        }
        field(67; "Balance Due (LCY)"; Decimal)
        {
            Caption = 'Overdue Balance (LCY)';
            FieldClass = FlowField;
            CalcFormula = sum("Detailed Cust. Ledg. Entry"."Amount (LCY)" where(
                "Customer No." = field("No."),
                "Initial Entry Due Date" = field(upperlimit("Date Filter")),
                "Initial Entry Global Dim. 1" = field("Global Dimension 1 Filter"),
                "Initial Entry Global Dim. 2" = field("Global Dimension 2 Filter"),
                "Currency Code" = field("Currency Filter")));
            Editable = false;
        }
        field(74; "Payments (LCY)"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = -sum("Detailed Cust. Ledg. Entry"."Amount (LCY)" where(
                "Initial Document Type" = const(Payment),
                "Entry Type" = const("Initial Entry"),
                "Customer No." = field("No."),
                "Initial Entry Global Dim. 1" = field("Global Dimension 1 Filter"),
                "Initial Entry Global Dim. 2" = field("Global Dimension 2 Filter"),
                "Posting Date" = field("Date Filter"),
                "Currency Code" = field("Currency Filter")));
            Editable = false;
        }
        field(75; "Inv. Amounts (LCY)"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = sum("Detailed Cust. Ledg. Entry"."Amount (LCY)" where(
                "Initial Document Type" = const(Invoice),
                "Entry Type" = const("Initial Entry"),
                "Customer No." = field("No."),
                "Initial Entry Global Dim. 1" = field("Global Dimension 1 Filter"),
                "Initial Entry Global Dim. 2" = field("Global Dimension 2 Filter"),
                "Posting Date" = field("Date Filter"),
                "Currency Code" = field("Currency Filter")));
            Editable = false;
        }
        field(76; "Cr. Memo Amounts (LCY)"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = -sum("Detailed Cust. Ledg. Entry"."Amount (LCY)" where(
                "Initial Document Type" = const("Credit Memo"),
                "Entry Type" = const("Initial Entry"),
                "Customer No." = field("No."),
                "Initial Entry Global Dim. 1" = field("Global Dimension 1 Filter"),
                "Initial Entry Global Dim. 2" = field("Global Dimension 2 Filter"),
                "Posting Date" = field("Date Filter"),
                "Currency Code" = field("Currency Filter")));
            Editable = false;
        }
        field(78; "Outstanding Orders"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = sum("Sales Line"."Outstanding Amount" where(
                "Document Type" = const(Order),
                "Bill-to Customer No." = field("No."),
                "Shortcut Dimension 1 Code" = field("Global Dimension 1 Filter"),
                "Shortcut Dimension 2 Code" = field("Global Dimension 2 Filter"),
                "Currency Code" = field("Currency Filter")));
            Editable = false;
        }
        field(80; "Application Method"; Enum "Application Method") { }
        field(82; "Prices Including VAT"; Boolean) { }
        field(83; "Location Code"; Code[10]) { TableRelation = Location where("Use As In-Transit" = const(false)); }
        field(86; "VAT Registration No."; Text[20]) { }
        field(88; "Gen. Bus. Posting Group"; Code[20]) { TableRelation = "Gen. Business Posting Group"; }
        field(90; GLN; Code[13]) { }
        field(91; "Post Code"; Code[20])
        {
            TableRelation = if ("Country/Region Code" = const('')) "Post Code"
                else if ("Country/Region Code" = filter(<> '')) "Post Code"
                    where("Country/Region Code" = field("Country/Region Code"));
            ValidateTableRelation = false;

            trigger OnValidate()
            var
                PostCode: Record "Post Code";
            begin
                PostCode.ValidatePostCode(City, "Post Code", County, "Country/Region Code", false);
            end;
        }
        field(92; County; Text[30]) { }
        field(99; "Debit Amount (LCY)"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = sum("Detailed Cust. Ledg. Entry"."Debit Amount (LCY)" where(
                "Customer No." = field("No."),
                "Entry Type" = filter(<> Application),
                "Initial Entry Global Dim. 1" = field("Global Dimension 1 Filter"),
                "Initial Entry Global Dim. 2" = field("Global Dimension 2 Filter"),
                "Posting Date" = field("Date Filter"),
                "Currency Code" = field("Currency Filter")));
            Editable = false;
        }
        field(100; "Credit Amount (LCY)"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = sum("Detailed Cust. Ledg. Entry"."Credit Amount (LCY)" where(
                "Customer No." = field("No."),
                "Entry Type" = filter(<> Application),
                "Initial Entry Global Dim. 1" = field("Global Dimension 1 Filter"),
                "Initial Entry Global Dim. 2" = field("Global Dimension 2 Filter"),
                "Posting Date" = field("Date Filter"),
                "Currency Code" = field("Currency Filter")));
            Editable = false;
        }
        field(102; "E-Mail"; Text[80]) { Caption = 'Email'; }
        field(103; "Home Page"; Text[255]) { }
        field(107; "No. Series"; Code[20])
        {
            TableRelation = "No. Series";
            Editable = false;
        }
        field(110; "VAT Bus. Posting Group"; Code[20]) { TableRelation = "VAT Business Posting Group"; }
        field(111; "Currency Filter"; Code[10])
        {
            FieldClass = FlowFilter;
            TableRelation = Currency;
        }
        field(113; "Outstanding Orders (LCY)"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = sum("Sales Line"."Outstanding Amount (LCY)" where(
                "Document Type" = const(Order),
                "Bill-to Customer No." = field("No."),
                "Shortcut Dimension 1 Code" = field("Global Dimension 1 Filter"),
                "Shortcut Dimension 2 Code" = field("Global Dimension 2 Filter"),
                "Currency Code" = field("Currency Filter")));
            Editable = false;
        }
        field(125; "Outstanding Invoices (LCY)"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = sum("Sales Line"."Outstanding Amount (LCY)" where(
                "Document Type" = const(Invoice),
                "Bill-to Customer No." = field("No."),
                "Shortcut Dimension 1 Code" = field("Global Dimension 1 Filter"),
                "Shortcut Dimension 2 Code" = field("Global Dimension 2 Filter"),
                "Currency Code" = field("Currency Filter")));
            Editable = false;
        }
        field(132; "Partner Type"; Enum "Partner Type") { }
        field(150; "Privacy Blocked"; Boolean) { }
        field(5050; "Contact Type"; Enum "Contact Type") { }
        field(5061; "Mobile Phone No."; Text[30]) { }
        field(5750; "Shipping Advice"; Enum "Sales Header Shipping Advice") { }
        field(7001; "Allow Line Disc."; Boolean) { InitValue = true; }
        field(7173; "No. of Orders"; Integer)
        {
            FieldClass = FlowField;
            CalcFormula = count("Sales Header" where(
                "Document Type" = const(Order),
                "Sell-to Customer No." = field("No.")));
            Editable = false;
        }
        field(7178; "No. of Pstd. Invoices"; Integer)
        {
            FieldClass = FlowField;
            CalcFormula = count("Sales Invoice Header" where("Sell-to Customer No." = field("No.")));
            Editable = false;
        }
    }

    keys
    {
        key(Key1; "No.") { Clustered = true; }
        key(Key2; "Search Name") { }
    }

    trigger OnInsert()
    var
        Existing: Record Customer;
    begin
        if "No." = '' then begin
            if SalesSetup.Get() then;
            SalesSetup.TestField("Customer Nos.");
            "No. Series" := SalesSetup."Customer Nos.";
            repeat
                "No." := NoSeries.GetNextNo("No. Series");
            until not Existing.Get("No.");
        end;
        DimMgt.UpdateDefaultDim(Database::Customer, "No.", "Global Dimension 1 Code", "Global Dimension 2 Code");
        SetLastModified();
    end;

    trigger OnModify()
    begin
        SetLastModified();
    end;

    trigger OnRename()
    begin
        DocumentAttachment.MoveAttachments(Database::Customer, xRec."No.", "No.");
        DimMgt.RenameDefaultDim(Database::Customer, xRec."No.", "No.");
        SetLastModified();
    end;

    trigger OnDelete()
    var
        CustLedgerEntry: Record "Cust. Ledger Entry";
        SalesHeader: Record "Sales Header";
    begin
        CustLedgerEntry.SetRange("Customer No.", "No.");
        if not CustLedgerEntry.IsEmpty() then
            Error(InUseErr, "No.", CustLedgerEntry.TableCaption());
        SalesHeader.FilterGroup(-1);
        SalesHeader.SetRange("Sell-to Customer No.", "No.");
        SalesHeader.SetRange("Bill-to Customer No.", "No.");
        if not SalesHeader.IsEmpty() then
            Error(InUseErr, "No.", SalesHeader.TableCaption());
        DocumentAttachment.DeleteAttachments(Database::Customer, "No.");
        DimMgt.DeleteDefaultDim(Database::Customer, "No.");
    end;

    var
        DocumentAttachment: Record "Document Attachment";
        SalesSetup: Record "Sales & Receivables Setup";
        NoSeries: Codeunit "No. Series";
        DimMgt: Codeunit DimensionManagement;
        InUseErr: Label 'You cannot delete customer %1, because it has rows in %2.';
        BlockedErr: Label 'You cannot create this type of document when Customer %1 is blocked with type %2.';

    procedure CheckBlockedCustOnDocs(Cust: Record Customer; DocType: Enum "Sales Document Type"; Shipment: Boolean; Transaction: Boolean)
    var
        Refused: Boolean;
    begin
        Cust.TestField("Privacy Blocked", false);
        case Cust.Blocked of
            Cust.Blocked::All:
                Refused := true;
            Cust.Blocked::Invoice:
                Refused := not (DocType in [DocType::"Credit Memo", DocType::"Return Order"]);
            Cust.Blocked::Ship:
                Refused := not (DocType in [DocType::"Credit Memo", DocType::"Return Order"]) and (Shipment or not Transaction);
        end;
        if Refused then
            Error(BlockedErr, Cust."No.", Cust.Blocked);
    end;

    procedure CheckBlockedCustOnJnls(Cust: Record Customer; DocType: Enum "Gen. Journal Document Type"; Transaction: Boolean)
    begin
        Cust.TestField("Privacy Blocked", false);
        if (Cust.Blocked = Cust.Blocked::All) or ((Cust.Blocked = Cust.Blocked::Invoice) and (DocType in [DocType::" ", DocType::Invoice])) then
            Error(BlockedErr, Cust."No.", Cust.Blocked);
    end;

    /// What the customer owes, and will owe when its open orders and invoices are posted.
    procedure GetTotalAmountLCY(): Decimal
    begin
        CalcFields("Balance (LCY)", "Outstanding Orders (LCY)", "Outstanding Invoices (LCY)");
        exit("Balance (LCY)" + "Outstanding Orders (LCY)" + "Outstanding Invoices (LCY)");
    end;

    procedure CalcAvailableCredit(): Decimal
    begin
        if "Credit Limit (LCY)" <> 0 then
            exit("Credit Limit (LCY)" - GetTotalAmountLCY());
    end;

    local procedure SetLastModified()
    begin
        "Last Modified Date Time" := CurrentDateTime();
        "Last Date Modified" := Today();
    end;
}
