query 999901 "Inventory by Location"
{
    OrderBy = ascending(ItemNo, LocationCode);

    elements
    {
        dataitem(Item; Item)
        {
            column(ItemNo; "No.") { }
            column(Description; Description) { }

            dataitem(ItemLedgerEntry; "Item Ledger Entry")
            {
                DataItemLink = "Item No." = Item."No.";
                SqlJoinType = InnerJoin;

                filter(PostingDate; "Posting Date") { }
                column(LocationCode; "Location Code") { }
                column(Quantity; Quantity) { Method = Sum; }
            }
        }
    }
}
