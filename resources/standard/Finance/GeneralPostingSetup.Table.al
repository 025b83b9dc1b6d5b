table 252 "General Posting Setup"
{
    fields
    {
        field(1; "Gen. Bus. Posting Group"; Code[20]) { TableRelation = "Gen. Business Posting Group"; }
        field(2; "Gen. Prod. Posting Group"; Code[20])
        {
            NotBlank = true;
            TableRelation = "Gen. Product Posting Group";
        }
        field(10; "Sales Account"; Code[20]) { TableRelation = "G/L Account"; }
        field(14; "Purch. Account"; Code[20]) { TableRelation = "G/L Account"; }
        field(18; "COGS Account"; Code[20]) { TableRelation = "G/L Account"; }
        field(19; "Inventory Adjmt. Account"; Code[20]) { TableRelation = "G/L Account"; }
        field(27; "Sales Credit Memo Account"; Code[20]) { TableRelation = "G/L Account"; }
        field(28; "Purch. Credit Memo Account"; Code[20]) { TableRelation = "G/L Account"; }
        field(99000752; "Direct Cost Applied Account"; Code[20]) { TableRelation = "G/L Account"; }
    }

    keys
    {
        key(Key1; "Gen. Bus. Posting Group", "Gen. Prod. Posting Group") { Clustered = true; }
    }
}
