query 999902 "G/L Totals by Dimension"
{
    OrderBy = ascending(AccountNo, GlobalDimension1Code, GlobalDimension2Code);

    elements
    {
        dataitem(GLAccount; "G/L Account")
        {
            column(AccountNo; "No.") { }
            column(Name; Name) { }
            filter(IncomeBalance; "Income/Balance") { }

            dataitem(GLEntry; "G/L Entry")
            {
                DataItemLink = "G/L Account No." = GLAccount."No.";
                SqlJoinType = InnerJoin;

                filter(PostingDate; "Posting Date") { }
                column(GlobalDimension1Code; "Global Dimension 1 Code") { }
                column(GlobalDimension2Code; "Global Dimension 2 Code") { }
                column(Amount; Amount) { Method = Sum; }
            }
        }
    }
}
