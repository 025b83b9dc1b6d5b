query 50100 "Owner Samples"
{
    elements
    {
        dataitem(Owner; Owner)
        {
            column("Code"; "Code") { Caption = 'Owner'; }
            column(Total; Total) { }
            filter(DayFilter; "Day Filter") { }
            dataitem(Sample; Sample)
            {
                DataItemLink = "Owner Code" = Owner."Code";
                column(Id; Id) { }
                column(Month; Day) { Method = Month; }
            }
        }
    }
}

query 50101 "Sample Totals"
{
    OrderBy = descending(Most);

    elements
    {
        dataitem(Owner; Owner)
        {
            column("Code"; "Code") { }
            dataitem(Sample; Sample)
            {
                DataItemLink = "Owner Code" = Owner."Code";
                SqlJoinType = FullOuterJoin;
                column(Most; "Amount (LCY)") { Method = Max; }
                column(Mean; "Amount (LCY)") { Method = Average; }
                column(Owed; "Amount (LCY)") { Method = Sum; ReverseSign = true; }
                column(FirstWord; Words) { Method = Min; }
            }
        }
    }

    trigger OnBeforeOpen()
    begin
        if Limit > 0 then
            CurrQuery.TopNumberOfRows(Limit);
    end;

    procedure SetLimit(NewLimit: Integer)
    begin
        Limit := NewLimit;
    end;

    var
        Limit: Integer;
}

report 50100 "Owner List"
{
    dataset
    {
        dataitem(Owner; Owner)
        {
            RequestFilterFields = "Code", "Day Filter";
            CalcFields = Total;
            column("Code"; "Code") { }
            column(Total; Total) { }

            dataitem(Sample; Sample)
            {
                DataItemLink = "Owner Code" = field("Code"), Day = field("Day Filter");
                DataItemTableView = sorting("Amount (LCY)") order(descending) where(Done = const(false));
                column(Amount; "Amount (LCY)" * Factor) { }

                trigger OnAfterGetRecord()
                begin
                    if Id = SkipId then
                        CurrReport.Skip();
                    if Id = BreakId then
                        CurrReport.Break();
                end;
            }

            trigger OnPreDataItem()
            begin
                CurrReport.PrintOnlyIfDetail(OnlyDetail);
            end;

            trigger OnAfterGetRecord()
            begin
                if QuitAtOnce then begin
                    Delete();
                    CurrReport.Quit();
                end;
            end;
        }
        dataitem(Footer; Integer)
        {
            DataItemTableView = where(Number = filter(1 ..));
            MaxIteration = 2;
            column(Number; Number) { }
        }
    }

    requestpage
    {
        layout
        {
            area(Content)
            {
                field(FactorControl; Factor) { Caption = 'Multiply by'; }
                field(SkipId; SkipId) { }
                field(BreakId; BreakId) { }
                field(OnlyDetail; OnlyDetail) { }
                field(QuitAtOnce; QuitAtOnce) { }
            }
        }

        trigger OnOpenPage()
        begin
            Factor *= 2;
        end;
    }

    trigger OnInitReport()
    begin
        Factor := 0.5;
    end;

    procedure SetFactor(NewFactor: Decimal)
    begin
        Factor := NewFactor;
    end;

    var
        Factor: Decimal;
        SkipId: Integer;
        BreakId: Integer;
        OnlyDetail: Boolean;
        QuitAtOnce: Boolean;
}
