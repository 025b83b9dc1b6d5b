codeunit 50100 "Object Tests"
{
    Subtype = Test;

    var
        Assert: Codeunit "Library Assert";

    [Test]
    procedure EachRecordVariableHasTheGlobalsOfItsTableAndExtensions()
    var
        First, Second : Record Berth;
    begin
        First.Id := 1;
        First.Validate(Length, 12);
        First.Summary();
        Second := First;
        Assert.AreEqual('1 2 Yes', First.Summary(), '');
        Assert.AreEqual('0 1 Yes', Second.Summary(), '');
        Clear(First);
        Assert.AreEqual('0 1 Yes', First.Summary(), '');
    end;

    [Test]
    procedure AParameterHidesAField()
    var
        Berth: Record Berth;
    begin
        Berth.Length := 10;
        Assert.IsFalse(Berth.Fits(11), '');
    end;

    [Test]
    procedure CodeunitsMayHoldEachOtherAndPassThemselves()
    var
        Ferry: Codeunit Ferry;
        Vessels: List of [Interface Vessel];
        Name: Text;
    begin
        Vessels.Add(Ferry);
        Name := 'Ada';
        Vessels.Get(1).Rename(Name);
        Assert.AreEqual('Ahoy Ada', Name, '');
        Assert.AreEqual('Ada', Vessels.Get(1).Name(), '');
        Clear(Ferry);
        Assert.AreEqual('', Ferry.Name(), '');
    end;

    [Test]
    procedure AnInterfaceNeedsAnImplementation()
    var
        Vessel: Interface Vessel;
        Kind: Enum "Vessel Kind";
    begin
        asserterror Vessel.Name();
        Assert.ExpectedError('Interface not initialized');
        asserterror Vessel := Kind;
        Assert.ExpectedError('has no implementation');
        Vessel := Enum::"Vessel Kind".FromInteger(7);
        Assert.IsTrue(Vessel is Named, '');
    end;

    [Test]
    procedure RunSharesItsRecord()
    var
        Berth: Record Berth;
        Item: Record Item;
        Tug: Codeunit Tug;
    begin
        Berth.Id := 4;
        Tug.Run(Berth);
        Codeunit.Run(Codeunit::Tug, Berth);
        Tug.Run();
        Assert.AreEqual(8.0, Berth.Length, '');
        asserterror Tug.Run(Item);
        Assert.ExpectedError('not compatible');
    end;

    [Test]
    procedure AnIgnoredCommitSavesNothing()
    var
        Berth: Record Berth;
        Tug: Codeunit Tug;
    begin
        Tug.InsertAndCommit();
        asserterror Error('Stop.');
        Assert.RecordIsEmpty(Berth);
    end;

    [Test]
    procedure AnArrayOfTemporaryRecordsSharesItsRows()
    var
        Buffer: array[2] of Record Berth temporary;
        Berth: Record Berth;
    begin
        Buffer[1].Id := 3;
        Buffer[1].Insert();
        Assert.IsTrue(Buffer[2].Get(3), '');
        Assert.RecordIsEmpty(Berth);
    end;
}
