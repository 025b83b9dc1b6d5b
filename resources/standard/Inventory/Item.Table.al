table 27 Item
{
    fields
    {
        field(1; "No."; Code[20])
        {
            trigger OnValidate()
            begin
                if ("No." <> xRec."No.") and InventorySetup.Get() then begin
                    NoSeries.TestManual(InventorySetup."Item Nos.");
                    "No. Series" := '';
                end;
            end;
        }
        field(2; "No. 2"; Code[20]) { }
        field(3; Description; Text[100])
        {
            trigger OnValidate()
            begin
                if ("Search Description" = '') or ("Search Description" = UpperCase(xRec.Description)) then
                    "Search Description" := Description;
            end;
        }
        field(4; "Search Description"; Code[100]) { }
        field(5; "Description 2"; Text[50]) { }
        field(8; "Base Unit of Measure"; Code[10])
        {
            TableRelation = "Unit of Measure";
            ValidateTableRelation = false;

            trigger OnValidate()
            var
                UnitOfMeasure: Record "Unit of Measure";
                ItemLedgerEntry: Record "Item Ledger Entry";
            begin
                if "Base Unit of Measure" <> '' then
                    UnitOfMeasure.Get("Base Unit of Measure");
                if "Base Unit of Measure" <> xRec."Base Unit of Measure" then begin
                    ItemLedgerEntry.SetRange("Item No.", "No.");
                    ItemLedgerEntry.SetRange(Open, true);
                    if not ItemLedgerEntry.IsEmpty() then
                        FieldError("Base Unit of Measure", 'cannot be changed while the item has open ledger entries');
                end;
                "Sales Unit of Measure" := "Base Unit of Measure";
                "Purch. Unit of Measure" := "Base Unit of Measure";
                AddBaseUnitOfMeasure();
            end;
        }
        field(10; Type; Enum "Item Type") { }
        field(11; "Inventory Posting Group"; Code[20]) { TableRelation = "Inventory Posting Group"; }
        field(12; "Shelf No."; Code[10]) { }
        field(15; "Allow Invoice Disc."; Boolean) { InitValue = true; }
        field(18; "Unit Price"; Decimal)
        {
            MinValue = 0;

            trigger OnValidate()
            begin
                UpdatePriceOrProfit();
            end;
        }
        field(19; "Price/Profit Calculation"; Enum "Item Price Profit Calculation")
        {
            trigger OnValidate()
            begin
                UpdatePriceOrProfit();
            end;
        }
        field(20; "Profit %"; Decimal)
        {
            DecimalPlaces = 0 : 5;

            trigger OnValidate()
            begin
                UpdatePriceOrProfit();
            end;
        }
        field(21; "Costing Method"; Enum "Costing Method") { }
        field(22; "Unit Cost"; Decimal)
        {
            MinValue = 0;

            trigger OnValidate()
            begin
                UpdatePriceOrProfit();
            end;
        }
        field(24; "Standard Cost"; Decimal) { MinValue = 0; }
        field(25; "Last Direct Cost"; Decimal) { MinValue = 0; }
        field(28; "Indirect Cost %"; Decimal)
        {
            DecimalPlaces = 0 : 5;
            MinValue = 0;
        }
        field(31; "Vendor No."; Code[20]) { TableRelation = Vendor; }
        field(32; "Vendor Item No."; Text[50]) { }
        field(33; "Lead Time Calculation"; DateFormula) { }
        field(34; "Reorder Point"; Decimal) { DecimalPlaces = 0 : 5; }
        field(35; "Maximum Inventory"; Decimal) { DecimalPlaces = 0 : 5; }
        field(36; "Reorder Quantity"; Decimal) { DecimalPlaces = 0 : 5; }
        field(41; "Gross Weight"; Decimal)
        {
            DecimalPlaces = 0 : 5;
            MinValue = 0;
        }
        field(42; "Net Weight"; Decimal)
        {
            DecimalPlaces = 0 : 5;
            MinValue = 0;
        }
        field(44; "Unit Volume"; Decimal)
        {
            DecimalPlaces = 0 : 5;
            MinValue = 0;
        }
        field(47; "Tariff No."; Code[20]) { }
        field(54; Blocked; Boolean)
        {
            trigger OnValidate()
            begin
                if not Blocked then
                    "Block Reason" := '';
            end;
        }
        field(56; "Block Reason"; Text[250]) { }
        field(61; "Last DateTime Modified"; DateTime) { Editable = false; }
        field(62; "Last Date Modified"; Date) { Editable = false; }
        field(64; "Date Filter"; Date) { FieldClass = FlowFilter; }
        field(65; "Global Dimension 1 Filter"; Code[20])
        {
            FieldClass = FlowFilter;
            TableRelation = "Dimension Value".Code where("Global Dimension No." = const(1));
        }
        field(66; "Global Dimension 2 Filter"; Code[20])
        {
            FieldClass = FlowFilter;
            TableRelation = "Dimension Value".Code where("Global Dimension No." = const(2));
        }
        field(67; "Location Filter"; Code[10])
        {
            FieldClass = FlowFilter;
            TableRelation = Location;
        }
        field(68; Inventory; Decimal)
        {
            FieldClass = FlowField;
            DecimalPlaces = 0 : 5;
            CalcFormula = sum("Item Ledger Entry".Quantity where(
                "Item No." = field("No."),
                "Global Dimension 1 Code" = field("Global Dimension 1 Filter"),
                "Global Dimension 2 Code" = field("Global Dimension 2 Filter"),
                "Location Code" = field("Location Filter")));
            Editable = false;
        }
        field(70; "Net Change"; Decimal)
        {
            FieldClass = FlowField;
            DecimalPlaces = 0 : 5;
            CalcFormula = sum("Item Ledger Entry".Quantity where(
                "Item No." = field("No."),
                "Global Dimension 1 Code" = field("Global Dimension 1 Filter"),
                "Global Dimension 2 Code" = field("Global Dimension 2 Filter"),
                "Location Code" = field("Location Filter"),
                "Posting Date" = field("Date Filter")));
            Editable = false;
        }
        field(71; "Purchases (Qty.)"; Decimal)
        {
            FieldClass = FlowField;
            DecimalPlaces = 0 : 5;
            CalcFormula = sum("Item Ledger Entry"."Invoiced Quantity" where(
                "Entry Type" = const(Purchase),
                "Item No." = field("No."),
                "Global Dimension 1 Code" = field("Global Dimension 1 Filter"),
                "Global Dimension 2 Code" = field("Global Dimension 2 Filter"),
                "Location Code" = field("Location Filter"),
                "Posting Date" = field("Date Filter")));
            Editable = false;
        }
        field(72; "Sales (Qty.)"; Decimal)
        {
            FieldClass = FlowField;
            DecimalPlaces = 0 : 5;
            CalcFormula = -sum("Value Entry"."Invoiced Quantity" where(
                "Item Ledger Entry Type" = const(Sale),
                "Item No." = field("No."),
                "Global Dimension 1 Code" = field("Global Dimension 1 Filter"),
                "Global Dimension 2 Code" = field("Global Dimension 2 Filter"),
                "Location Code" = field("Location Filter"),
                "Posting Date" = field("Date Filter")));
            Editable = false;
        }
        field(77; "Purchases (LCY)"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = sum("Value Entry"."Purchase Amount (Actual)" where(
                "Item Ledger Entry Type" = const(Purchase),
                "Item No." = field("No."),
                "Global Dimension 1 Code" = field("Global Dimension 1 Filter"),
                "Global Dimension 2 Code" = field("Global Dimension 2 Filter"),
                "Location Code" = field("Location Filter"),
                "Posting Date" = field("Date Filter")));
            Editable = false;
        }
        field(78; "Sales (LCY)"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = sum("Value Entry"."Sales Amount (Actual)" where(
                "Item Ledger Entry Type" = const(Sale),
                "Item No." = field("No."),
                "Global Dimension 1 Code" = field("Global Dimension 1 Filter"),
                "Global Dimension 2 Code" = field("Global Dimension 2 Filter"),
                "Location Code" = field("Location Filter"),
                "Posting Date" = field("Date Filter")));
            Editable = false;
        }
        field(83; "COGS (LCY)"; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = -sum("Value Entry"."Cost Amount (Actual)" where(
                "Item Ledger Entry Type" = const(Sale),
                "Item No." = field("No."),
                "Global Dimension 1 Code" = field("Global Dimension 1 Filter"),
                "Global Dimension 2 Code" = field("Global Dimension 2 Filter"),
                "Location Code" = field("Location Filter"),
                "Posting Date" = field("Date Filter")));
            Editable = false;
        }
        field(84; "Qty. on Purch. Order"; Decimal)
        {
            FieldClass = FlowField;
            DecimalPlaces = 0 : 5;
            CalcFormula = sum("Purchase Line"."Outstanding Qty. (Base)" where(
                "Document Type" = const(Order),
                Type = const(Item),
                "No." = field("No."),
                "Shortcut Dimension 1 Code" = field("Global Dimension 1 Filter"),
                "Shortcut Dimension 2 Code" = field("Global Dimension 2 Filter"),
                "Location Code" = field("Location Filter"),
                "Expected Receipt Date" = field("Date Filter")));
            Editable = false;
        }
        field(85; "Qty. on Sales Order"; Decimal)
        {
            FieldClass = FlowField;
            DecimalPlaces = 0 : 5;
            CalcFormula = sum("Sales Line"."Outstanding Qty. (Base)" where(
                "Document Type" = const(Order),
                Type = const(Item),
                "No." = field("No."),
                "Shortcut Dimension 1 Code" = field("Global Dimension 1 Filter"),
                "Shortcut Dimension 2 Code" = field("Global Dimension 2 Filter"),
                "Location Code" = field("Location Filter"),
                "Shipment Date" = field("Date Filter")));
            Editable = false;
        }
        field(87; "Price Includes VAT"; Boolean) { }
        field(90; "VAT Bus. Posting Gr. (Price)"; Code[20]) { TableRelation = "VAT Business Posting Group"; }
        field(91; "Gen. Prod. Posting Group"; Code[20])
        {
            TableRelation = "Gen. Product Posting Group";

            trigger OnValidate()
            var
                GenProductPostingGroup: Record "Gen. Product Posting Group";
            begin
                if ("VAT Prod. Posting Group" = '') and GenProductPostingGroup.Get("Gen. Prod. Posting Group") then
                    "VAT Prod. Posting Group" := GenProductPostingGroup."Def. VAT Prod. Posting Group";
            end;
        }
        field(95; "Country/Region of Origin Code"; Code[10]) { TableRelation = "Country/Region"; }
        field(97; "No. Series"; Code[20])
        {
            TableRelation = "No. Series";
            Editable = false;
        }
        field(99; "VAT Prod. Posting Group"; Code[20]) { TableRelation = "VAT Product Posting Group"; }
        field(105; "Global Dimension 1 Code"; Code[20])
        {
            TableRelation = "Dimension Value".Code where("Global Dimension No." = const(1), Blocked = const(false));

            trigger OnValidate()
            begin
                if not IsTemporary() then
                    DimMgt.SaveDefaultDim(Database::Item, "No.", 1, "Global Dimension 1 Code");
            end;
        }
        field(106; "Global Dimension 2 Code"; Code[20])
        {
            TableRelation = "Dimension Value".Code where("Global Dimension No." = const(2), Blocked = const(false));

            trigger OnValidate()
            begin
                if not IsTemporary() then
                    DimMgt.SaveDefaultDim(Database::Item, "No.", 2, "Global Dimension 2 Code");
            end;
        }
        field(1217; GTIN; Code[14]) { }
        field(5411; "Minimum Order Quantity"; Decimal)
        {
            DecimalPlaces = 0 : 5;
            MinValue = 0;
        }
        field(5413; "Safety Stock Quantity"; Decimal)
        {
            DecimalPlaces = 0 : 5;
            MinValue = 0;
        }
        field(5419; "Replenishment System"; Enum "Replenishment System") { }
        field(5425; "Sales Unit of Measure"; Code[10])
        {
            TableRelation = "Item Unit of Measure".Code where("Item No." = field("No."));
        }
        field(5426; "Purch. Unit of Measure"; Code[10])
        {
            TableRelation = "Item Unit of Measure".Code where("Item No." = field("No."));
        }
        field(5440; "Reordering Policy"; Enum "Reordering Policy") { }
        field(5702; "Item Category Code"; Code[20]) { TableRelation = "Item Category"; }
        field(8003; "Sales Blocked"; Boolean) { }
        field(8004; "Purchasing Blocked"; Boolean) { }
    }

    keys
    {
        key(Key1; "No.") { Clustered = true; }
        key(Key2; "Search Description") { }
    }

    trigger OnInsert()
    var
        Existing: Record Item;
    begin
        if "No." = '' then begin
            if InventorySetup.Get() then;
            InventorySetup.TestField("Item Nos.");
            "No. Series" := InventorySetup."Item Nos.";
            repeat
                "No." := NoSeries.GetNextNo("No. Series");
            until not Existing.Get("No.");
        end;
        DimMgt.UpdateDefaultDim(Database::Item, "No.", "Global Dimension 1 Code", "Global Dimension 2 Code");
        AddBaseUnitOfMeasure();
        SetLastModified();
    end;

    trigger OnModify()
    begin
        SetLastModified();
    end;

    trigger OnRename()
    var
        SalesLine: Record "Sales Line";
        PurchaseLine: Record "Purchase Line";
    begin
        SalesLine.RenameNo(SalesLine.Type::Item, xRec."No.", "No.");
        PurchaseLine.RenameNo(PurchaseLine.Type::Item, xRec."No.", "No.");
        DocumentAttachment.MoveAttachments(Database::Item, xRec."No.", "No.");
        DimMgt.RenameDefaultDim(Database::Item, xRec."No.", "No.");
        SetLastModified();
    end;

    trigger OnDelete()
    var
        ItemLedgerEntry: Record "Item Ledger Entry";
        SalesLine: Record "Sales Line";
        PurchaseLine: Record "Purchase Line";
        ItemUnitOfMeasure: Record "Item Unit of Measure";
    begin
        ItemLedgerEntry.SetRange("Item No.", "No.");
        if not ItemLedgerEntry.IsEmpty() then
            Error(InUseErr, "No.", ItemLedgerEntry.TableCaption());
        SalesLine.SetRange(Type, SalesLine.Type::Item);
        SalesLine.SetRange("No.", "No.");
        if not SalesLine.IsEmpty() then
            Error(InUseErr, "No.", SalesLine.TableCaption());
        PurchaseLine.SetRange(Type, PurchaseLine.Type::Item);
        PurchaseLine.SetRange("No.", "No.");
        if not PurchaseLine.IsEmpty() then
            Error(InUseErr, "No.", PurchaseLine.TableCaption());
        ItemUnitOfMeasure.SetRange("Item No.", "No.");
        ItemUnitOfMeasure.DeleteAll();
        DocumentAttachment.DeleteAttachments(Database::Item, "No.");
        DimMgt.DeleteDefaultDim(Database::Item, "No.");
    end;

    var
        DocumentAttachment: Record "Document Attachment";
        InventorySetup: Record "Inventory Setup";
        NoSeries: Codeunit "No. Series";
        DimMgt: Codeunit DimensionManagement;
        InUseErr: Label 'You cannot delete item %1, because it has rows in %2.';

    local procedure AddBaseUnitOfMeasure()
    var
        ItemUnitOfMeasure: Record "Item Unit of Measure";
    begin
        if IsTemporary() or ("No." = '') or ("Base Unit of Measure" = '') then
            exit;
        ItemUnitOfMeasure."Item No." := "No.";
        ItemUnitOfMeasure.Code := "Base Unit of Measure";
        if ItemUnitOfMeasure.Find() then
            ItemUnitOfMeasure.TestField("Qty. per Unit of Measure", 1)
        else
            ItemUnitOfMeasure.Insert();
    end;

    local procedure UpdatePriceOrProfit()
    var
        Currency: Record Currency;
    begin
        case "Price/Profit Calculation" of
            "Price/Profit Calculation"::"Profit=Price-Cost":
                if "Unit Price" = 0 then
                    "Profit %" := 0
                else
                    "Profit %" := Round(100 * (1 - "Unit Cost" / "Unit Price" * VATFactor()), 0.00001);
            "Price/Profit Calculation"::"Price=Cost+Profit":
                if "Profit %" < 100 then begin
                    Currency.InitRoundingPrecision();
                    "Unit Price" := Round("Unit Cost" / (1 - "Profit %" / 100) * VATFactor(), Currency."Unit-Amount Rounding Precision");
                end;
        end;
    end;

    /// The unit price divided by the same price without VAT.
    internal procedure VATFactor(): Decimal
    var
        VATPostingSetup: Record "VAT Posting Setup";
    begin
        if "Price Includes VAT" then
            VATPostingSetup.Get("VAT Bus. Posting Gr. (Price)", "VAT Prod. Posting Group");
        exit(1 + VATPostingSetup.ChargedVATPercent() / 100);
    end;

    local procedure SetLastModified()
    begin
        "Last DateTime Modified" := CurrentDateTime();
        "Last Date Modified" := Today();
    end;
}
