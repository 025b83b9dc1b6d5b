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
        field(5; Type; Enum "Purchase Line Type")
        {
            trigger OnValidate()
            var
                NewType: Enum "Purchase Line Type";
            begin
                TestStatusOpen();
                if Type = xRec.Type then
                    exit;
                TestField("Quantity Received", 0);
                NewType := Type;
                Init();
                Type := NewType;
                CopyFromHeader();
            end;
        }
        field(6; "No."; Code[20])
        {
            TableRelation = if (Type = const("G/L Account")) "G/L Account"
                else if (Type = const(Item)) Item;
            ValidateTableRelation = false;

            trigger OnValidate()
            var
                Previous: Record "Purchase Line";
            begin
                TestStatusOpen();
                TestField("Quantity Received", 0);
                Previous := Rec;
                Init();
                Type := Previous.Type;
                "No." := Previous."No.";
                CopyFromHeader();
                if (Type = Type::" ") or ("No." = '') then
                    exit;
                PurchaseHeader.TestField("Buy-from Vendor No.");
                case Type of
                    Type::"G/L Account":
                        CopyFromGLAccount();
                    Type::Item:
                        CopyFromItem();
                    else
                        FieldError(Type, 'must be G/L Account or Item in ToolBox');
                end;
                Validate(Quantity, Previous.Quantity);
            end;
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
        field(15; Quantity; Decimal)
        {
            DecimalPlaces = 0 : 5;

            trigger OnValidate()
            begin
                if (Abs(Quantity) < Abs("Quantity Received")) or (Quantity * "Quantity Received" < 0) then
                    FieldError(Quantity, StrSubstNo('must not be less than %1', FieldCaption("Quantity Received")));
                InitOutstanding();
                "Qty. to Receive" := "Outstanding Quantity";
                "Qty. to Invoice" := Quantity - "Quantity Invoiced";
                Validate("Line Discount %");
            end;
        }
        field(16; "Outstanding Quantity"; Decimal)
        {
            DecimalPlaces = 0 : 5;
            Editable = false;
        }
        field(17; "Qty. to Invoice"; Decimal) { DecimalPlaces = 0 : 5; }
        field(18; "Qty. to Receive"; Decimal)
        {
            DecimalPlaces = 0 : 5;

            trigger OnValidate()
            begin
                if (Abs("Qty. to Receive") > Abs("Outstanding Quantity")) or ("Qty. to Receive" * Quantity < 0) then
                    FieldError("Qty. to Receive", StrSubstNo('must be between 0 and %1', "Outstanding Quantity"));
                "Qty. to Invoice" := "Quantity Received" + "Qty. to Receive" - "Quantity Invoiced";
            end;
        }
        field(22; "Direct Unit Cost"; Decimal)
        {
            trigger OnValidate()
            begin
                Validate("Line Discount %");
            end;
        }
        field(23; "Unit Cost (LCY)"; Decimal)
        {
            trigger OnValidate()
            begin
                GetHeader();
                "Unit Cost" := InDocumentCurrency("Unit Cost (LCY)");
            end;
        }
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

            trigger OnValidate()
            begin
                TestStatusOpen();
                "Line Discount Amount" := Round(GrossAmount() * "Line Discount %" / 100, Currency."Amount Rounding Precision");
                UpdateAmounts();
            end;
        }
        field(28; "Line Discount Amount"; Decimal)
        {
            trigger OnValidate()
            begin
                TestStatusOpen();
                "Line Discount Amount" := Round("Line Discount Amount", Currency."Amount Rounding Precision");
                "Line Discount %" := LineAmounts.DiscountPercent(GrossAmount(), "Line Discount Amount");
                UpdateAmounts();
            end;
        }
        field(29; Amount; Decimal) { Editable = false; }
        field(30; "Amount Including VAT"; Decimal) { Editable = false; }
        field(31; "Unit Price (LCY)"; Decimal) { }
        field(32; "Allow Invoice Disc."; Boolean) { InitValue = true; }
        field(34; "Gross Weight"; Decimal) { DecimalPlaces = 0 : 5; }
        field(35; "Net Weight"; Decimal) { DecimalPlaces = 0 : 5; }
        field(40; "Shortcut Dimension 1 Code"; Code[20])
        {
            TableRelation = "Dimension Value".Code where("Global Dimension No." = const(1), Blocked = const(false));

            trigger OnValidate()
            begin
                ValidateShortcutDimCode(1, "Shortcut Dimension 1 Code");
            end;
        }
        field(41; "Shortcut Dimension 2 Code"; Code[20])
        {
            TableRelation = "Dimension Value".Code where("Global Dimension No." = const(2), Blocked = const(false));

            trigger OnValidate()
            begin
                ValidateShortcutDimCode(2, "Shortcut Dimension 2 Code");
            end;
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
        field(89; "VAT Bus. Posting Group"; Code[20])
        {
            TableRelation = "VAT Business Posting Group";

            trigger OnValidate()
            begin
                TestStatusOpen();
                CopyFromVATPostingSetup();
                UpdateAmounts();
            end;
        }
        field(90; "VAT Prod. Posting Group"; Code[20])
        {
            TableRelation = "VAT Product Posting Group";

            trigger OnValidate()
            begin
                TestStatusOpen();
                CopyFromVATPostingSetup();
                UpdateAmounts();
            end;
        }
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
        field(103; "Line Amount"; Decimal)
        {
            trigger OnValidate()
            begin
                TestStatusOpen();
                Validate("Line Discount Amount", GrossAmount() - "Line Amount");
            end;
        }
        field(104; "VAT Difference"; Decimal) { Editable = false; }
        field(106; "VAT Identifier"; Code[20]) { Editable = false; }
        field(480; "Dimension Set ID"; Integer)
        {
            TableRelation = "Dimension Set Entry";
            Editable = false;

            trigger OnValidate()
            begin
                DimMgt.UpdateGlobalDimFromDimSetID("Dimension Set ID", "Shortcut Dimension 1 Code", "Shortcut Dimension 2 Code");
            end;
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
            TableRelation = if (Type = const(Item), "No." = filter(<> '')) "Item Unit of Measure".Code
                    where("Item No." = field("No."))
                else if (Type = filter("Charge (Item)" | "Fixed Asset" | "G/L Account")) "Unit of Measure";

            trigger OnValidate()
            begin
                if "Unit of Measure Code" = xRec."Unit of Measure Code" then
                    exit;
                TestStatusOpen();
                TestField("Quantity Received", 0);
                CopyFromUnitOfMeasure();
                Validate(Quantity);
            end;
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

    trigger OnInsert()
    begin
        TestStatusOpen();
    end;

    trigger OnRename()
    begin
        Error(RenameErr, TableCaption());
    end;

    trigger OnDelete()
    begin
        if not StatusCheckSuspended and (Type <> Type::" ") then
            TestStatusOpen();
        TestField("Qty. Rcd. Not Invoiced", 0);
    end;

    var
        PurchaseHeader: Record "Purchase Header";
        Currency: Record Currency;
        DimMgt: Codeunit DimensionManagement;
        LineAmounts: Codeunit "Line Amounts";
        StatusCheckSuspended: Boolean;
        RenameErr: Label 'You cannot rename a %1.';

    procedure SuspendStatusCheck(Suspend: Boolean)
    begin
        StatusCheckSuspended := Suspend;
    end;

    /// Also reads the header and its currency, for the calculation that follows.
    procedure TestStatusOpen()
    begin
        GetHeader();
        if not StatusCheckSuspended then
            PurchaseHeader.TestStatusOpen();
    end;

    /// A rename does not follow the relation of No., since that is not validated.
    procedure RenameNo(LineType: Enum "Purchase Line Type"; OldNo: Code[20]; NewNo: Code[20])
    begin
        Reset();
        SetRange(Type, LineType);
        SetRange("No.", OldNo);
        ModifyAll("No.", NewNo);
    end;

    procedure InitOutstanding()
    begin
        "Quantity (Base)" := Round(Quantity * "Qty. per Unit of Measure", 0.00001);
        "Outstanding Quantity" := Quantity - "Quantity Received";
        "Outstanding Qty. (Base)" := Round("Outstanding Quantity" * "Qty. per Unit of Measure", 0.00001);
        "Qty. Rcd. Not Invoiced" := "Quantity Received" - "Quantity Invoiced";
        "Completely Received" := (Quantity <> 0) and ("Outstanding Quantity" = 0);
    end;

    procedure UpdateAmounts()
    var
        OtherLines: Record "Purchase Line";
    begin
        GetHeader();
        "Line Amount" := GrossAmount() - "Line Discount Amount";
        OtherLines.SetRange("Document Type", "Document Type");
        OtherLines.SetRange("Document No.", "Document No.");
        OtherLines.SetFilter("Line No.", '<>%1', "Line No.");
        OtherLines.SetRange("VAT Identifier", "VAT Identifier");
        OtherLines.SetRange("VAT %", "VAT %");
        OtherLines.CalcSums(Amount, "Amount Including VAT");
        LineAmounts.SetOtherLines(OtherLines.Amount, OtherLines."Amount Including VAT");
        LineAmounts.SplitVAT(
            "Line Amount" - "Inv. Discount Amount", "VAT %", PurchaseHeader."Prices Including VAT", Currency, Amount, "Amount Including VAT");
        "VAT Base Amount" := Amount;
        "Outstanding Amount" := 0;
        if Quantity <> 0 then
            "Outstanding Amount" := Round("Amount Including VAT" * "Outstanding Quantity" / Quantity, Currency."Amount Rounding Precision");
        UpdateOutstandingAmountLCY(PurchaseHeader);
    end;

    internal procedure UpdateOutstandingAmountLCY(Header: Record "Purchase Header")
    begin
        "Outstanding Amount (LCY)" := LineAmounts.ToLCY("Outstanding Amount", Header."Currency Code", Header."Currency Factor");
    end;

    procedure ValidateShortcutDimCode(FieldNumber: Integer; var ShortcutDimCode: Code[20])
    begin
        DimMgt.ValidateShortcutDimValues(FieldNumber, ShortcutDimCode, "Dimension Set ID");
        Validate("Dimension Set ID");
    end;

    local procedure GetHeader()
    begin
        TestField("Document No.");
        PurchaseHeader.Get("Document Type", "Document No.");
        Currency.Initialize(PurchaseHeader."Currency Code");
    end;

    local procedure GrossAmount(): Decimal
    begin
        exit(Round(Quantity * "Direct Unit Cost", Currency."Amount Rounding Precision"));
    end;

    local procedure InDocumentCurrency(UnitAmountLCY: Decimal): Decimal
    begin
        if PurchaseHeader."Currency Code" <> '' then
            UnitAmountLCY *= PurchaseHeader."Currency Factor";
        exit(Round(UnitAmountLCY, Currency."Unit-Amount Rounding Precision"));
    end;

    local procedure CopyFromHeader()
    begin
        "Buy-from Vendor No." := PurchaseHeader."Buy-from Vendor No.";
        "Pay-to Vendor No." := PurchaseHeader."Pay-to Vendor No.";
        "Currency Code" := PurchaseHeader."Currency Code";
        "Location Code" := PurchaseHeader."Location Code";
        "Expected Receipt Date" := PurchaseHeader."Expected Receipt Date";
        "Requested Receipt Date" := PurchaseHeader."Requested Receipt Date";
        "Order Date" := PurchaseHeader."Order Date";
        "Gen. Bus. Posting Group" := PurchaseHeader."Gen. Bus. Posting Group";
        "VAT Bus. Posting Group" := PurchaseHeader."VAT Bus. Posting Group";
    end;

    local procedure CopyFromGLAccount()
    var
        GLAccount: Record "G/L Account";
    begin
        GLAccount.Get("No.");
        GLAccount.CheckGLAcc();
        GLAccount.TestField("Direct Posting", true);
        Description := GLAccount.Name;
        "Allow Invoice Disc." := false;
        "Gen. Prod. Posting Group" := GLAccount."Gen. Prod. Posting Group";
        "VAT Prod. Posting Group" := GLAccount."VAT Prod. Posting Group";
        CopyFromVATPostingSetup();
        CreateDim(Database::"G/L Account");
    end;

    local procedure CopyFromItem()
    var
        Item: Record Item;
    begin
        Item.Get("No.");
        Item.TestField(Blocked, false);
        if not ("Document Type" in ["Document Type"::"Credit Memo", "Document Type"::"Return Order"]) then
            Item.TestField("Purchasing Blocked", false);
        Description := Item.Description;
        "Description 2" := Item."Description 2";
        "Item Category Code" := Item."Item Category Code";
        "Allow Invoice Disc." := Item."Allow Invoice Disc.";
        "Vendor Item No." := Item."Vendor Item No.";
        "Posting Group" := Item."Inventory Posting Group";
        "Gen. Prod. Posting Group" := Item."Gen. Prod. Posting Group";
        "VAT Prod. Posting Group" := Item."VAT Prod. Posting Group";
        CopyFromVATPostingSetup();
        "Unit of Measure Code" := Item."Purch. Unit of Measure";
        if "Unit of Measure Code" = '' then
            "Unit of Measure Code" := Item."Base Unit of Measure";
        CopyFromUnitOfMeasure();
        CreateDim(Database::Item);
    end;

    local procedure CopyFromVATPostingSetup()
    var
        VATPostingSetup: Record "VAT Posting Setup";
    begin
        VATPostingSetup.GetForGroups("VAT Bus. Posting Group", "VAT Prod. Posting Group");
        "VAT Calculation Type" := VATPostingSetup."VAT Calculation Type";
        "VAT Identifier" := VATPostingSetup."VAT Identifier";
        "VAT %" := VATPostingSetup.ChargedVATPercent();
    end;

    /// An item's cost and weights are those of its card, times the size of the unit.
    local procedure CopyFromUnitOfMeasure()
    var
        Item: Record Item;
        UnitOfMeasure: Record "Unit of Measure";
        UOMMgt: Codeunit "Unit of Measure Management";
        PriceLCY: Decimal;
    begin
        if UnitOfMeasure.Get("Unit of Measure Code") then;
        "Unit of Measure" := UnitOfMeasure.Description;
        if (Type <> Type::Item) or not Item.Get("No.") then
            exit;
        "Qty. per Unit of Measure" := UOMMgt.GetQtyPerUnitOfMeasure(Item, "Unit of Measure Code");
        "Gross Weight" := Item."Gross Weight" * "Qty. per Unit of Measure";
        "Net Weight" := Item."Net Weight" * "Qty. per Unit of Measure";
        Validate("Unit Cost (LCY)", Item."Unit Cost" * "Qty. per Unit of Measure");
        "Unit Price (LCY)" := Item."Unit Price" * "Qty. per Unit of Measure";
        PriceLCY := Item."Last Direct Cost" * "Qty. per Unit of Measure";
        if PurchaseHeader."Prices Including VAT" then
            PriceLCY *= 1 + "VAT %" / 100;
        "Direct Unit Cost" := InDocumentCurrency(PriceLCY);
    end;

    local procedure CreateDim(TableId: Integer)
    var
        Sources: List of [Dictionary of [Integer, Code[20]]];
    begin
        DimMgt.AddDimSource(Sources, TableId, "No.");
        "Dimension Set ID" := DimMgt.GetDefaultDimID(Sources, '', "Shortcut Dimension 1 Code", "Shortcut Dimension 2 Code", PurchaseHeader."Dimension Set ID", 0);
    end;
}
