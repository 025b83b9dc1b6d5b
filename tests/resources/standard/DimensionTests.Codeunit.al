codeunit 50102 "Dimension Tests"
{
    Subtype = Test;

    var
        Fixture: Codeunit Fixture;
        Assert: Codeunit "Library Assert";

    [Test]
    procedure EqualValuesGiveOneSet()
    var
        TempEntry: Record "Dimension Set Entry" temporary;
        DimMgt: Codeunit DimensionManagement;
        SetID: Integer;
    begin
        Fixture.SetUp();
        Assert.AreEqual(0, DimMgt.GetDimensionSetID(TempEntry), '');
        TempEntry.Validate("Dimension Code", 'DEPT');
        TempEntry.Validate("Dimension Value Code", 'ADM');
        TempEntry.Insert();
        TempEntry.Validate("Dimension Code", 'AREA');
        TempEntry.Validate("Dimension Value Code", 'NORTH');
        TempEntry.Insert();
        SetID := DimMgt.GetDimensionSetID(TempEntry);
        Assert.AreEqual('NORTH ADM', Fixture.ValuesOf(SetID), '');
        DimMgt.GetDimensionSet(TempEntry, SetID);
        Assert.AreEqual(SetID, DimMgt.GetDimensionSetID(TempEntry), '');
        TempEntry.Delete();
        Assert.AreEqual('NORTH', Fixture.ValuesOf(DimMgt.GetDimensionSetID(TempEntry)), '');
    end;

    [Test]
    procedure TheLaterOfTwoSetsWins()
    var
        DimMgt: Codeunit DimensionManagement;
        SetIDs: array[10] of Integer;
        First: Code[20];
        Second: Code[20];
    begin
        Fixture.SetUp();
        First := 'ADM';
        Second := 'TRADE';
        DimMgt.ValidateShortcutDimValues(1, First, SetIDs[1]);
        DimMgt.ValidateShortcutDimValues(2, Second, SetIDs[1]);
        First := 'SALES';
        DimMgt.ValidateShortcutDimValues(1, First, SetIDs[2]);
        Assert.AreEqual('SALES TRADE', Fixture.ValuesOf(DimMgt.GetCombinedDimensionSetID(SetIDs, First, Second)), '');
    end;

    [Test]
    procedure ABlockedDimensionIsRefused()
    var
        Dimension: Record Dimension;
        Entry: Record "Dimension Set Entry";
    begin
        Fixture.SetUp();
        Dimension.ModifyAll(Blocked, true);
        Entry."Dimension Code" := 'AREA';
        asserterror Entry.Validate("Dimension Value Code", 'SOUTH');
        Assert.ExpectedError('Blocked');
    end;

    [Test]
    procedure AValueInASetCannotBeDeleted()
    var
        Value: Record "Dimension Value";
        Header: Record "Sales Header";
    begin
        Fixture.SetUp();
        Fixture.NewSalesOrder(Header, 'HOME');
        Value.Get('DEPT', 'SALES');
        asserterror Value.Delete(true);
        Assert.ExpectedError('part of a dimension set');
    end;

    [Test]
    procedure DefaultDimensionsAndTheCardAgree()
    var
        Customer: Record Customer;
        Default: Record "Default Dimension";
    begin
        Fixture.SetUp();
        Default.Get(Database::Customer, 'HOME', 'DEPT');
        Default.Validate("Dimension Value Code", 'ADM');
        Default.Modify(true);
        Customer.Get('HOME');
        Assert.AreEqual('ADM', Customer."Global Dimension 1 Code", '');
        Customer.Validate("Global Dimension 1 Code", '');
        Assert.AreEqual(false, Default.Find(), '');
    end;

    [Test]
    procedure ANumberedCustomerGetsItsDefaultDimensions()
    var
        Customer: Record Customer;
        Default: Record "Default Dimension";
    begin
        Fixture.SetUp();
        Customer.Validate("Global Dimension 2 Code", 'TRADE');
        Customer.Insert(true);
        Default.Get(Database::Customer, 'C001', 'GROUP');
        Assert.AreEqual('TRADE', Default."Dimension Value Code", '');
    end;

    [Test]
    procedure ALineHasTheDimensionsOfItsHeaderAndItem()
    var
        Header: Record "Sales Header";
        Line: Record "Sales Line";
    begin
        Fixture.SetUp();
        Fixture.NewSalesOrder(Header, 'HOME');
        Fixture.NewSalesLine(Line, Header, 10000, 1);
        Assert.AreEqual('SALES', Fixture.ValuesOf(Header."Dimension Set ID"), '');
        Assert.AreEqual('SALES RETAIL', Fixture.ValuesOf(Line."Dimension Set ID"), '');
        Header.Validate("Shortcut Dimension 1 Code", 'ADM');
        Line.Find();
        Assert.AreEqual('ADM RETAIL', Fixture.ValuesOf(Line."Dimension Set ID"), '');
        Assert.AreEqual('ADM', Line."Shortcut Dimension 1 Code", '');
        Line.Validate("Shortcut Dimension 2 Code", '');
        Assert.AreEqual(Header."Dimension Set ID", Line."Dimension Set ID", '');
    end;
}
