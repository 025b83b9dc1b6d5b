table 80 "Gen. Journal Template"
{
    fields
    {
        field(1; Name; Code[10]) { NotBlank = true; }
        field(2; Description; Text[80]) { }
        field(9; Type; Enum "Gen. Journal Template Type") { }
        field(10; "Source Code"; Code[10]) { TableRelation = "Source Code"; }
        field(11; "Reason Code"; Code[10]) { TableRelation = "Reason Code"; }
        field(12; Recurring; Boolean) { }
        field(18; "Force Doc. Balance"; Boolean) { InitValue = true; }
        field(19; "Bal. Account Type"; Enum "Gen. Journal Account Type") { }
        field(20; "Bal. Account No."; Code[20])
        {
            TableRelation = if ("Bal. Account Type" = const("G/L Account")) "G/L Account"
                else if ("Bal. Account Type" = const(Customer)) Customer
                else if ("Bal. Account Type" = const(Vendor)) Vendor
                else if ("Bal. Account Type" = const("Bank Account")) "Bank Account";
        }
        field(21; "No. Series"; Code[20]) { TableRelation = "No. Series"; }
    }

    keys
    {
        key(Key1; Name) { Clustered = true; }
    }

    trigger OnDelete()
    var
        GenJournalBatch: Record "Gen. Journal Batch";
    begin
        GenJournalBatch.SetRange("Journal Template Name", Name);
        GenJournalBatch.DeleteAll(true);
    end;
}
