table 309 "No. Series Line"
{
    fields
    {
        field(1; "Series Code"; Code[20])
        {
            NotBlank = true;
            TableRelation = "No. Series";
        }
        field(2; "Line No."; Integer) { }
        field(3; "Starting Date"; Date) { }
        field(4; "Starting No."; Code[20]) { }
        field(5; "Ending No."; Code[20])
        {
            trigger OnValidate()
            begin
                Open := ("Ending No." = '') or ("Last No. Used" < "Ending No.");
            end;
        }
        field(6; "Warning No."; Code[20]) { }
        field(7; "Increment-by No."; Integer)
        {
            InitValue = 1;
            MinValue = 1;
        }
        field(8; "Last No. Used"; Code[20])
        {
            trigger OnValidate()
            begin
                Open := ("Ending No." = '') or ("Last No. Used" < "Ending No.");
            end;
        }
        field(9; Open; Boolean)
        {
            InitValue = true;
            Editable = false;
        }
        field(10; "Last Date Used"; Date) { }
    }

    keys
    {
        key(Key1; "Series Code", "Line No.") { Clustered = true; }
    }
}
