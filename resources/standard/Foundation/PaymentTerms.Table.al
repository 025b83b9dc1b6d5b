table 3 "Payment Terms"
{
    fields
    {
        field(1; Code; Code[10]) { NotBlank = true; }
        field(2; "Due Date Calculation"; DateFormula) { }
        field(3; "Discount Date Calculation"; DateFormula) { }
        field(4; "Discount %"; Decimal)
        {
            DecimalPlaces = 0 : 5;
            MinValue = 0;
            MaxValue = 100;
        }
        field(5; Description; Text[100]) { }
    }

    keys
    {
        key(Key1; "Code") { Clustered = true; }
    }

    /// The document date itself when there are no such terms.
    internal procedure DueDate(TermsCode: Code[10]; DocumentDate: Date): Date
    begin
        if (DocumentDate <> 0D) and Get(TermsCode) then
            exit(CalcDate("Due Date Calculation", DocumentDate));
        exit(DocumentDate);
    end;
}
