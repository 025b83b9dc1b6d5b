table 38 "Purchase Header"
{
    fields
    {
        field(1; "Document Type"; Enum "Purchase Document Type") { }
        field(2; "Buy-from Vendor No."; Code[20])
        {
            TableRelation = Vendor;

            trigger OnValidate()
            var
                Vendor: Record Vendor;
            begin
                CheckChange(FieldCaption("Buy-from Vendor No."), "Buy-from Vendor No." <> xRec."Buy-from Vendor No.");
                GetUsableVendor("Buy-from Vendor No.", Vendor);
                InitRecord();
                "Buy-from Vendor Name" := Vendor.Name;
                "Buy-from Address" := Vendor.Address;
                "Buy-from Address 2" := Vendor."Address 2";
                "Buy-from City" := Vendor.City;
                "Buy-from Post Code" := Vendor."Post Code";
                "Buy-from County" := Vendor.County;
                "Buy-from Country/Region Code" := Vendor."Country/Region Code";
                "Buy-from Contact" := Vendor.Contact;
                "Shipment Method Code" := Vendor."Shipment Method Code";
                "Location Code" := Vendor."Location Code";
                if Vendor."Pay-to Vendor No." = '' then
                    Validate("Pay-to Vendor No.", Vendor."No.")
                else
                    Validate("Pay-to Vendor No.", Vendor."Pay-to Vendor No.");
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
        field(4; "Pay-to Vendor No."; Code[20])
        {
            NotBlank = true;
            TableRelation = Vendor;

            trigger OnValidate()
            var
                Vendor: Record Vendor;
            begin
                CheckChange(FieldCaption("Pay-to Vendor No."), "Pay-to Vendor No." <> xRec."Pay-to Vendor No.");
                GetUsableVendor("Pay-to Vendor No.", Vendor);
                "Pay-to Name" := Vendor.Name;
                "Pay-to Address" := Vendor.Address;
                "Pay-to Address 2" := Vendor."Address 2";
                "Pay-to City" := Vendor.City;
                "Pay-to Post Code" := Vendor."Post Code";
                "Pay-to County" := Vendor.County;
                "Pay-to Country/Region Code" := Vendor."Country/Region Code";
                "Pay-to Contact" := Vendor.Contact;
                "Vendor Posting Group" := Vendor."Vendor Posting Group";
                "Gen. Bus. Posting Group" := Vendor."Gen. Bus. Posting Group";
                "VAT Registration No." := Vendor."VAT Registration No.";
                "Payment Method Code" := Vendor."Payment Method Code";
                "Language Code" := Vendor."Language Code";
                "Purchaser Code" := Vendor."Purchaser Code";
                Validate("VAT Bus. Posting Group", Vendor."VAT Bus. Posting Group");
                Validate("Prices Including VAT", Vendor."Prices Including VAT");
                Validate("Currency Code", Vendor."Currency Code");
                Validate("Payment Terms Code", Vendor."Payment Terms Code");
                CreateDim();
            end;
        }
        field(5; "Pay-to Name"; Text[100]) { }
        field(7; "Pay-to Address"; Text[100]) { }
        field(8; "Pay-to Address 2"; Text[50]) { }
        field(9; "Pay-to City"; Text[30]) { }
        field(10; "Pay-to Contact"; Text[100]) { }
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
        field(21; "Expected Receipt Date"; Date) { }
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
        field(31; "Vendor Posting Group"; Code[20]) { TableRelation = "Vendor Posting Group"; }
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
                PurchaseLine: Record "Purchase Line";
            begin
                if "Currency Code" <> '' then
                    TestField("Currency Factor");
                if ("Currency Factor" <> xRec."Currency Factor") and FindLines(PurchaseLine) then
                    repeat
                        PurchaseLine.UpdateOutstandingAmountLCY(Rec);
                        PurchaseLine.Modify();
                    until PurchaseLine.Next() = 0;
            end;
        }
        field(35; "Prices Including VAT"; Boolean)
        {
            trigger OnValidate()
            begin
                CheckChange(FieldCaption("Prices Including VAT"), "Prices Including VAT" <> xRec."Prices Including VAT");
            end;
        }
        field(41; "Language Code"; Code[10]) { }
        field(43; "Purchaser Code"; Code[20]) { TableRelation = "Salesperson/Purchaser" where(Blocked = const(false)); }
        field(51; "On Hold"; Code[3]) { }
        field(52; "Applies-to Doc. Type"; Enum "Gen. Journal Document Type") { }
        field(53; "Applies-to Doc. No."; Code[20]) { }
        field(60; Amount; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = sum("Purchase Line".Amount where(
                "Document Type" = field("Document Type"),
                "Document No." = field("No.")));
            Editable = false;
        }
        field(61; "Amount Including VAT"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = sum("Purchase Line"."Amount Including VAT" where(
                "Document Type" = field("Document Type"),
                "Document No." = field("No.")));
            Editable = false;
        }
        field(66; "Vendor Order No."; Code[35]) { }
        field(68; "Vendor Invoice No."; Code[35]) { }
        field(69; "Vendor Cr. Memo No."; Code[35]) { }
        field(70; "VAT Registration No."; Text[20]) { }
        field(73; "Reason Code"; Code[10]) { TableRelation = "Reason Code"; }
        field(74; "Gen. Bus. Posting Group"; Code[20]) { TableRelation = "Gen. Business Posting Group"; }
        field(79; "Buy-from Vendor Name"; Text[100]) { }
        field(81; "Buy-from Address"; Text[100]) { }
        field(82; "Buy-from Address 2"; Text[50]) { }
        field(83; "Buy-from City"; Text[30]) { }
        field(84; "Buy-from Contact"; Text[100]) { }
        field(85; "Pay-to Post Code"; Code[20])
        {
            TableRelation = if ("Pay-to Country/Region Code" = const('')) "Post Code"
                else if ("Pay-to Country/Region Code" = filter(<> '')) "Post Code"
                    where("Country/Region Code" = field("Pay-to Country/Region Code"));
            ValidateTableRelation = false;
        }
        field(86; "Pay-to County"; Text[30]) { }
        field(87; "Pay-to Country/Region Code"; Code[10]) { TableRelation = "Country/Region"; }
        field(88; "Buy-from Post Code"; Code[20])
        {
            TableRelation = if ("Buy-from Country/Region Code" = const('')) "Post Code"
                else if ("Buy-from Country/Region Code" = filter(<> '')) "Post Code"
                    where("Country/Region Code" = field("Buy-from Country/Region Code"));
            ValidateTableRelation = false;
        }
        field(89; "Buy-from County"; Text[30]) { }
        field(90; "Buy-from Country/Region Code"; Code[10]) { TableRelation = "Country/Region"; }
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
        field(120; Status; Enum "Purchase Document Status") { Editable = false; }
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
        field(5752; "Completely Received"; Boolean)
        {
            FieldClass = FlowField;
            CalcFormula = min("Purchase Line"."Completely Received" where(
                "Document Type" = field("Document Type"),
                "Document No." = field("No."),
                Type = filter(<> " ")));
            Editable = false;
        }
        field(5790; "Requested Receipt Date"; Date) { }
        field(9000; "Assigned User ID"; Code[50]) { }
    }

    keys
    {
        key(Key1; "Document Type", "No.") { Clustered = true; }
        key(Key2; "Buy-from Vendor No.") { }
    }

    trigger OnInsert()
    var
        Existing: Record "Purchase Header";
    begin
        InitRecord();
        if "No." = '' then begin
            "No. Series" := GetNoSeriesCode();
            if "No. Series" = '' then
                Error(NoSeriesErr, PurchSetup.TableCaption(), "Document Type");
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
        PurchaseLine: Record "Purchase Line";
        DocumentAttachment: Record "Document Attachment";
    begin
        PurchaseLine.SuspendStatusCheck(true);
        if FindLines(PurchaseLine) then
            repeat
                PurchaseLine.Delete(true);
            until PurchaseLine.Next() = 0;
        DocumentAttachment.SetFilter("Table ID", '%1|%2', Database::"Purchase Header", Database::"Purchase Line");
        DocumentAttachment.SetRange("Document Type", "Document Type".AsInteger());
        DocumentAttachment.SetRange("No.", "No.");
        DocumentAttachment.DeleteAll();
    end;

    var
        PurchSetup: Record "Purchases & Payables Setup";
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
    end;

    procedure TestStatusOpen()
    begin
        TestField(Status, Status::Open);
    end;

    procedure PurchLinesExist(): Boolean
    var
        PurchaseLine: Record "Purchase Line";
    begin
        exit(FindLines(PurchaseLine));
    end;

    /// The lines follow the header.
    procedure ValidateShortcutDimCode(FieldNumber: Integer; var ShortcutDimCode: Code[20])
    var
        PurchaseLine: Record "Purchase Line";
    begin
        DimMgt.ValidateShortcutDimValues(FieldNumber, ShortcutDimCode, "Dimension Set ID");
        Validate("Dimension Set ID");
        if FindLines(PurchaseLine) then
            repeat
                PurchaseLine.ValidateShortcutDimCode(FieldNumber, ShortcutDimCode);
                PurchaseLine.Modify();
            until PurchaseLine.Next() = 0;
    end;

    local procedure FindLines(var PurchaseLine: Record "Purchase Line"): Boolean
    begin
        if IsTemporary() then
            exit(false);
        PurchaseLine.SetRange("Document Type", "Document Type");
        PurchaseLine.SetRange("Document No.", "No.");
        exit(PurchaseLine.FindSet(true));
    end;

    /// For the fields from which the lines took their prices and VAT.
    local procedure CheckChange(ChangedField: Text; Changed: Boolean)
    begin
        if not Changed then
            exit;
        TestStatusOpen();
        if PurchLinesExist() then
            Error(HasLinesErr, ChangedField, "Document Type", "No.");
    end;

    local procedure GetUsableVendor(VendorNo: Code[20]; var Vendor: Record Vendor)
    begin
        if VendorNo <> '' then
            Vendor.Get(VendorNo);
        Vendor.CheckBlockedVendOnDocs(Vendor, false);
    end;

    local procedure GetNoSeriesCode(): Code[20]
    begin
        if PurchSetup.Get() then
            case "Document Type" of
                "Document Type"::Quote:
                    exit(PurchSetup."Quote Nos.");
                "Document Type"::Order:
                    exit(PurchSetup."Order Nos.");
                "Document Type"::Invoice:
                    exit(PurchSetup."Invoice Nos.");
                "Document Type"::"Credit Memo":
                    exit(PurchSetup."Credit Memo Nos.");
                "Document Type"::"Blanket Order":
                    exit(PurchSetup."Blanket Order Nos.");
                "Document Type"::"Return Order":
                    exit(PurchSetup."Return Order Nos.");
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
        DimMgt.AddDimSource(Sources, Database::Vendor, "Pay-to Vendor No.");
        DimMgt.AddDimSource(Sources, Database::"Salesperson/Purchaser", "Purchaser Code");
        "Dimension Set ID" := DimMgt.GetDefaultDimID(Sources, '', "Shortcut Dimension 1 Code", "Shortcut Dimension 2 Code", 0, 0);
    end;
}
