table 232 "Gen. Journal Batch"
{
    fields
    {
        field(1; "Journal Template Name"; Code[10])
        {
            NotBlank = true;
            TableRelation = "Gen. Journal Template";
        }
        field(2; Name; Code[10]) { NotBlank = true; }
        field(3; Description; Text[100]) { }
        field(4; "Reason Code"; Code[10]) { TableRelation = "Reason Code"; }
        field(5; "Bal. Account Type"; Enum "Gen. Journal Account Type") { }
        field(6; "Bal. Account No."; Code[20])
        {
            TableRelation = if ("Bal. Account Type" = const("G/L Account")) "G/L Account"
                else if ("Bal. Account Type" = const(Customer)) Customer
                else if ("Bal. Account Type" = const(Vendor)) Vendor
                else if ("Bal. Account Type" = const("Bank Account")) "Bank Account";
        }
        field(7; "No. Series"; Code[20]) { TableRelation = "No. Series"; }
        field(21; "Template Type"; Enum "Gen. Journal Template Type")
        {
            FieldClass = FlowField;
            CalcFormula = lookup("Gen. Journal Template".Type where(Name = field("Journal Template Name")));
            Editable = false;
        }
        field(22; Recurring; Boolean)
        {
            FieldClass = FlowField;
            CalcFormula = lookup("Gen. Journal Template".Recurring where(Name = field("Journal Template Name")));
            Editable = false;
        }
    }

    keys
    {
        key(Key1; "Journal Template Name", Name) { Clustered = true; }
    }

    trigger OnDelete()
    var
        GenJournalLine: Record "Gen. Journal Line";
    begin
        GenJournalLine.SetRange("Journal Template Name", "Journal Template Name");
        GenJournalLine.SetRange("Journal Batch Name", Name);
        GenJournalLine.DeleteAll(true);
    end;
}
