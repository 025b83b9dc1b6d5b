table 250 "Gen. Business Posting Group"
{
    fields
    {
        field(1; Code; Code[20]) { NotBlank = true; }
        field(2; Description; Text[100]) { }
        field(3; "Def. VAT Bus. Posting Group"; Code[20]) { TableRelation = "VAT Business Posting Group"; }
    }

    keys
    {
        key(Key1; "Code") { Clustered = true; }
    }
}
