// The quantity and cost of each item in stock on a date.
report 1001 "Inventory Valuation"
{
    dataset
    {
        dataitem(Item; Item)
        {
            DataItemTableView = where(Type = const(Inventory));
            RequestFilterFields = "No.", "Inventory Posting Group", "Item Category Code", "Location Filter";

            column(No; "No.") { }
            column(Description; Description) { }
            column(UnitOfMeasure; "Base Unit of Measure") { }
            column(Quantity; "Net Change") { }
            column(AverageCost; AverageCost) { }
            column(Value; ValueEntry."Cost Amount (Actual)") { }

            trigger OnPreDataItem()
            begin
                SetRange("Date Filter", 0D, AsOfDate);
                CopyFilter("Date Filter", ValueEntry."Posting Date");
                CopyFilter("Location Filter", ValueEntry."Location Code");
                CopyFilter("Global Dimension 1 Filter", ValueEntry."Global Dimension 1 Code");
                CopyFilter("Global Dimension 2 Filter", ValueEntry."Global Dimension 2 Code");
            end;

            trigger OnAfterGetRecord()
            begin
                CalcFields("Net Change");
                ValueEntry.SetRange("Item No.", "No.");
                ValueEntry.CalcSums("Cost Amount (Actual)");
                if ("Net Change" = 0) and (ValueEntry."Cost Amount (Actual)" = 0) then
                    CurrReport.Skip();
                AverageCost := 0;
                if "Net Change" <> 0 then
                    AverageCost := Round(ValueEntry."Cost Amount (Actual)" / "Net Change", 0.00001);
            end;
        }
    }

    requestpage
    {
        layout
        {
            area(Content)
            {
                field(AsOfDate; AsOfDate) { Caption = 'As of'; }
            }
        }
    }

    trigger OnInitReport()
    begin
        AsOfDate := WorkDate();
    end;

    var
        ValueEntry: Record "Value Entry";
        AsOfDate: Date;
        AverageCost: Decimal;
}
