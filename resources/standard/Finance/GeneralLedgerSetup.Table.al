table 98 "General Ledger Setup"
{
    fields
    {
        field(1; "Primary Key"; Code[10]) { }
        field(2; "Allow Posting From"; Date) { }
        field(3; "Allow Posting To"; Date) { }
        field(58; "Inv. Rounding Precision (LCY)"; Decimal) { }
        field(63; "Bank Account Nos."; Code[20]) { TableRelation = "No. Series"; }
        field(71; "LCY Code"; Code[10]) { }
        field(73; "Amount Rounding Precision"; Decimal)
        {
            InitValue = 0.01;
            DecimalPlaces = 0 : 5;
        }
        field(74; "Unit-Amount Rounding Precision"; Decimal)
        {
            InitValue = 0.00001;
            DecimalPlaces = 0 : 9;
        }
        field(79; "Global Dimension 1 Code"; Code[20])
        {
            TableRelation = Dimension;
            Editable = false;
        }
        field(80; "Global Dimension 2 Code"; Code[20])
        {
            TableRelation = Dimension;
            Editable = false;
        }
        field(81; "Shortcut Dimension 1 Code"; Code[20])
        {
            TableRelation = Dimension;
            Editable = false;
        }
        field(82; "Shortcut Dimension 2 Code"; Code[20])
        {
            TableRelation = Dimension;
            Editable = false;
        }
        field(83; "Shortcut Dimension 3 Code"; Code[20]) { TableRelation = Dimension; }
        field(84; "Shortcut Dimension 4 Code"; Code[20]) { TableRelation = Dimension; }
        field(85; "Shortcut Dimension 5 Code"; Code[20]) { TableRelation = Dimension; }
        field(86; "Shortcut Dimension 6 Code"; Code[20]) { TableRelation = Dimension; }
        field(87; "Shortcut Dimension 7 Code"; Code[20]) { TableRelation = Dimension; }
        field(88; "Shortcut Dimension 8 Code"; Code[20]) { TableRelation = Dimension; }
        field(162; "Local Currency Symbol"; Text[10]) { }
        field(163; "Local Currency Description"; Text[60]) { }
    }

    keys
    {
        key(Key1; "Primary Key") { Clustered = true; }
    }
}
