table 325 "VAT Posting Setup"
{
    fields
    {
        field(1; "VAT Bus. Posting Group"; Code[20]) { TableRelation = "VAT Business Posting Group"; }
        field(2; "VAT Prod. Posting Group"; Code[20]) { TableRelation = "VAT Product Posting Group"; }
        field(3; "VAT Calculation Type"; Enum "Tax Calculation Type") { }
        field(4; "VAT %"; Decimal)
        {
            DecimalPlaces = 0 : 5;
            MinValue = 0;
            MaxValue = 100;
        }
        field(7; "Sales VAT Account"; Code[20]) { TableRelation = "G/L Account"; }
        field(9; "Purchase VAT Account"; Code[20]) { TableRelation = "G/L Account"; }
        field(11; "Reverse Chrg. VAT Acc."; Code[20]) { TableRelation = "G/L Account"; }
        field(13; "VAT Identifier"; Code[20]) { }
        field(20; Description; Text[100]) { }
        field(21; Blocked; Boolean) { }
    }

    keys
    {
        key(Key1; "VAT Bus. Posting Group", "VAT Prod. Posting Group") { Clustered = true; }
    }

    /// Reads the setup for two posting groups. Two blank groups need none, and give no VAT.
    internal procedure GetForGroups(BusinessGroup: Code[20]; ProductGroup: Code[20])
    begin
        Init();
        if (BusinessGroup <> '') or (ProductGroup <> '') then
            Get(BusinessGroup, ProductGroup)
        else
            if Get('', '') then;
        TestField(Blocked, false);
        if "VAT Calculation Type" in ["VAT Calculation Type"::"Full VAT", "VAT Calculation Type"::"Sales Tax"] then
            FieldError("VAT Calculation Type", 'must be Normal VAT, Reverse Charge VAT or No Taxable VAT in ToolBox');
    end;

    /// What a document shows: under reverse charge, the buyer accounts for the VAT.
    internal procedure ChargedVATPercent(): Decimal
    begin
        if "VAT Calculation Type" = "VAT Calculation Type"::"Normal VAT" then
            exit("VAT %");
    end;
}
