enum 50100 Colour
{
    value(0; " ") { }
    value(2; Red) { Caption = 'Ruby (dark)'; }
    value(7; Blue) { Caption = 'Red'; }
}

table 50100 Sample
{
    fields
    {
        field(1; Id; Integer) { }
        field(2; Tag; Code[10]) { }
        field(3; Words; Text[20]) { }
        field(4; "Amount (LCY)"; Decimal) { }
        field(5; Day; Date) { }
        field(6; Colour; Enum Colour) { }
        field(7; Rank; Integer) { }
        field(8; Stamp; DateTime) { }
        field(9; Done; Boolean) { }
        field(10; Content; Blob) { }
        field(11; "Owner Code"; Code[10]) { TableRelation = Owner; }
    }
    keys
    {
        key(PK; Id) { }
        key(ByTag; Tag, Day) { }
    }
}

table 50101 Owner
{
    fields
    {
        field(1; "Code"; Code[10]) { }
        field(2; Parent; Code[10]) { TableRelation = Owner; }
        field(3; Closed; Boolean) { }
        field(4; "Day Filter"; Date) { FieldClass = FlowFilter; }
        field(5; Total; Decimal)
        {
            FieldClass = FlowField;
            CalcFormula = sum(Sample."Amount (LCY)" where("Owner Code" = field("Code"), Day = field("Day Filter")));
        }
        field(6; Samples; Integer)
        {
            FieldClass = FlowField;
            CalcFormula = count(Sample where("Owner Code" = field("Code")));
        }
    }
    keys { key(PK; "Code") { } }
}

table 50102 Shelf
{
    fields
    {
        field(1; "Owner Code"; Code[10]) { TableRelation = Owner; }
        field(2; "Code"; Code[10]) { }
    }
    keys { key(PK; "Owner Code", "Code") { } }
}

table 50103 Placing
{
    fields
    {
        field(1; Id; Integer) { AutoIncrement = true; }
        field(2; "Owner Code"; Code[10]) { TableRelation = Owner; }
        field(3; "Shelf Code"; Code[10]) { TableRelation = Shelf."Code" where("Owner Code" = field("Owner Code")); }
        field(4; "Open Owner"; Code[10]) { TableRelation = Owner where(Closed = const(false)); }
        field(5; "By Sample"; Boolean) { }
        field(6; Either; Code[10]) { TableRelation = if ("By Sample" = const(true)) Sample.Tag else Owner; }
        field(7; Short; Code[3]) { TableRelation = Owner; }
        field(8; "Table No."; Integer) { TableRelation = AllObj."Object ID" where("Object Type" = const(Table)); }
        field(9; "Id In Trigger"; Integer) { }
    }
    keys { key(PK; Id) { } }

    trigger OnInsert()
    begin
        "Id In Trigger" := Id;
    end;
}

table 50104 Line
{
    fields
    {
        field(1; Colour; Enum Colour) { }
        field(2; Name; Text[20]) { }
        field(3; Item; Code[10])
        {
            trigger OnValidate()
            begin
                Price := 5;
            end;
        }
        field(4; Price; Decimal) { }
        field(5; Units; Integer)
        {
            trigger OnValidate()
            begin
                Price := 1;
                Dozens := Units div 12;
            end;
        }
        field(6; Dozens; Integer)
        {
            trigger OnValidate()
            begin
                Units := Dozens * 12;
            end;
        }
    }
    keys { key(PK; Colour, Name) { } }

    trigger OnModify()
    begin
        Calls += 1;
    end;

    trigger OnDelete()
    begin
        Commit();
    end;

    trigger OnRename()
    begin
        if Name = 'forbidden' then
            Error('Not that name.');
    end;

    procedure ModifyCalls(): Integer
    begin
        exit(Calls);
    end;

    var
        Calls: Integer;
}
