// The arithmetic that sales, purchase and journal lines share. Business Central has no such codeunit.
codeunit 999900 "Line Amounts"
{
    var
        OtherNet: Decimal;
        OtherGross: Decimal;
        NoFactorErr: Label 'There is no Currency Factor for %1. Validate the Currency Code to get one.';
        DiscountErr: Label 'The line discount must be between 0 and %1, the amount before discount.';

    /// The totals of the document's other lines that have the same VAT.
    procedure SetOtherLines(Net: Decimal; Gross: Decimal)
    begin
        OtherNet := Net;
        OtherGross := Gross;
    end;

    /// VAT is rounded on the document's total, so this line takes up the rounding difference of the others.
    procedure SplitVAT(LineAmount: Decimal; VATPercent: Decimal; IncludesVAT: Boolean; Currency: Record Currency; var Net: Decimal; var Gross: Decimal)
    begin
        Net := LineAmount;
        Gross := LineAmount;
        if LineAmount = 0 then
            exit;
        if IncludesVAT then
            Net := Round((OtherGross + Gross) / (1 + VATPercent / 100), Currency."Amount Rounding Precision") - OtherNet
        else
            Gross := Round((OtherNet + Net) * (1 + VATPercent / 100), Currency."Amount Rounding Precision") - OtherGross;
    end;

    procedure DiscountPercent(GrossAmount: Decimal; Discount: Decimal): Decimal
    begin
        if Discount = 0 then
            exit(0);
        if (Abs(Discount) > Abs(GrossAmount)) or (Discount * GrossAmount < 0) then
            Error(DiscountErr, GrossAmount);
        exit(Round(Discount / GrossAmount * 100, 0.00001));
    end;

    procedure ToLCY(Amount: Decimal; CurrencyCode: Code[10]; CurrencyFactor: Decimal): Decimal
    var
        LocalCurrency: Record Currency;
    begin
        if CurrencyCode = '' then
            exit(Amount);
        if CurrencyFactor = 0 then
            Error(NoFactorErr, CurrencyCode);
        LocalCurrency.InitRoundingPrecision();
        exit(Round(Amount / CurrencyFactor, LocalCurrency."Amount Rounding Precision"));
    end;
}
