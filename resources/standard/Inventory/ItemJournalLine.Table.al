table 83 "Item Journal Line"
{
    fields
    {
        field(1; "Journal Template Name"; Code[10]) { TableRelation = "Item Journal Template"; }
        field(2; "Line No."; Integer) { }
        field(3; "Item No."; Code[20])
        {
            TableRelation = Item;

            trigger OnValidate()
            begin
                if "Item No." <> '' then
                    Item.Get("Item No.")
                else
                    Clear(Item);
                Item.TestField(Blocked, false);
                Item.TestField(Type, Item.Type::Inventory);
                Description := Item.Description;
                "Inventory Posting Group" := Item."Inventory Posting Group";
                "Gen. Prod. Posting Group" := Item."Gen. Prod. Posting Group";
                "Item Category Code" := Item."Item Category Code";
                "Unit of Measure Code" := Item."Base Unit of Measure";
                CopyPrices();
                CreateDim();
            end;
        }
        field(4; "Posting Date"; Date)
        {
            trigger OnValidate()
            begin
                TestField("Posting Date");
                "Document Date" := "Posting Date";
            end;
        }
        field(5; "Entry Type"; Enum "Item Ledger Entry Type")
        {
            trigger OnValidate()
            begin
                if "Entry Type" <> xRec."Entry Type" then
                    CopyPrices();
            end;
        }
        field(7; "Document No."; Code[20]) { }
        field(8; Description; Text[100]) { }
        field(9; "Location Code"; Code[10]) { TableRelation = Location; }
        field(10; "Inventory Posting Group"; Code[20])
        {
            TableRelation = "Inventory Posting Group";
            Editable = false;
        }
        field(13; Quantity; Decimal)
        {
            DecimalPlaces = 0 : 5;

            trigger OnValidate()
            begin
                "Invoiced Quantity" := Quantity;
                "Quantity (Base)" := Round(Quantity * "Qty. per Unit of Measure", 0.00001);
                UpdateAmount();
            end;
        }
        field(15; "Invoiced Quantity"; Decimal)
        {
            DecimalPlaces = 0 : 5;
            Editable = false;
        }
        field(16; "Unit Amount"; Decimal)
        {
            trigger OnValidate()
            begin
                if "Entry Type" in ["Entry Type"::Purchase, "Entry Type"::"Positive Adjmt."] then
                    "Unit Cost" := "Unit Amount";
                UpdateAmount();
            end;
        }
        field(17; "Unit Cost"; Decimal)
        {
            trigger OnValidate()
            begin
                if "Entry Type" <> "Entry Type"::Sale then
                    Validate("Unit Amount", "Unit Cost");
            end;
        }
        field(18; Amount; Decimal)
        {
            trigger OnValidate()
            begin
                TestField(Quantity);
                Validate("Unit Amount", Amount / Quantity);
            end;
        }
        field(23; "Salespers./Purch. Code"; Code[20])
        {
            TableRelation = "Salesperson/Purchaser" where(Blocked = const(false));
        }
        field(26; "Source Code"; Code[10])
        {
            TableRelation = "Source Code";
            Editable = false;
        }
        field(34; "Shortcut Dimension 1 Code"; Code[20])
        {
            TableRelation = "Dimension Value".Code where("Global Dimension No." = const(1), Blocked = const(false));

            trigger OnValidate()
            begin
                ValidateShortcutDimCode(1, "Shortcut Dimension 1 Code");
            end;
        }
        field(35; "Shortcut Dimension 2 Code"; Code[20])
        {
            TableRelation = "Dimension Value".Code where("Global Dimension No." = const(2), Blocked = const(false));

            trigger OnValidate()
            begin
                ValidateShortcutDimCode(2, "Shortcut Dimension 2 Code");
            end;
        }
        field(41; "Journal Batch Name"; Code[10])
        {
            TableRelation = "Item Journal Batch".Name where("Journal Template Name" = field("Journal Template Name"));
        }
        field(42; "Reason Code"; Code[10]) { TableRelation = "Reason Code"; }
        field(50; "New Location Code"; Code[10])
        {
            TableRelation = Location;

            trigger OnValidate()
            begin
                if "New Location Code" <> '' then
                    TestField("Entry Type", "Entry Type"::Transfer);
            end;
        }
        field(57; "Gen. Bus. Posting Group"; Code[20]) { TableRelation = "Gen. Business Posting Group"; }
        field(58; "Gen. Prod. Posting Group"; Code[20]) { TableRelation = "Gen. Product Posting Group"; }
        field(60; "Document Date"; Date) { }
        field(62; "External Document No."; Code[35]) { }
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
            TableRelation = "Item Unit of Measure".Code where("Item No." = field("Item No."));

            trigger OnValidate()
            begin
                if "Unit of Measure Code" <> xRec."Unit of Measure Code" then
                    CopyPrices();
            end;
        }
        field(5413; "Quantity (Base)"; Decimal) { DecimalPlaces = 0 : 5; }
        field(5704; "Item Category Code"; Code[20]) { TableRelation = "Item Category"; }
    }

    keys
    {
        key(Key1; "Journal Template Name", "Journal Batch Name", "Line No.") { Clustered = true; }
    }

    trigger OnInsert()
    begin
        GetBatch();
        if "Source Code" = '' then
            "Source Code" := ItemJournalTemplate."Source Code";
    end;

    var
        ItemJournalTemplate: Record "Item Journal Template";
        ItemJournalBatch: Record "Item Journal Batch";
        Item: Record Item;
        DimMgt: Codeunit DimensionManagement;

    /// Proposes the date, number and entry type of a new line.
    procedure SetUpNewLine(LastLine: Record "Item Journal Line")
    var
        NoSeries: Codeunit "No. Series";
    begin
        GetBatch();
        "Posting Date" := LastLine."Posting Date";
        if "Posting Date" = 0D then
            "Posting Date" := WorkDate();
        "Document Date" := "Posting Date";
        "Document No." := LastLine."Document No.";
        if ("Document No." = '') and (ItemJournalBatch."No. Series" <> '') then
            "Document No." := NoSeries.PeekNextNo(ItemJournalBatch."No. Series", "Posting Date");
        "Entry Type" := LastLine."Entry Type";
        "Source Code" := ItemJournalTemplate."Source Code";
        "Reason Code" := ItemJournalBatch."Reason Code";
    end;

    procedure ValidateShortcutDimCode(FieldNumber: Integer; var ShortcutDimCode: Code[20])
    begin
        DimMgt.ValidateShortcutDimValues(FieldNumber, ShortcutDimCode, "Dimension Set ID");
        Validate("Dimension Set ID");
    end;

    local procedure GetBatch()
    begin
        ItemJournalTemplate.Get("Journal Template Name");
        ItemJournalBatch.Get("Journal Template Name", "Journal Batch Name");
    end;

    local procedure CopyPrices()
    var
        UOMMgt: Codeunit "Unit of Measure Management";
    begin
        if not Item.Get("Item No.") then
            exit;
        "Qty. per Unit of Measure" := UOMMgt.GetQtyPerUnitOfMeasure(Item, "Unit of Measure Code");
        if "Entry Type" = "Entry Type"::Purchase then
            "Unit Cost" := Item."Last Direct Cost" * "Qty. per Unit of Measure"
        else
            "Unit Cost" := Item."Unit Cost" * "Qty. per Unit of Measure";
        if "Entry Type" = "Entry Type"::Sale then
            "Unit Amount" := Item."Unit Price" * "Qty. per Unit of Measure"
        else
            "Unit Amount" := "Unit Cost";
        Validate(Quantity);
    end;

    local procedure UpdateAmount()
    var
        Currency: Record Currency;
    begin
        Currency.InitRoundingPrecision();
        Amount := Round(Quantity * "Unit Amount", Currency."Amount Rounding Precision");
    end;

    local procedure CreateDim()
    var
        Sources: List of [Dictionary of [Integer, Code[20]]];
    begin
        DimMgt.AddDimSource(Sources, Database::Item, "Item No.");
        "Dimension Set ID" := DimMgt.GetDefaultDimID(Sources, '', "Shortcut Dimension 1 Code", "Shortcut Dimension 2 Code", 0, 0);
    end;
}
