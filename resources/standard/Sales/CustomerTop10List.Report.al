// The customers with the highest sales in a period, and their share of all sales.
report 111 "Customer - Top 10 List"
{
    dataset
    {
        dataitem(Customer; Customer)
        {
            RequestFilterFields = "No.", "Customer Posting Group", "Salesperson Code";

            column(Rank; Rank) { }
            column(No; "No.") { }
            column(Name; Name) { }
            column(SalesLCY; "Sales (LCY)") { }
            column(ProfitLCY; "Profit (LCY)") { }
            column(SharePercent; SharePercent) { }

            trigger OnPreDataItem()
            begin
                if GetFilter("Date Filter") = '' then
                    SetRange("Date Filter", StartDate, EndDate);
                SetAutoCalcFields("Sales (LCY)", "Profit (LCY)");
                if FindSet() then
                    repeat
                        TotalSales += "Sales (LCY)";
                    until Next() = 0;
                SetCurrentKey("Sales (LCY)");
                Ascending(false);
            end;

            trigger OnAfterGetRecord()
            begin
                Rank += 1;
                if (Rank > NoOfCustomers) or ("Sales (LCY)" <= 0) then
                    CurrReport.Break();
                if TotalSales <> 0 then
                    SharePercent := Round(100 * "Sales (LCY)" / TotalSales, 0.1);
            end;
        }
    }

    requestpage
    {
        layout
        {
            area(Content)
            {
                field(StartDate; StartDate) { Caption = 'From'; }
                field(EndDate; EndDate) { Caption = 'To'; }
                field(NoOfCustomers; NoOfCustomers) { Caption = 'Number of customers'; }
            }
        }
    }

    trigger OnInitReport()
    begin
        StartDate := CalcDate('<-CY>', WorkDate());
        EndDate := WorkDate();
        NoOfCustomers := 10;
    end;

    var
        StartDate: Date;
        EndDate: Date;
        NoOfCustomers: Integer;
        Rank: Integer;
        TotalSales: Decimal;
        SharePercent: Decimal;
}
