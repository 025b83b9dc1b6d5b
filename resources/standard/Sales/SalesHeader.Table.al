table 36 "Sales Header"
{
    fields
    {
        field(1; "Document Type"; Enum "Sales Document Type") { }
        field(2; "Sell-to Customer No."; Code[20])
        {
            TableRelation = Customer;

            trigger OnValidate()
            var
                Customer: Record Customer;
            begin
                CheckChange(FieldCaption("Sell-to Customer No."), "Sell-to Customer No." <> xRec."Sell-to Customer No.");
                GetUsableCustomer("Sell-to Customer No.", Customer);
                InitRecord();
                "Sell-to Customer Name" := Customer.Name;
                "Sell-to Address" := Customer.Address;
                "Sell-to Address 2" := Customer."Address 2";
                "Sell-to City" := Customer.City;
                "Sell-to Post Code" := Customer."Post Code";
                "Sell-to County" := Customer.County;
                "Sell-to Country/Region Code" := Customer."Country/Region Code";
                "Sell-to Contact" := Customer.Contact;
                "Sell-to Phone No." := Customer."Phone No.";
                "Sell-to E-Mail" := Customer."E-Mail";
                "Shipping Advice" := Customer."Shipping Advice";
                "Ship-to Name" := Customer.Name;
                "Ship-to Address" := Customer.Address;
                "Ship-to Address 2" := Customer."Address 2";
                "Ship-to City" := Customer.City;
                "Ship-to Post Code" := Customer."Post Code";
                "Ship-to County" := Customer.County;
                "Ship-to Country/Region Code" := Customer."Country/Region Code";
                "Ship-to Contact" := Customer.Contact;
                "Shipment Method Code" := Customer."Shipment Method Code";
                "Location Code" := Customer."Location Code";
                if Customer."Bill-to Customer No." = '' then
                    Validate("Bill-to Customer No.", Customer."No.")
                else
                    Validate("Bill-to Customer No.", Customer."Bill-to Customer No.");
            end;
        }
        field(3; "No."; Code[20])
        {
            trigger OnValidate()
            begin
                if "No." <> xRec."No." then begin
                    NoSeries.TestManual(GetNoSeriesCode());
                    "No. Series" := '';
                end;
            end;
        }
        field(4; "Bill-to Customer No."; Code[20])
        {
            NotBlank = true;
            TableRelation = Customer;

            trigger OnValidate()
            var
                Customer: Record Customer;
            begin
                CheckChange(FieldCaption("Bill-to Customer No."), "Bill-to Customer No." <> xRec."Bill-to Customer No.");
                GetUsableCustomer("Bill-to Customer No.", Customer);
                "Bill-to Name" := Customer.Name;
                "Bill-to Address" := Customer.Address;
                "Bill-to Address 2" := Customer."Address 2";
                "Bill-to City" := Customer.City;
                "Bill-to Post Code" := Customer."Post Code";
                "Bill-to County" := Customer.County;
                "Bill-to Country/Region Code" := Customer."Country/Region Code";
                "Bill-to Contact" := Customer.Contact;
                "Customer Posting Group" := Customer."Customer Posting Group";
                "Gen. Bus. Posting Group" := Customer."Gen. Bus. Posting Group";
                "VAT Registration No." := Customer."VAT Registration No.";
                "Customer Price Group" := Customer."Customer Price Group";
                "Payment Method Code" := Customer."Payment Method Code";
                "Language Code" := Customer."Language Code";
                "Salesperson Code" := Customer."Salesperson Code";
                Validate("VAT Bus. Posting Group", Customer."VAT Bus. Posting Group");
                Validate("Prices Including VAT", Customer."Prices Including VAT");
                Validate("Currency Code", Customer."Currency Code");
                Validate("Payment Terms Code", Customer."Payment Terms Code");
                CreateDim();
            end;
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
        field(19; "Order Date"; Date) { }
        field(20; "Posting Date"; Date)
        {
            trigger OnValidate()
            begin
                TestField("Posting Date");
                "VAT Reporting Date" := "Posting Date";
                Validate("Document Date", "Posting Date");
                UpdateCurrencyFactor();
            end;
        }
        field(21; "Shipment Date"; Date) { }
        field(22; "Posting Description"; Text[100]) { }
        field(23; "Payment Terms Code"; Code[10])
        {
            TableRelation = "Payment Terms";

            trigger OnValidate()
            begin
                UpdateDueDate();
            end;
        }
        field(24; "Due Date"; Date) { }
        field(27; "Shipment Method Code"; Code[10]) { TableRelation = "Shipment Method"; }
        field(28; "Location Code"; Code[10]) { TableRelation = Location where("Use As In-Transit" = const(false)); }
        field(29; "Shortcut Dimension 1 Code"; Code[20])
        {
            TableRelation = "Dimension Value".Code where("Global Dimension No." = const(1), Blocked = const(false));

            trigger OnValidate()
            begin
                ValidateShortcutDimCode(1, "Shortcut Dimension 1 Code");
            end;
        }
        field(30; "Shortcut Dimension 2 Code"; Code[20])
        {
            TableRelation = "Dimension Value".Code where("Global Dimension No." = const(2), Blocked = const(false));

            trigger OnValidate()
            begin
                ValidateShortcutDimCode(2, "Shortcut Dimension 2 Code");
            end;
        }
        field(31; "Customer Posting Group"; Code[20]) { TableRelation = "Customer Posting Group"; }
        field(32; "Currency Code"; Code[10])
        {
            TableRelation = Currency;

            trigger OnValidate()
            begin
                CheckChange(FieldCaption("Currency Code"), "Currency Code" <> xRec."Currency Code");
                UpdateCurrencyFactor();
            end;
        }
        field(33; "Currency Factor"; Decimal)
        {
            DecimalPlaces = 0 : 15;
            MinValue = 0;
            Editable = false;

            trigger OnValidate()
            var
                SalesLine: Record "Sales Line";
            begin
                if "Currency Code" <> '' then
                    TestField("Currency Factor");
                if ("Currency Factor" <> xRec."Currency Factor") and FindLines(SalesLine) then
                    repeat
                        SalesLine.UpdateOutstandingAmountLCY(Rec);
                        SalesLine.Modify();
                    until SalesLine.Next() = 0;
            end;
        }
        field(34; "Customer Price Group"; Code[10]) { TableRelation = "Customer Price Group"; }
        field(35; "Prices Including VAT"; Boolean)
        {
            trigger OnValidate()
            begin
                CheckChange(FieldCaption("Prices Including VAT"), "Prices Including VAT" <> xRec."Prices Including VAT");
            end;
        }
        field(41; "Language Code"; Code[10]) { }
        field(43; "Salesperson Code"; Code[20])
        {
            TableRelation = "Salesperson/Purchaser" where(Blocked = const(false));
        }
        field(51; "On Hold"; Code[3]) { }
        field(52; "Applies-to Doc. Type"; Enum "Gen. Journal Document Type") { }
        field(53; "Applies-to Doc. No."; Code[20]) { }
        field(60; Amount; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = sum("Sales Line".Amount where(
                "Document Type" = field("Document Type"),
                "Document No." = field("No.")));
            Editable = false;
        }
        field(61; "Amount Including VAT"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = sum("Sales Line"."Amount Including VAT" where(
                "Document Type" = field("Document Type"),
                "Document No." = field("No.")));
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
            TableRelation = if ("Sell-to Country/Region Code" = const('')) "Post Code"
                else if ("Sell-to Country/Region Code" = filter(<> '')) "Post Code"
                    where("Country/Region Code" = field("Sell-to Country/Region Code"));
            ValidateTableRelation = false;
        }
        field(89; "Sell-to County"; Text[30]) { }
        field(90; "Sell-to Country/Region Code"; Code[10]) { TableRelation = "Country/Region"; }
        field(91; "Ship-to Post Code"; Code[20])
        {
            TableRelation = if ("Ship-to Country/Region Code" = const('')) "Post Code"
                else if ("Ship-to Country/Region Code" = filter(<> '')) "Post Code"
                    where("Country/Region Code" = field("Ship-to Country/Region Code"));
            ValidateTableRelation = false;

            trigger OnValidate()
            var
                PostCode: Record "Post Code";
            begin
                PostCode.ValidatePostCode("Ship-to City", "Ship-to Post Code", "Ship-to County", "Ship-to Country/Region Code", false);
            end;
        }
        field(92; "Ship-to County"; Text[30]) { }
        field(93; "Ship-to Country/Region Code"; Code[10]) { TableRelation = "Country/Region"; }
        field(99; "Document Date"; Date)
        {
            trigger OnValidate()
            begin
                UpdateDueDate();
            end;
        }
        field(100; "External Document No."; Code[35]) { }
        field(104; "Payment Method Code"; Code[10]) { TableRelation = "Payment Method"; }
        field(107; "No. Series"; Code[20])
        {
            TableRelation = "No. Series";
            Editable = false;
        }
        field(116; "VAT Bus. Posting Group"; Code[20])
        {
            TableRelation = "VAT Business Posting Group";

            trigger OnValidate()
            begin
                CheckChange(FieldCaption("VAT Bus. Posting Group"), "VAT Bus. Posting Group" <> xRec."VAT Bus. Posting Group");
            end;
        }
        field(120; Status; Enum "Sales Document Status") { Editable = false; }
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

            trigger OnValidate()
            begin
                DimMgt.UpdateGlobalDimFromDimSetID("Dimension Set ID", "Shortcut Dimension 1 Code", "Shortcut Dimension 2 Code");
            end;
        }
        field(5750; "Shipping Advice"; Enum "Sales Header Shipping Advice") { }
        field(5752; "Completely Shipped"; Boolean)
        {
            FieldClass = FlowField;
            CalcFormula = min("Sales Line"."Completely Shipped" where(
                "Document Type" = field("Document Type"),
                "Document No." = field("No."),
                Type = filter(<> " ")));
            Editable = false;
        }
        field(5790; "Requested Delivery Date"; Date) { }
        field(5791; "Promised Delivery Date"; Date) { }
        field(9000; "Assigned User ID"; Code[50]) { }
    }

    keys
    {
        key(Key1; "Document Type", "No.") { Clustered = true; }
        key(Key2; "Sell-to Customer No.") { }
    }

    trigger OnInsert()
    var
        Existing: Record "Sales Header";
    begin
        InitRecord();
        if "No." = '' then begin
            "No. Series" := GetNoSeriesCode();
            if "No. Series" = '' then
                Error(NoSeriesErr, SalesSetup.TableCaption(), "Document Type");
            repeat
                "No." := NoSeries.GetNextNo("No. Series", "Posting Date");
            until not Existing.Get("Document Type", "No.");
        end;
        if "Posting Description" = '' then
            "Posting Description" := StrSubstNo('%1 %2', "Document Type", "No.");
    end;

    trigger OnRename()
    begin
        Error(RenameErr, TableCaption());
    end;

    trigger OnDelete()
    var
        SalesLine: Record "Sales Line";
        DocumentAttachment: Record "Document Attachment";
    begin
        SalesLine.SuspendStatusCheck(true);
        if FindLines(SalesLine) then
            repeat
                SalesLine.Delete(true);
            until SalesLine.Next() = 0;
        DocumentAttachment.SetFilter("Table ID", '%1|%2', Database::"Sales Header", Database::"Sales Line");
        DocumentAttachment.SetRange("Document Type", "Document Type".AsInteger());
        DocumentAttachment.SetRange("No.", "No.");
        DocumentAttachment.DeleteAll();
    end;

    var
        SalesSetup: Record "Sales & Receivables Setup";
        NoSeries: Codeunit "No. Series";
        DimMgt: Codeunit DimensionManagement;
        NoSeriesErr: Label '%1 names no number series for the document type %2.';
        RenameErr: Label 'You cannot rename a %1.';
        HasLinesErr: Label 'You cannot change %1 while %2 %3 has lines. Delete the lines first.';

    /// Gives the work date to every date that is still blank.
    procedure InitRecord()
    begin
        if "Posting Date" = 0D then
            "Posting Date" := WorkDate();
        if "VAT Reporting Date" = 0D then
            "VAT Reporting Date" := "Posting Date";
        if "Document Date" = 0D then
            "Document Date" := WorkDate();
        if "Order Date" = 0D then
            "Order Date" := WorkDate();
        if "Shipment Date" = 0D then
            "Shipment Date" := WorkDate();
    end;

    procedure TestStatusOpen()
    begin
        TestField(Status, Status::Open);
    end;

    procedure SalesLinesExist(): Boolean
    var
        SalesLine: Record "Sales Line";
    begin
        exit(FindLines(SalesLine));
    end;

    /// The lines follow the header.
    procedure ValidateShortcutDimCode(FieldNumber: Integer; var ShortcutDimCode: Code[20])
    var
        SalesLine: Record "Sales Line";
    begin
        DimMgt.ValidateShortcutDimValues(FieldNumber, ShortcutDimCode, "Dimension Set ID");
        Validate("Dimension Set ID");
        if FindLines(SalesLine) then
            repeat
                SalesLine.ValidateShortcutDimCode(FieldNumber, ShortcutDimCode);
                SalesLine.Modify();
            until SalesLine.Next() = 0;
    end;

    local procedure FindLines(var SalesLine: Record "Sales Line"): Boolean
    begin
        if IsTemporary() then
            exit(false);
        SalesLine.SetRange("Document Type", "Document Type");
        SalesLine.SetRange("Document No.", "No.");
        exit(SalesLine.FindSet(true));
    end;

    /// For the fields from which the lines took their prices and VAT.
    local procedure CheckChange(ChangedField: Text; Changed: Boolean)
    begin
        if not Changed then
            exit;
        TestStatusOpen();
        if SalesLinesExist() then
            Error(HasLinesErr, ChangedField, "Document Type", "No.");
    end;

    local procedure GetUsableCustomer(CustomerNo: Code[20]; var Customer: Record Customer)
    begin
        if CustomerNo <> '' then
            Customer.Get(CustomerNo);
        Customer.CheckBlockedCustOnDocs(Customer, "Document Type", false, false);
    end;

    local procedure GetNoSeriesCode(): Code[20]
    begin
        if SalesSetup.Get() then
            case "Document Type" of
                "Document Type"::Quote:
                    exit(SalesSetup."Quote Nos.");
                "Document Type"::Order:
                    exit(SalesSetup."Order Nos.");
                "Document Type"::Invoice:
                    exit(SalesSetup."Invoice Nos.");
                "Document Type"::"Credit Memo":
                    exit(SalesSetup."Credit Memo Nos.");
                "Document Type"::"Blanket Order":
                    exit(SalesSetup."Blanket Order Nos.");
                "Document Type"::"Return Order":
                    exit(SalesSetup."Return Order Nos.");
            end;
    end;

    local procedure UpdateDueDate()
    var
        PaymentTerms: Record "Payment Terms";
    begin
        if "Document Type" in ["Document Type"::"Credit Memo", "Document Type"::"Return Order"] then
            "Due Date" := "Document Date"
        else
            "Due Date" := PaymentTerms.DueDate("Payment Terms Code", "Document Date");
    end;

    local procedure UpdateCurrencyFactor()
    var
        ExchangeRate: Record "Currency Exchange Rate";
    begin
        if "Currency Code" = '' then
            Validate("Currency Factor", 0)
        else
            Validate("Currency Factor", ExchangeRate.ExchangeRate("Posting Date", "Currency Code"));
    end;

    local procedure CreateDim()
    var
        Sources: List of [Dictionary of [Integer, Code[20]]];
    begin
        DimMgt.AddDimSource(Sources, Database::Customer, "Bill-to Customer No.");
        DimMgt.AddDimSource(Sources, Database::"Salesperson/Purchaser", "Salesperson Code");
        "Dimension Set ID" := DimMgt.GetDefaultDimID(Sources, '', "Shortcut Dimension 1 Code", "Shortcut Dimension 2 Code", 0, 0);
    end;
}
