table 311 "Sales & Receivables Setup"
{
    fields
    {
        field(1; "Primary Key"; Code[10]) { }
        field(4; "Credit Warnings"; Option)
        {
            OptionMembers = "Both Warnings","Credit Limit","Overdue Balance","No Warning";
        }
        field(5; "Stockout Warning"; Boolean) { InitValue = true; }
        field(8; "Ext. Doc. No. Mandatory"; Boolean) { }
        field(9; "Customer Nos."; Code[20]) { TableRelation = "No. Series"; }
        field(10; "Quote Nos."; Code[20]) { TableRelation = "No. Series"; }
        field(11; "Order Nos."; Code[20]) { TableRelation = "No. Series"; }
        field(12; "Invoice Nos."; Code[20]) { TableRelation = "No. Series"; }
        field(13; "Posted Invoice Nos."; Code[20]) { TableRelation = "No. Series"; }
        field(14; "Credit Memo Nos."; Code[20]) { TableRelation = "No. Series"; }
        field(15; "Posted Credit Memo Nos."; Code[20]) { TableRelation = "No. Series"; }
        field(23; "Blanket Order Nos."; Code[20]) { TableRelation = "No. Series"; }
        field(6600; "Return Order Nos."; Code[20]) { TableRelation = "No. Series"; }
    }

    keys
    {
        key(Key1; "Primary Key") { Clustered = true; }
    }
}
