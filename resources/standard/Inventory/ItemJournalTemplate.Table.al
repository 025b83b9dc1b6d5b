table 82 "Item Journal Template"
{
    fields
    {
        field(1; Name; Code[10]) { NotBlank = true; }
        field(2; Description; Text[80]) { }
        field(9; Type; Enum "Item Journal Template Type") { }
        field(10; "Source Code"; Code[10]) { TableRelation = "Source Code"; }
        field(11; "Reason Code"; Code[10]) { TableRelation = "Reason Code"; }
        field(12; Recurring; Boolean) { }
        field(19; "No. Series"; Code[20]) { TableRelation = "No. Series"; }
    }

    keys
    {
        key(Key1; Name) { Clustered = true; }
    }

    trigger OnDelete()
    var
        ItemJournalBatch: Record "Item Journal Batch";
    begin
        ItemJournalBatch.SetRange("Journal Template Name", Name);
        ItemJournalBatch.DeleteAll(true);
    end;
}
