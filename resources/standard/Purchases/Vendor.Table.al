table 23 Vendor
{
    fields
    {
        field(1; "No."; Code[20])
        {
            trigger OnValidate()
            begin
                if ("No." <> xRec."No.") and PurchSetup.Get() then begin
                    NoSeries.TestManual(PurchSetup."Vendor Nos.");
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
                    DimMgt.SaveDefaultDim(Database::Vendor, "No.", 1, "Global Dimension 1 Code");
            end;
        }
        field(17; "Global Dimension 2 Code"; Code[20])
        {
            TableRelation = "Dimension Value".Code where("Global Dimension No." = const(2), Blocked = const(false));

            trigger OnValidate()
            begin
                if not IsTemporary() then
                    DimMgt.SaveDefaultDim(Database::Vendor, "No.", 2, "Global Dimension 2 Code");
            end;
        }
        field(21; "Vendor Posting Group"; Code[20]) { TableRelation = "Vendor Posting Group"; }
        field(22; "Currency Code"; Code[10]) { TableRelation = Currency; }
        field(24; "Language Code"; Code[10]) { }
        field(25; "Registration Number"; Text[50]) { Caption = 'Registration No.'; }
        field(27; "Payment Terms Code"; Code[10]) { TableRelation = "Payment Terms"; }
        field(29; "Purchaser Code"; Code[20]) { TableRelation = "Salesperson/Purchaser" where(Blocked = const(false)); }
        field(30; "Shipment Method Code"; Code[10]) { TableRelation = "Shipment Method"; }
        field(35; "Country/Region Code"; Code[10]) { TableRelation = "Country/Region"; }
        field(39; Blocked; Enum "Vendor Blocked") { }
        field(45; "Pay-to Vendor No."; Code[20]) { TableRelation = Vendor; }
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
            CalcFormula = -sum("Detailed Vendor Ledg. Entry".Amount where(
                "Vendor No." = field("No."),
                "Initial Entry Global Dim. 1" = field("Global Dimension 1 Filter"),
                "Initial Entry Global Dim. 2" = field("Global Dimension 2 Filter"),
                "Currency Code" = field("Currency Filter")));
            Editable = false;
        }
        field(59; "Balance (LCY)"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = -sum("Detailed Vendor Ledg. Entry"."Amount (LCY)" where(
                "Vendor No." = field("No."),
                "Initial Entry Global Dim. 1" = field("Global Dimension 1 Filter"),
                "Initial Entry Global Dim. 2" = field("Global Dimension 2 Filter"),
                "Currency Code" = field("Currency Filter")));
            Editable = false;
        }
        field(60; "Net Change"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = -sum("Detailed Vendor Ledg. Entry".Amount where(
                "Vendor No." = field("No."),
                "Initial Entry Global Dim. 1" = field("Global Dimension 1 Filter"),
                "Initial Entry Global Dim. 2" = field("Global Dimension 2 Filter"),
                "Posting Date" = field("Date Filter"),
                "Currency Code" = field("Currency Filter")));
            Editable = false;
        }
        field(61; "Net Change (LCY)"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = -sum("Detailed Vendor Ledg. Entry"."Amount (LCY)" where(
                "Vendor No." = field("No."),
                "Initial Entry Global Dim. 1" = field("Global Dimension 1 Filter"),
                "Initial Entry Global Dim. 2" = field("Global Dimension 2 Filter"),
                "Posting Date" = field("Date Filter"),
                "Currency Code" = field("Currency Filter")));
            Editable = false;
        }
        field(62; "Purchases (LCY)"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = -sum("Vendor Ledger Entry"."Purchase (LCY)" where(
                "Vendor No." = field("No."),
                "Global Dimension 1 Code" = field("Global Dimension 1 Filter"),
                "Global Dimension 2 Code" = field("Global Dimension 2 Filter"),
                "Posting Date" = field("Date Filter"),
                "Currency Code" = field("Currency Filter")));
            Editable = false;
        }
        field(66; "Balance Due"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = -sum("Detailed Vendor Ledg. Entry".Amount where(
                "Vendor No." = field("No."),
                "Initial Entry Due Date" = field(upperlimit("Date Filter")),
                "Initial Entry Global Dim. 1" = field("Global Dimension 1 Filter"),
                "Initial Entry Global Dim. 2" = field("Global Dimension 2 Filter"),
                "Currency Code" = field("Currency Filter")));
            Editable = false;
        }
        field(67; "Balance Due (LCY)"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = -sum("Detailed Vendor Ledg. Entry"."Amount (LCY)" where(
                "Vendor No." = field("No."),
                "Initial Entry Due Date" = field(upperlimit("Date Filter")),
                "Initial Entry Global Dim. 1" = field("Global Dimension 1 Filter"),
                "Initial Entry Global Dim. 2" = field("Global Dimension 2 Filter"),
                "Currency Code" = field("Currency Filter")));
            Editable = false;
        }
        field(74; "Payments (LCY)"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = sum("Detailed Vendor Ledg. Entry"."Amount (LCY)" where(
                "Initial Document Type" = const(Payment),
                "Entry Type" = const("Initial Entry"),
                "Vendor No." = field("No."),
                "Initial Entry Global Dim. 1" = field("Global Dimension 1 Filter"),
                "Initial Entry Global Dim. 2" = field("Global Dimension 2 Filter"),
                "Posting Date" = field("Date Filter"),
                "Currency Code" = field("Currency Filter")));
            Editable = false;
        }
        field(75; "Inv. Amounts (LCY)"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = -sum("Detailed Vendor Ledg. Entry"."Amount (LCY)" where(
                "Initial Document Type" = const(Invoice),
                "Entry Type" = const("Initial Entry"),
                "Vendor No." = field("No."),
                "Initial Entry Global Dim. 1" = field("Global Dimension 1 Filter"),
                "Initial Entry Global Dim. 2" = field("Global Dimension 2 Filter"),
                "Posting Date" = field("Date Filter"),
                "Currency Code" = field("Currency Filter")));
            Editable = false;
        }
        field(76; "Cr. Memo Amounts (LCY)"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = sum("Detailed Vendor Ledg. Entry"."Amount (LCY)" where(
                "Initial Document Type" = const("Credit Memo"),
                "Entry Type" = const("Initial Entry"),
                "Vendor No." = field("No."),
                "Initial Entry Global Dim. 1" = field("Global Dimension 1 Filter"),
                "Initial Entry Global Dim. 2" = field("Global Dimension 2 Filter"),
                "Posting Date" = field("Date Filter"),
                "Currency Code" = field("Currency Filter")));
            Editable = false;
        }
        field(78; "Outstanding Orders"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = sum("Purchase Line"."Outstanding Amount" where(
                "Document Type" = const(Order),
                "Pay-to Vendor No." = field("No."),
                "Shortcut Dimension 1 Code" = field("Global Dimension 1 Filter"),
                "Shortcut Dimension 2 Code" = field("Global Dimension 2 Filter"),
                "Currency Code" = field("Currency Filter")));
            Editable = false;
        }
        field(80; "Application Method"; Enum "Application Method") { }
        field(82; "Prices Including VAT"; Boolean) { }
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
            CalcFormula = sum("Detailed Vendor Ledg. Entry"."Debit Amount (LCY)" where(
                "Vendor No." = field("No."),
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
            CalcFormula = sum("Detailed Vendor Ledg. Entry"."Credit Amount (LCY)" where(
                "Vendor No." = field("No."),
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
            CalcFormula = sum("Purchase Line"."Outstanding Amount (LCY)" where(
                "Document Type" = const(Order),
                "Pay-to Vendor No." = field("No."),
                "Shortcut Dimension 1 Code" = field("Global Dimension 1 Filter"),
                "Shortcut Dimension 2 Code" = field("Global Dimension 2 Filter"),
                "Currency Code" = field("Currency Filter")));
            Editable = false;
        }
        field(126; "Outstanding Invoices (LCY)"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = sum("Purchase Line"."Outstanding Amount (LCY)" where(
                "Document Type" = const(Invoice),
                "Pay-to Vendor No." = field("No."),
                "Shortcut Dimension 1 Code" = field("Global Dimension 1 Filter"),
                "Shortcut Dimension 2 Code" = field("Global Dimension 2 Filter"),
                "Currency Code" = field("Currency Filter")));
            Editable = false;
        }
        field(132; "Partner Type"; Enum "Partner Type") { }
        field(150; "Privacy Blocked"; Boolean) { }
        field(5061; "Mobile Phone No."; Text[30]) { }
        field(5701; "Location Code"; Code[10]) { TableRelation = Location where("Use As In-Transit" = const(false)); }
        field(5790; "Lead Time Calculation"; DateFormula) { }
        field(7178; "No. of Pstd. Invoices"; Integer)
        {
            FieldClass = FlowField;
            CalcFormula = count("Purch. Inv. Header" where("Buy-from Vendor No." = field("No.")));
            Editable = false;
        }
        field(7191; "No. of Orders"; Integer)
        {
            FieldClass = FlowField;
            CalcFormula = count("Purchase Header" where(
                "Document Type" = const(Order),
                "Buy-from Vendor No." = field("No.")));
        }
    }

    keys
    {
        key(Key1; "No.") { Clustered = true; }
        key(Key2; "Search Name") { }
    }

    trigger OnInsert()
    var
        Existing: Record Vendor;
    begin
        if "No." = '' then begin
            if PurchSetup.Get() then;
            PurchSetup.TestField("Vendor Nos.");
            "No. Series" := PurchSetup."Vendor Nos.";
            repeat
                "No." := NoSeries.GetNextNo("No. Series");
            until not Existing.Get("No.");
        end;
        DimMgt.UpdateDefaultDim(Database::Vendor, "No.", "Global Dimension 1 Code", "Global Dimension 2 Code");
        SetLastModified();
    end;

    trigger OnModify()
    begin
        SetLastModified();
    end;

    trigger OnRename()
    begin
        DocumentAttachment.MoveAttachments(Database::Vendor, xRec."No.", "No.");
        DimMgt.RenameDefaultDim(Database::Vendor, xRec."No.", "No.");
        SetLastModified();
    end;

    trigger OnDelete()
    var
        VendorLedgerEntry: Record "Vendor Ledger Entry";
        PurchaseHeader: Record "Purchase Header";
    begin
        VendorLedgerEntry.SetRange("Vendor No.", "No.");
        if not VendorLedgerEntry.IsEmpty() then
            Error(InUseErr, "No.", VendorLedgerEntry.TableCaption());
        PurchaseHeader.FilterGroup(-1);
        PurchaseHeader.SetRange("Buy-from Vendor No.", "No.");
        PurchaseHeader.SetRange("Pay-to Vendor No.", "No.");
        if not PurchaseHeader.IsEmpty() then
            Error(InUseErr, "No.", PurchaseHeader.TableCaption());
        DocumentAttachment.DeleteAttachments(Database::Vendor, "No.");
        DimMgt.DeleteDefaultDim(Database::Vendor, "No.");
    end;

    var
        DocumentAttachment: Record "Document Attachment";
        PurchSetup: Record "Purchases & Payables Setup";
        NoSeries: Codeunit "No. Series";
        DimMgt: Codeunit DimensionManagement;
        InUseErr: Label 'You cannot delete vendor %1, because it has rows in %2.';
        BlockedErr: Label 'You cannot create this type of document when Vendor %1 is blocked with type %2.';

    procedure CheckBlockedVendOnDocs(Vend: Record Vendor; Transaction: Boolean)
    begin
        Vend.TestField("Privacy Blocked", false);
        if Vend.Blocked = Vend.Blocked::All then
            Error(BlockedErr, Vend."No.", Vend.Blocked);
    end;

    procedure CheckBlockedVendOnJnls(Vend: Record Vendor; DocType: Enum "Gen. Journal Document Type"; Transaction: Boolean)
    begin
        CheckBlockedVendOnDocs(Vend, Transaction);
        if (Vend.Blocked = Vend.Blocked::Payment) and (DocType = DocType::Payment) then
            Error(BlockedErr, Vend."No.", Vend.Blocked);
    end;

    local procedure SetLastModified()
    begin
        "Last Modified Date Time" := CurrentDateTime();
        "Last Date Modified" := Today();
    end;
}
