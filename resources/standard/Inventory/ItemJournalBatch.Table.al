table 233 "Item Journal Batch"
{
    fields
    {
        field(1; "Journal Template Name"; Code[10])
        {
            NotBlank = true;
            TableRelation = "Item Journal Template";
        }
        field(2; Name; Code[10]) { NotBlank = true; }
        field(3; Description; Text[100]) { }
        field(4; "Reason Code"; Code[10]) { TableRelation = "Reason Code"; }
        field(5; "No. Series"; Code[20]) { TableRelation = "No. Series"; }
        field(21; "Template Type"; Enum "Item Journal Template Type")
        {
            FieldClass = FlowField;
            CalcFormula = lookup("Item Journal Template".Type where(Name = field("Journal Template Name")));
            Editable = false;
        }
        field(22; Recurring; Boolean)
        {
            FieldClass = FlowField;
            CalcFormula = lookup("Item Journal Template".Recurring where(Name = field("Journal Template Name")));
            Editable = false;
        }
    }

    keys
    {
        key(Key1; "Journal Template Name", Name) { Clustered = true; }
    }

    trigger OnDelete()
    var
        ItemJournalLine: Record "Item Journal Line";
    begin
        ItemJournalLine.SetRange("Journal Template Name", "Journal Template Name");
        ItemJournalLine.SetRange("Journal Batch Name", Name);
        ItemJournalLine.DeleteAll(true);
    end;
}
