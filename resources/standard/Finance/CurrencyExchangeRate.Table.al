table 330 "Currency Exchange Rate"
{
    fields
    {
        field(1; "Currency Code"; Code[10])
        {
            NotBlank = true;
            TableRelation = Currency;
            Editable = false;
        }
        field(2; "Starting Date"; Date) { NotBlank = true; }
        field(3; "Exchange Rate Amount"; Decimal)
        {
            DecimalPlaces = 1 : 6;
            MinValue = 0;
        }
        field(4; "Adjustment Exch. Rate Amount"; Decimal)
        {
            DecimalPlaces = 1 : 6;
            MinValue = 0;
        }
        field(5; "Relational Currency Code"; Code[10]) { TableRelation = Currency; }
        field(6; "Relational Exch. Rate Amount"; Decimal)
        {
            DecimalPlaces = 1 : 6;
            MinValue = 0;
        }
        field(8; "Relational Adjmt Exch Rate Amt"; Decimal)
        {
            DecimalPlaces = 1 : 6;
            MinValue = 0;
        }
    }

    keys
    {
        key(Key1; "Currency Code", "Starting Date") { Clustered = true; }
    }

    var
        NoRateErr: Label 'There is no exchange rate for %1 on %2.';

    /// The currency factor: how much of the currency one unit of local currency buys on that date.
    procedure ExchangeRate(OnDate: Date; CurrencyCode: Code[10]): Decimal
    var
        Rate: Record "Currency Exchange Rate";
    begin
        if CurrencyCode = '' then
            exit(1);
        if OnDate = 0D then
            OnDate := WorkDate();
        Rate.SetRange("Currency Code", CurrencyCode);
        Rate.SetRange("Starting Date", 0D, OnDate);
        if not Rate.FindLast() then
            Error(NoRateErr, CurrencyCode, OnDate);
        Rate.TestField("Exchange Rate Amount");
        Rate.TestField("Relational Exch. Rate Amount");
        exit(Rate."Exchange Rate Amount" / Rate."Relational Exch. Rate Amount" * ExchangeRate(OnDate, Rate."Relational Currency Code"));
    end;

    procedure ExchangeAmtFCYToLCY(OnDate: Date; CurrencyCode: Code[10]; Amount: Decimal; Factor: Decimal): Decimal
    begin
        if CurrencyCode = '' then
            exit(Amount);
        exit(Amount / Factor);
    end;

    procedure ExchangeAmtLCYToFCY(OnDate: Date; CurrencyCode: Code[10]; Amount: Decimal; Factor: Decimal): Decimal
    begin
        if CurrencyCode = '' then
            exit(Amount);
        exit(Amount * Factor);
    end;

    procedure ExchangeAmtFCYToFCY(OnDate: Date; FromCurrencyCode: Code[10]; ToCurrencyCode: Code[10]; Amount: Decimal): Decimal
    begin
        exit(Amount * ExchangeRate(OnDate, ToCurrencyCode) / ExchangeRate(OnDate, FromCurrencyCode));
    end;
}
