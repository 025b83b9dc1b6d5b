table 4 Currency
{
    fields
    {
        field(1; Code; Code[10]) { NotBlank = true; }
        field(4; "ISO Code"; Code[3]) { }
        field(7; "Realized Gains Acc."; Code[20]) { TableRelation = "G/L Account"; }
        field(9; "Realized Losses Acc."; Code[20]) { TableRelation = "G/L Account"; }
        field(10; "Invoice Rounding Precision"; Decimal)
        {
            InitValue = 0.01;
            DecimalPlaces = 2 : 5;
        }
        field(13; "Amount Rounding Precision"; Decimal)
        {
            InitValue = 0.01;
            DecimalPlaces = 2 : 5;
            MinValue = 0;
        }
        field(14; "Unit-Amount Rounding Precision"; Decimal)
        {
            InitValue = 0.00001;
            DecimalPlaces = 0 : 9;
            MinValue = 0;
        }
        field(15; Description; Text[30]) { }
        field(56; Symbol; Text[10]) { }
    }

    keys
    {
        key(Key1; "Code") { Clustered = true; }
    }

    /// Reads the currency, or takes the local currency's precision for a blank code.
    procedure Initialize(CurrencyCode: Code[10])
    begin
        if CurrencyCode = '' then
            Clear(Rec)
        else
            Get(CurrencyCode);
        if (CurrencyCode = '') or ("Amount Rounding Precision" = 0) then
            InitRoundingPrecision();
    end;

    procedure InitRoundingPrecision()
    var
        GLSetup: Record "General Ledger Setup";
    begin
        "Amount Rounding Precision" := 0.01;
        "Unit-Amount Rounding Precision" := 0.00001;
        if not GLSetup.Get() then
            exit;
        if GLSetup."Amount Rounding Precision" <> 0 then
            "Amount Rounding Precision" := GLSetup."Amount Rounding Precision";
        if GLSetup."Unit-Amount Rounding Precision" <> 0 then
            "Unit-Amount Rounding Precision" := GLSetup."Unit-Amount Rounding Precision";
    end;
}
