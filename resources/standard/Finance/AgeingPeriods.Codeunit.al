// The columns that aged receivables and aged payables share. Business Central has no such codeunit.
codeunit 999901 "Ageing Periods"
{
    /// The due dates of a column: 1 is not yet overdue, 2 to 4 are a period each, and 5 is all that is older.
    procedure GetDueDates(Column: Integer; AsOfDate: Date; PeriodDays: Integer; var FirstDate: Date; var LastDate: Date)
    begin
        if PeriodDays < 1 then
            Error('A period must be at least one day long.');
        FirstDate := NormalDate(AsOfDate) - (Column - 1) * PeriodDays;
        LastDate := ClosingDate(FirstDate + PeriodDays - 1);
        if Column = 1 then
            LastDate := DMY2Date(31, 12, 9999);
        if Column = 5 then
            FirstDate := 0D;
    end;
}
