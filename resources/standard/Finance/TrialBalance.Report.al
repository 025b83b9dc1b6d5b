// Each account's balance before a period, its debits and credits in the period, and its balance after.
report 6 "Trial Balance"
{
    dataset
    {
        dataitem("G/L Account"; "G/L Account")
        {
            DataItemTableView = where("Account Type" = filter(Posting | Total | "End-Total"));
            RequestFilterFields = "No.", "Income/Balance", "Global Dimension 1 Filter", "Global Dimension 2 Filter";

            column(No; "No.") { }
            column(Name; Name) { }
            column(AccountType; "Account Type") { }
            column(OpeningBalance; "Balance at Date" - "Net Change") { }
            column(Debit; "Debit Amount") { }
            column(Credit; "Credit Amount") { }
            column(NetChange; "Net Change") { }
            column(ClosingBalance; "Balance at Date") { }

            trigger OnPreDataItem()
            begin
                if GetFilter("Date Filter") = '' then
                    SetRange("Date Filter", StartDate, EndDate);
                if not ShowTotals then
                    SetRange("Account Type", "Account Type"::Posting);
            end;

            trigger OnAfterGetRecord()
            begin
                CalcFields("Balance at Date", "Net Change", "Debit Amount", "Credit Amount");
                if ("Balance at Date" = 0) and ("Debit Amount" = 0) and ("Credit Amount" = 0) then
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
                field(StartDate; StartDate) { Caption = 'From'; }
                field(EndDate; EndDate) { Caption = 'To'; }
                field(ShowTotals; ShowTotals) { Caption = 'Show total accounts'; }
            }
        }
    }

    trigger OnInitReport()
    begin
        StartDate := CalcDate('<-CY>', WorkDate());
        EndDate := WorkDate();
    end;

    var
        StartDate: Date;
        EndDate: Date;
        ShowTotals: Boolean;
}
