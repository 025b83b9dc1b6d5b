namespace Harbour.Moorings;

table 50100 Berth
{
    fields
    {
        field(1; Id; Integer) { }
        field(2; Length; Decimal)
        {
            trigger OnValidate()
            begin
                Validations += 1;
                TestField(Id);
            end;
        }
    }

    protected var
        Validations: Integer;

    procedure Fits(Length: Decimal): Boolean
    begin
        exit(Length <= Rec.Length);
    end;
}

tableextension 50100 "Berth Extras" extends Berth
{
    var
        Asked: Integer;

    procedure Summary(): Text
    begin
        Asked += 1;
        exit(StrSubstNo('%1 %2 %3', Validations, Asked, Fits(Length)));
    end;
}

interface Named
{
    procedure Name(): Text;
}

interface Vessel extends Named
{
    procedure Rename(var NewName: Text);
}

codeunit 50101 Ferry implements Vessel
{
    var
        Partner: Codeunit Tug;
        Title: Text;

    procedure Name(): Text
    begin
        exit(this.Title);
    end;

    procedure Rename(var Title: Text)
    begin
        this.Title := Title;
        Title := Partner.Greet(this);
    end;
}

codeunit 50102 Tug
{
    TableNo = Berth;

    var
        Partner: Codeunit Ferry;

    trigger OnRun()
    begin
        Length += Id;
    end;

    procedure Greet(Other: Interface Named): Text
    begin
        exit('Ahoy ' + Other.Name() + Partner.Name());
    end;

    [CommitBehavior(CommitBehavior::Ignore)]
    procedure InsertAndCommit()
    var
        Berth: Record Berth;
    begin
        Berth.Insert();
        Commit();
    end;
}

enum 50100 "Vessel Kind" implements Vessel
{
    UnknownValueImplementation = Vessel = Ferry;

    value(0; Unassigned) { }
}
