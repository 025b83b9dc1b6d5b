codeunit 50101 "Master Data Tests"
{
    Subtype = Test;

    var
        Fixture: Codeunit Fixture;
        Assert: Codeunit "Library Assert";

    [Test]
    procedure NumbersComeFromTheSeriesUntilItEnds()
    var
        Customer: Record Customer;
        NoSeries: Codeunit "No. Series";
    begin
        Fixture.SetUp();
        Assert.AreEqual('C001', NoSeries.PeekNextNo('CUST'), '');
        Customer.Insert(true);
        Assert.AreEqual('C001', Customer."No.", '');
        Customer."No." := 'C002';
        Customer.Insert(true);
        Clear(Customer);
        Customer.Insert(true);
        Assert.AreEqual('C003', Customer."No.", '');
        Assert.AreEqual('C003', NoSeries.GetLastNoUsed('CUST'), '');
        asserterror NoSeries.GetNextNo('CUST');
        Assert.ExpectedError('no numbers left');
    end;

    [Test]
    procedure ASeriesLineAppliesFromItsStartingDate()
    var
        Line: Record "No. Series Line";
        NoSeries: Codeunit "No. Series";
    begin
        Fixture.SetUp();
        Line."Series Code" := 'ORDER';
        Line."Line No." := 10000;
        Line."Starting Date" := 20270101D;
        Line."Starting No." := 'O27-10';
        Line."Increment-by No." := 10;
        Line.Insert(true);
        Assert.AreEqual('O-0001', NoSeries.GetNextNo('ORDER'), '');
        Assert.AreEqual('O27-10', NoSeries.GetNextNo('ORDER', 20270101D), '');
        Assert.AreEqual('O27-20', NoSeries.GetNextNo('ORDER', 20270101D), '');
    end;

    [Test]
    procedure AManualNumberNeedsTheSeriesToAllowIt()
    var
        Customer: Record Customer;
        Vendor: Record Vendor;
    begin
        Fixture.SetUp();
        asserterror Customer.Validate("No.", 'MINE');
        Assert.ExpectedError('Manual Nos.');
        asserterror Vendor.Insert(true);
        Assert.ExpectedError('Vendor Nos.');
    end;

    [Test]
    procedure TheSearchNameFollowsTheNameUnlessItIsItsOwn()
    var
        Customer: Record Customer;
    begin
        Fixture.SetUp();
        Customer.Get('HOME');
        Customer.Validate(Name, 'New Name');
        Assert.AreEqual('NEW NAME', Customer."Search Name", '');
        Customer."Search Name" := 'OWN';
        Customer.Validate(Name, 'Newer Name');
        Assert.AreEqual('OWN', Customer."Search Name", '');
    end;

    [Test]
    procedure APostCodeFillsInTheCity()
    var
        Customer: Record Customer;
        PostCode: Record "Post Code";
    begin
        Fixture.SetUp();
        PostCode.Code := '8000';
        PostCode.Validate(City, 'Århus');
        PostCode."Country/Region Code" := 'DK';
        PostCode.Insert(true);
        Customer.Validate("Post Code", '8000');
        Assert.AreEqual('Århus DK', Customer.City + ' ' + Customer."Country/Region Code", '');
    end;

    [Test]
    procedure PriceAndProfitFollowEachOther()
    var
        Item: Record Item;
    begin
        Fixture.SetUp();
        Item.Get('POT');
        Item.Validate("Unit Price", 8);
        Assert.AreEqual(25, Item."Profit %", '');
        Item.Validate("Price/Profit Calculation", Item."Price/Profit Calculation"::"Price=Cost+Profit");
        Item.Validate("Profit %", 40);
        Assert.AreEqual(10, Item."Unit Price", '');
    end;

    [Test]
    procedure ACustomerWithEntriesOrDocumentsCannotBeDeleted()
    var
        Customer: Record Customer;
        Header: Record "Sales Header";
        Entry: Record "Cust. Ledger Entry";
    begin
        Fixture.SetUp();
        Entry."Customer No." := 'ABROAD';
        Entry.Insert();
        Fixture.NewSalesOrder(Header, 'HOME');
        Customer.Get('ABROAD');
        asserterror Customer.Delete(true);
        Assert.ExpectedError('has rows in Cust. Ledger Entry');
        Customer.Get('HOME');
        asserterror Customer.Delete(true);
        Assert.ExpectedError('has rows in Sales Header');
    end;

    [Test]
    procedure OtherMastersWithEntriesCannotBeDeleted()
    var
        Item: Record Item;
        Vendor: Record Vendor;
        GLAccount: Record "G/L Account";
        ItemEntry: Record "Item Ledger Entry";
        VendorEntry: Record "Vendor Ledger Entry";
        GLEntry: Record "G/L Entry";
    begin
        Fixture.SetUp();
        ItemEntry."Item No." := 'POT';
        ItemEntry.Insert();
        VendorEntry."Vendor No." := 'MAKER';
        VendorEntry.Insert();
        GLEntry."G/L Account No." := 'RENT';
        GLEntry.Insert();
        Commit();
        Item.Get('POT');
        asserterror Item.Delete(true);
        Assert.ExpectedError('has rows in Item Ledger Entry');
        Vendor.Get('MAKER');
        asserterror Vendor.Delete(true);
        Assert.ExpectedError('has rows in Vendor Ledger Entry');
        GLAccount.Get('RENT');
        asserterror GLAccount.Delete(true);
        Assert.ExpectedError('has rows in G/L Entry');
        asserterror GLAccount.Validate("Account Type", GLAccount."Account Type"::Heading);
        Assert.ExpectedError('the account has entries');
    end;

    [Test]
    procedure AnItemTakesItsUnitsAndDimensionsWithIt()
    var
        Item: Record Item;
        ItemUnit: Record "Item Unit of Measure";
        Default: Record "Default Dimension";
    begin
        Fixture.SetUp();
        Assert.AreEqual(2, ItemUnit.Count(), '');
        Item.Get('POT');
        Item.Delete(true);
        Assert.AreEqual(0, ItemUnit.Count(), '');
        Assert.AreEqual(false, Default.Get(Database::Item, 'POT', 'GROUP'), '');
    end;

    [Test]
    procedure ARenameReachesDocumentsAndDefaultDimensions()
    var
        Customer: Record Customer;
        Item: Record Item;
        Header: Record "Sales Header";
        Line: Record "Sales Line";
        Default: Record "Default Dimension";
    begin
        Fixture.SetUp();
        Fixture.NewSalesOrder(Header, 'HOME');
        Fixture.NewSalesLine(Line, Header, 10000, 1);
        Customer.Get('HOME');
        Customer.Rename('NEW');
        Item.Get('POT');
        Item.Rename('URN');
        Line.Find();
        Assert.AreEqual('NEW URN', Line."Bill-to Customer No." + ' ' + Line."No.", '');
        Assert.AreEqual(true, Default.Get(Database::Customer, 'NEW', 'DEPT'), '');
        Assert.AreEqual(false, Default.Get(Database::Customer, 'HOME', 'DEPT'), '');
    end;

    [Test]
    procedure ANewDueDateReachesTheDetailedEntries()
    var
        Entry: Record "Cust. Ledger Entry";
        Detail: Record "Detailed Cust. Ledg. Entry";
    begin
        Fixture.SetUp();
        Entry."Entry No." := 7;
        Entry.Open := true;
        Entry.Insert();
        Detail."Cust. Ledger Entry No." := 7;
        Detail.Insert();
        Entry.Validate("Due Date", 20260301D);
        Detail.Find();
        Assert.AreEqual(20260301D, Detail."Initial Entry Due Date", '');
    end;

    [Test]
    procedure AnAttachmentKnowsItsKindAndFollowsItsOwner()
    var
        Customer: Record Customer;
        Attachment: Record "Document Attachment";
    begin
        Fixture.SetUp();
        Attachment."Table ID" := Database::Customer;
        Attachment."No." := 'HOME';
        Attachment.Validate("File Extension", 'PDF');
        Attachment.Insert(true);
        Assert.AreEqual(Attachment."File Type"::PDF, Attachment."File Type", '');
        Assert.AreEqual(false, Attachment."Attached Date" = 0DT, '');
        Customer.Get('HOME');
        Customer.Rename('NEW');
        Attachment.FindFirst();
        Assert.AreEqual('NEW', Attachment."No.", '');
        Customer.Delete(true);
        Assert.AreEqual(0, Attachment.Count(), '');
    end;
}
