codeunit 50104 "Journal Tests"
{
    Subtype = Test;

    var
        Fixture: Codeunit Fixture;
        Assert: Codeunit "Library Assert";

    [Test]
    procedure ALineCopiesItsAccountAndSplitsOffVAT()
    var
        Line: Record "Gen. Journal Line";
    begin
        Fixture.SetUp();
        Line.Validate("Account No.", 'RENT');
        Line.Validate(Amount, 120);
        Assert.AreEqual('Rent', Line.Description, '');
        Assert.AreEqual(20, Line."VAT Amount", '');
        Assert.AreEqual(120, Line."Debit Amount", '');
        Assert.AreEqual(120, Line."Balance (LCY)", '');
        Assert.AreEqual('ADM', Line."Shortcut Dimension 1 Code", '');
        Line.Validate("Credit Amount", 60);
        Assert.AreEqual(-60, Line.Amount, '');
        Assert.AreEqual(0, Line."Debit Amount", '');
        Line.Validate("Bal. Account No.", 'CASH');
        Assert.AreEqual(0, Line."Balance (LCY)", '');
    end;

    [Test]
    procedure ACustomerBringsItsTermsAndCurrency()
    var
        Line: Record "Gen. Journal Line";
    begin
        Fixture.SetUp();
        Line.Validate("Posting Date", 20260120D);
        Line.Validate("Document Type", Line."Document Type"::Invoice);
        Line.Validate("Account Type", Line."Account Type"::Customer);
        Line.Validate("Account No.", 'HOME');
        Assert.AreEqual(20260210D, Line."Due Date", '');
        Line.Validate("Account No.", 'ABROAD');
        Line.Validate(Amount, 100);
        Assert.AreEqual(80, Line."Amount (LCY)", '');
        Line.Validate("Amount (LCY)", 50);
        Assert.AreEqual(2, Line."Currency Factor", '');
        Line.Validate("Account Type", Line."Account Type"::"G/L Account");
        Line.Validate("Account No.", 'CASH');
        Assert.AreEqual(0D, Line."Due Date", '');
        Assert.AreEqual('', Line."Currency Code", '');
    end;

    [Test]
    procedure ABalancingVendorOutlastsAChangeOfAccount()
    var
        Line: Record "Gen. Journal Line";
    begin
        Fixture.SetUp();
        Line.Validate("Posting Date", 20260120D);
        Line.Validate("Document Type", Line."Document Type"::Invoice);
        Line.Validate("Bal. Account Type", Line."Bal. Account Type"::Vendor);
        Line.Validate("Bal. Account No.", 'MAKER');
        Line.Validate("Account No.", 'RENT');
        Assert.AreEqual(20260210D, Line."Due Date", '');
        Line."Currency Code" := 'EUR';
        asserterror Line.Validate(Amount, 1);
        Assert.ExpectedError('no Currency Factor for EUR');
    end;

    [Test]
    procedure AccountsThatTakeNoPostingAreRefused()
    var
        Line: Record "Gen. Journal Line";
        GLAccount: Record "G/L Account";
        Vendor: Record Vendor;
    begin
        Fixture.SetUp();
        GLAccount.ModifyAll("Direct Posting", false);
        Vendor.ModifyAll(Blocked, Vendor.Blocked::Payment);
        Commit();
        asserterror Line.Validate("Account No.", 'RENT');
        Assert.ExpectedError('Direct Posting');
        Line.Validate("Account Type", Line."Account Type"::Vendor);
        Line.Validate("Account No.", 'MAKER');
        asserterror Line.Validate("Document Type", Line."Document Type"::Payment);
        Assert.ExpectedError('is blocked with type Payment');
    end;

    [Test]
    procedure ANewLineFollowsTheBatchAndTheLastLine()
    var
        Line: Record "Gen. Journal Line";
        LastLine: Record "Gen. Journal Line";
        Template: Record "Gen. Journal Template";
    begin
        Fixture.SetUp();
        Line."Journal Template Name" := 'GENERAL';
        Line.SetUpNewLine(LastLine, 0, true);
        Assert.AreEqual('O-0001 CASH GENJNL', Line."Document No." + ' ' + Line."Bal. Account No." + ' ' + Line."Source Code", '');
        Line.Validate("Account No.", 'RENT');
        Line.Validate(Amount, 10);
        Line.Insert(true);
        LastLine := Line;
        Line.Init();
        Line.SetUpNewLine(LastLine, 0, true);
        Assert.AreEqual('O-0002', Line."Document No.", '');
        Template.DeleteAll(true);
        Assert.AreEqual(0, Line.Count(), '');
        asserterror Line.Insert(true);
        Assert.ExpectedError('Gen. Journal Template');
    end;

    [Test]
    procedure AnItemLineIsPricedByItsEntryType()
    var
        Line: Record "Item Journal Line";
        LastLine: Record "Item Journal Line";
    begin
        Fixture.SetUp();
        Line."Journal Template Name" := 'ITEM';
        Line.SetUpNewLine(LastLine);
        Line.Validate("Item No.", 'POT');
        Line.Validate(Quantity, 3);
        Assert.AreEqual(16.5, Line.Amount, '');
        Line.Validate("Entry Type", Line."Entry Type"::Sale);
        Assert.AreEqual(30.06, Line.Amount, '');
        Line.Validate("Entry Type", Line."Entry Type"::"Positive Adjmt.");
        Line.Validate("Unit of Measure Code", 'BOX');
        Line.Insert(true);
        Assert.AreEqual(216, Line.Amount, '');
        Assert.AreEqual(36, Line."Quantity (Base)", '');
        Assert.AreEqual('O-0001 RETAIL', Line."Document No." + ' ' + Line."Shortcut Dimension 2 Code", '');
    end;
}
