// What each customer owed on a date, in local currency, by how long it had been overdue.
report 120 "Aged Accounts Receivable"
{
    dataset
    {
        dataitem(Customer; Customer)
        {
            RequestFilterFields = "No.", "Customer Posting Group";

            column(No; "No.") { }
            column(Name; Name) { }
            column(Balance; AgedTotal) { }
            column(NotDue; Aged[1]) { }
            column(OverduePeriod1; Aged[2]) { }
            column(OverduePeriod2; Aged[3]) { }
            column(OverduePeriod3; Aged[4]) { }
            column(OverdueLonger; Aged[5]) { }

            trigger OnAfterGetRecord()
            var
                Column: Integer;
                HasAmounts: Boolean;
            begin
                AgedTotal := 0;
                for Column := 1 to ArrayLen(Aged) do begin
                    Aged[Column] := AmountDue("No.", Column);
                    AgedTotal += Aged[Column];
                    HasAmounts := HasAmounts or (Aged[Column] <> 0);
                end;
                if not HasAmounts then
                    CurrReport.Skip();
            end;
        }
    }

    requestpage
    {
        layout
        {
            area(Content)
            {
                field(AsOfDate; AsOfDate) { Caption = 'Aged as of'; }
                field(PeriodDays; PeriodDays) { Caption = 'Days in a period'; }
            }
        }
    }

    trigger OnInitReport()
    begin
        AsOfDate := WorkDate();
        PeriodDays := 30;
    end;

    var
        AsOfDate: Date;
        PeriodDays: Integer;
        AgedTotal: Decimal;
        Aged: array[5] of Decimal;

    local procedure AmountDue(CustomerNo: Code[20]; Column: Integer): Decimal
    var
        DetailedEntry: Record "Detailed Cust. Ledg. Entry";
        AgeingPeriods: Codeunit "Ageing Periods";
        FirstDate: Date;
        LastDate: Date;
    begin
        AgeingPeriods.GetDueDates(Column, AsOfDate, PeriodDays, FirstDate, LastDate);
        DetailedEntry.SetRange("Customer No.", CustomerNo);
        DetailedEntry.SetRange("Posting Date", 0D, AsOfDate);
        DetailedEntry.SetRange("Initial Entry Due Date", FirstDate, LastDate);
        DetailedEntry.CalcSums("Amount (LCY)");
        exit(DetailedEntry."Amount (LCY)");
    end;
}
