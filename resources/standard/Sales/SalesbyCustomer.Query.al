query 999900 "Sales by Customer"
{
    OrderBy = descending(SalesLCY);

    elements
    {
        dataitem(Customer; Customer)
        {
            column(No; "No.") { }
            column(Name; Name) { }

            dataitem(CustLedgerEntry; "Cust. Ledger Entry")
            {
                DataItemLink = "Customer No." = Customer."No.";
                SqlJoinType = InnerJoin;

                filter(PostingDate; "Posting Date") { }
                column(SalesLCY; "Sales (LCY)") { Method = Sum; }
                column(ProfitLCY; "Profit (LCY)") { Method = Sum; }
            }
        }
    }
}
