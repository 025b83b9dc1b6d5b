table 50100 Parcel
{
    fields
    {
        field(1; Id; Integer) { }
    }

    procedure Weigh() Grams: Integer
    begin
        OnWeighing(Grams);
    end;

    [IntegrationEvent(true, false)]
    local procedure OnWeighing(var Grams: Integer)
    begin
    end;
}

codeunit 50101 Depot
{
    [IntegrationEvent(false, false)]
    procedure OnSorting(var Trail: Text; var Bin: Integer)
    begin
    end;

    [IntegrationEvent(false, false, true)]
    procedure OnClosing()
    begin
    end;
}

codeunit 50102 "Depot Rules"
{
    [EventSubscriber(ObjectType::Table, Database::Parcel, OnWeighing, '', false, false)]
    local procedure Weigh(var Grams: Integer; var Sender: Record Parcel)
    begin
        Grams := Sender.Id * 100;
    end;

    [EventSubscriber(ObjectType::Codeunit, 50101, 'OnClosing', '', false, false)]
    local procedure InsertAndFail()
    var
        Parcel: Record Parcel;
    begin
        Parcel.Insert();
        Error('Closed.');
    end;
}

codeunit 50103 "Depot Watcher"
{
    EventSubscriberInstance = Manual;

    [EventSubscriber(ObjectType::Codeunit, Codeunit::Depot, OnSorting, '', false, false)]
    local procedure Note(Bin: Integer; var Trail: Text)
    begin
        Trail += Format(Bin);
        Bin := 0;
    end;
}

codeunit 50104 "Parcel Job"
{
    TableNo = Parcel;

    var
        Id: Integer;

    trigger OnRun()
    begin
        Id := 5;
        Init();
        Rec.Id := Weigh() + Id;
    end;

    local procedure Init()
    begin
        Id *= 2;
    end;
}
