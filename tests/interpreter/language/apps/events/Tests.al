codeunit 50100 "Event Tests"
{
    Subtype = Test;

    var
        Assert: Codeunit "Library Assert";
        Depot: Codeunit Depot;

    [Test]
    procedure ATablePublishesWithItsRecordAsSender()
    var
        Parcel: Record Parcel;
    begin
        Parcel.Id := 3;
        Assert.AreEqual(300, Parcel.Weigh(), '');
    end;

    [Test]
    procedure AnIsolatedSubscriberFailsAlone()
    var
        Parcel: Record Parcel;
    begin
        Depot.OnClosing();
        Assert.RecordIsEmpty(Parcel);
    end;

    [Test]
    procedure EachBoundInstanceListensOnce()
    var
        First, Second : Codeunit "Depot Watcher";
    begin
        BindSubscription(First);
        BindSubscription(Second);
        Assert.IsFalse(BindSubscription(First), '');
        Assert.AreEqual('77', Sorted(), '');
        Clear(First);
        Assert.AreEqual('7', Sorted(), '');
    end;

    [Test]
    procedure ABindingEndsWithItsVariable()
    begin
        Bind(false);
        Assert.AreEqual('', Sorted(), '');
        asserterror Bind(true);
        Assert.AreEqual('', Sorted(), '');
    end;

    [Test]
    procedure ACaughtErrorKeepsNoBindingAlive()
    begin
        BindAndCatch();
        Assert.AreEqual('', Sorted(), '');
    end;

    [Test]
    procedure OnRunMeansItsOwnNamesBeforeThoseOfRec()
    var
        Parcel: Record Parcel;
    begin
        Parcel.Id := 3;
        Codeunit.Run(Codeunit::"Parcel Job", Parcel);
        Assert.AreEqual(310, Parcel.Id, '');
    end;

    local procedure BindAndCatch()
    var
        Watcher: Codeunit "Depot Watcher";
    begin
        BindSubscription(Watcher);
        Assert.AreEqual('7', FirstCalledWhileBound(), '');
        asserterror Error('Caught here.');
    end;

    local procedure FirstCalledWhileBound(): Text
    begin
        exit(Format(Sorted()));
    end;

    local procedure Bind(Fail: Boolean)
    var
        Watcher: Codeunit "Depot Watcher";
    begin
        BindSubscription(Watcher);
        if Fail then
            Error(Sorted());
    end;

    local procedure Sorted() Trail: Text
    var
        Bin: Integer;
    begin
        Bin := 7;
        Depot.OnSorting(Trail, Bin);
    end;
}
