codeunit 50103 "Document Tests"
{
    Subtype = Test;

    var
        Fixture: Codeunit Fixture;
        Assert: Codeunit "Library Assert";

    [Test]
    procedure AHeaderIsNumberedAndCopiesItsCustomer()
    var
        Header: Record "Sales Header";
    begin
        Fixture.SetUp();
        Fixture.NewSalesOrder(Header, 'HOME');
        Assert.AreEqual('Order O-0001', Header."Posting Description", '');
        Assert.AreEqual('Home Stores Leeds', Header."Bill-to Name" + ' ' + Header."Ship-to City", '');
        Assert.AreEqual(20260115D, Header."Posting Date", '');
        Assert.AreEqual(20260210D, Header."Due Date", '');
        Header.Validate("Posting Date", 20260201D);
        Assert.AreEqual(20260310D, Header."Due Date", '');
    end;

    [Test]
    procedure TheCustomerMayComeBeforeTheInsert()
    var
        Header: Record "Sales Header";
    begin
        Fixture.SetUp();
        Header."Document Type" := Header."Document Type"::Order;
        Header.Validate("Sell-to Customer No.", 'HOME');
        Header.Insert(true);
        Assert.AreEqual('O-0001', Header."No.", '');
        Assert.AreEqual(20260210D, Header."Due Date", '');
        Clear(Header);
        asserterror Header.Insert(true);
        Assert.ExpectedError('no number series for the document type Quote');
    end;

    [Test]
    procedure TermsAndCurrencyAreThoseOfTheBillToCustomer()
    var
        Customer: Record Customer;
        Header: Record "Sales Header";
    begin
        Fixture.SetUp();
        Customer.Get('HOME');
        Customer.Validate("Bill-to Customer No.", 'ABROAD');
        Customer.Modify(true);
        Fixture.NewSalesOrder(Header, 'HOME');
        Assert.AreEqual('Home Stores, Abroad GmbH', Header."Sell-to Customer Name" + ', ' + Header."Bill-to Name", '');
        Assert.AreEqual('EUR', Header."Currency Code", '');
    end;

    [Test]
    procedure BlockedCustomersAndItemsAreRefused()
    var
        Customer: Record Customer;
        Item: Record Item;
        Header: Record "Sales Header";
        Line: Record "Sales Line";
    begin
        Fixture.SetUp();
        Customer.ModifyAll(Blocked, Customer.Blocked::Ship);
        Commit();
        asserterror Fixture.NewSalesOrder(Header, 'HOME');
        Assert.ExpectedError('is blocked with type Ship');
        Header."Document Type" := Header."Document Type"::"Credit Memo";
        Header.Validate("Sell-to Customer No.", 'HOME');
        Customer.ModifyAll(Blocked, Customer.Blocked::" ");
        Item.ModifyAll("Sales Blocked", true);
        Fixture.NewSalesOrder(Header, 'HOME');
        asserterror Fixture.NewSalesLine(Line, Header, 10000, 1);
        Assert.ExpectedError('Sales Blocked');
    end;

    [Test]
    procedure ALineWorksOutItsAmounts()
    var
        Customer: Record Customer;
        Header: Record "Sales Header";
        Line: Record "Sales Line";
    begin
        Fixture.SetUp();
        Fixture.NewSalesOrder(Header, 'HOME');
        Fixture.NewSalesLine(Line, Header, 10000, 10);
        Assert.AreEqual('Flower pot', Line.Description, '');
        Line.Validate("Line Discount %", 12.5);
        Assert.AreEqual(12.53, Line."Line Discount Amount", '');
        Assert.AreEqual(87.67, Line.Amount, '');
        Assert.AreEqual(105.2, Line."Amount Including VAT", '');
        Assert.AreEqual(10, Line."Qty. to Ship", '');
        Line.Modify(true);
        Customer.Get('HOME');
        Assert.AreEqual(105.2, Customer.GetTotalAmountLCY(), '');
    end;

    [Test]
    procedure ALineAmountSetsTheDiscount()
    var
        Header: Record "Sales Header";
        Line: Record "Sales Line";
    begin
        Fixture.SetUp();
        Fixture.NewSalesOrder(Header, 'HOME');
        Fixture.NewSalesLine(Line, Header, 10000, 10);
        Line.Validate("Line Amount", 75.15);
        Assert.AreEqual(25, Line."Line Discount %", '');
        asserterror Line.Validate("Line Amount", 200);
        Assert.ExpectedError('The line discount must be between 0 and 100.2');
    end;

    [Test]
    procedure VATIsRoundedOnTheWholeDocument()
    var
        Header: Record "Sales Header";
        Line: Record "Sales Line";
    begin
        Fixture.SetUp();
        Fixture.NewSalesOrder(Header, 'HOME');
        Fixture.NewSalesLine(Line, Header, 10000, 1);
        Assert.AreEqual(12.02, Line."Amount Including VAT", '');
        Fixture.NewSalesLine(Line, Header, 20000, 1);
        Header.CalcFields("Amount Including VAT");
        Assert.AreEqual(24.05, Header."Amount Including VAT", '');
    end;

    [Test]
    procedure PricesMayIncludeVAT()
    var
        Header: Record "Sales Header";
        Line: Record "Sales Line";
    begin
        Fixture.SetUp();
        Fixture.NewSalesOrder(Header, 'HOME');
        Header.Validate("Prices Including VAT", true);
        Header.Modify(true);
        Fixture.NewSalesLine(Line, Header, 10000, 10);
        Assert.AreEqual(12.024, Line."Unit Price", '');
        Assert.AreEqual(120.24, Line."Line Amount", '');
        Assert.AreEqual(100.2, Line.Amount, '');
    end;

    [Test]
    procedure AForeignOrderFollowsTheExchangeRate()
    var
        Header: Record "Sales Header";
        Line: Record "Sales Line";
    begin
        Fixture.SetUp();
        Fixture.NewSalesOrder(Header, 'ABROAD');
        Fixture.NewSalesLine(Line, Header, 10000, 10);
        Assert.AreEqual(1.25, Header."Currency Factor", '');
        Assert.AreEqual(12.525, Line."Unit Price", '');
        Assert.AreEqual(125.25, Line."Amount Including VAT", '');
        Assert.AreEqual(100.2, Line."Outstanding Amount (LCY)", '');
        Header.Validate("Posting Date", 20260201D);
        Line.Find();
        Assert.AreEqual(62.63, Line."Outstanding Amount (LCY)", '');
        asserterror Header.Validate("Posting Date", 20251231D);
        Assert.ExpectedError('no exchange rate for EUR');
    end;

    [Test]
    procedure AUnitOfMeasureScalesThePrice()
    var
        Header: Record "Sales Header";
        Line: Record "Sales Line";
    begin
        Fixture.SetUp();
        Fixture.NewSalesOrder(Header, 'HOME');
        Fixture.NewSalesLine(Line, Header, 10000, 2);
        Line.Validate("Unit Price", 7);
        Line.Validate("Unit of Measure Code", 'PCS');
        Assert.AreEqual(14, Line.Amount, '');
        Line.Validate("Unit of Measure Code", 'BOX');
        Assert.AreEqual(24, Line."Quantity (Base)", '');
        Assert.AreEqual(240.48, Line.Amount, '');
    end;

    [Test]
    procedure WhatIsShippedLimitsTheQuantity()
    var
        Header: Record "Sales Header";
        Line: Record "Sales Line";
    begin
        Fixture.SetUp();
        Fixture.NewSalesOrder(Header, 'HOME');
        Fixture.NewSalesLine(Line, Header, 10000, 10);
        Line."Quantity Shipped" := 4;
        Line.Validate(Quantity, 5);
        Assert.AreEqual(12.02, Line."Outstanding Amount", '');
        asserterror Line.Validate("Qty. to Ship", 2);
        Assert.ExpectedError('must be between 0 and 1');
        asserterror Line.Validate(Quantity, 3);
        Assert.ExpectedError('must not be less than Quantity Shipped');
    end;

    [Test]
    procedure AReleasedOrderIsLocked()
    var
        Header: Record "Sales Header";
        Line: Record "Sales Line";
        Release: Codeunit "Release Sales Document";
    begin
        Fixture.SetUp();
        Fixture.NewSalesOrder(Header, 'HOME');
        Fixture.NewSalesLine(Line, Header, 10000, 1);
        Codeunit.Run(Codeunit::"Release Sales Document", Header);
        Commit();
        asserterror Line.Validate(Quantity, 2);
        Assert.ExpectedError('Status');
        Release.Reopen(Header);
        Line.Validate(Quantity, 2);
        Assert.AreEqual(20.04, Line.Amount, '');
    end;

    [Test]
    procedure LinesKeepTheirCustomerAndCurrency()
    var
        Header: Record "Sales Header";
        Line: Record "Sales Line";
    begin
        Fixture.SetUp();
        Fixture.NewSalesOrder(Header, 'HOME');
        Fixture.NewSalesLine(Line, Header, 10000, 1);
        asserterror Header.Validate("Sell-to Customer No.", 'ABROAD');
        Assert.ExpectedError('Delete the lines first');
        asserterror Header.Validate("Currency Code", 'EUR');
        Assert.ExpectedError('Delete the lines first');
        asserterror Header.Rename(Header."Document Type", 'OTHER');
        Assert.ExpectedError('cannot rename');
    end;

    [Test]
    procedure LinesGoWithTheirHeader()
    var
        Header: Record "Sales Header";
        Line: Record "Sales Line";
        Attachment: Record "Document Attachment";
    begin
        Fixture.SetUp();
        Fixture.NewSalesOrder(Header, 'HOME');
        Fixture.NewSalesLine(Line, Header, 10000, 1);
        Fixture.NewSalesOrder(Header, 'HOME');
        Fixture.NewSalesLine(Line, Header, 10000, 2);
        Attachment."Table ID" := Database::"Sales Header";
        Attachment."Document Type" := Attachment."Document Type"::Order;
        Attachment."No." := Header."No.";
        Attachment.Insert(true);
        Codeunit.Run(Codeunit::"Release Sales Document", Header);
        Header.Delete(true);
        Line.CalcSums(Quantity);
        Assert.AreEqual(1, Line.Quantity, '');
        Assert.AreEqual(0, Attachment.Count(), '');
    end;

    [Test]
    procedure APurchaseOrderCopiesItsVendorAndItem()
    var
        Header: Record "Purchase Header";
        Line: Record "Purchase Line";
        Vendor: Record Vendor;
    begin
        Fixture.SetUp();
        Header."Document Type" := Header."Document Type"::Order;
        Header.Validate("Buy-from Vendor No.", 'MAKER');
        Header.Insert(true);
        Assert.AreEqual(20260210D, Header."Due Date", '');
        Line."Document Type" := Header."Document Type";
        Line."Document No." := Header."No.";
        Line.Validate(Type, Line.Type::Item);
        Line.Validate("No.", 'POT');
        Line.Validate(Quantity, 100);
        Line.Insert(true);
        Assert.AreEqual('ADM RETAIL', Fixture.ValuesOf(Line."Dimension Set ID"), '');
        Vendor.Get('MAKER');
        Vendor.CalcFields("Outstanding Orders (LCY)");
        Assert.AreEqual(660, Vendor."Outstanding Orders (LCY)", '');
        Line.Validate(Type, Line.Type::"G/L Account");
        Line.Validate("No.", 'RENT');
        Line.Validate(Quantity, 1);
        Line.Validate("Direct Unit Cost", 50);
        Assert.AreEqual(60, Line."Amount Including VAT", '');
        Codeunit.Run(Codeunit::"Release Purchase Document", Header);
        Header.Delete(true);
        Assert.AreEqual(0, Line.Count(), '');
    end;
}
