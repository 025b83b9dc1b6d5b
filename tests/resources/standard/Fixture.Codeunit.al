// A small company, built through the standard app's own triggers. Each test starts from it.
codeunit 50100 Fixture
{
    procedure SetUp()
    begin
        WorkDate(20260115D);
        Wipe();
        AddSeries('CUST', 'C001', 'C003');
        AddSeries('ORDER', 'O-0001', '');
        AddSetup();
        AddVAT('HOME', 20, "Tax Calculation Type"::"Normal VAT");
        AddVAT('EU', 20, "Tax Calculation Type"::"Reverse Charge VAT");
        AddDimension('DEPT', 'SALES', 'ADM');
        AddDimension('GROUP', 'RETAIL', 'TRADE');
        AddDimension('AREA', 'NORTH', 'SOUTH');
        AddTermsAndCurrency();
        AddParties();
        AddItemAndAccounts();
        AddJournals();
        Commit(); // so that asserterror does not take it away
    end;

    procedure NewSalesOrder(var Header: Record "Sales Header"; CustomerNo: Code[20])
    begin
        Clear(Header);
        Header."Document Type" := Header."Document Type"::Order;
        Header.Insert(true);
        Header.Validate("Sell-to Customer No.", CustomerNo);
        Header.Modify(true);
        Commit();
    end;

    procedure NewSalesLine(var Line: Record "Sales Line"; Header: Record "Sales Header"; LineNo: Integer; Quantity: Decimal)
    begin
        Clear(Line);
        Line."Document Type" := Header."Document Type";
        Line."Document No." := Header."No.";
        Line."Line No." := LineNo;
        Line.Validate(Type, Line.Type::Item);
        Line.Validate("No.", 'POT');
        Line.Validate(Quantity, Quantity);
        Line.Insert(true);
        Commit();
    end;

    /// The values of a dimension set, in the order of their dimensions.
    procedure ValuesOf(DimSetID: Integer) Values: Text
    var
        Entry: Record "Dimension Set Entry";
    begin
        Entry.SetRange("Dimension Set ID", DimSetID);
        if Entry.FindSet() then
            repeat
                Values += ' ' + Entry."Dimension Value Code";
            until Entry.Next() = 0;
        exit(Values.Trim());
    end;

    local procedure Wipe()
    var
        AllObj: Record AllObj;
        Rows: RecordRef;
    begin
        AllObj.SetRange("Object Type", AllObj."Object Type"::Table);
        AllObj.SetRange("Object ID", 1, 49999);
        AllObj.FindSet();
        repeat
            Rows.Open(AllObj."Object ID");
            if not Rows.IsEmpty() then
                Rows.DeleteAll();
            Rows.Close();
        until AllObj.Next() = 0;
    end;

    local procedure AddSeries(SeriesCode: Code[20]; First: Code[20]; Last: Code[20])
    var
        Series: Record "No. Series";
        Line: Record "No. Series Line";
    begin
        Series.Code := SeriesCode;
        Series."Default Nos." := true;
        Series.Insert(true);
        Line."Series Code" := SeriesCode;
        Line."Starting No." := First;
        Line.Validate("Ending No.", Last);
        Line.Insert(true);
    end;

    local procedure AddSetup()
    var
        GLSetup: Record "General Ledger Setup";
        SalesSetup: Record "Sales & Receivables Setup";
        PurchSetup: Record "Purchases & Payables Setup";
    begin
        GLSetup."Global Dimension 1 Code" := 'DEPT';
        GLSetup."Global Dimension 2 Code" := 'GROUP';
        GLSetup."Shortcut Dimension 3 Code" := 'AREA';
        GLSetup.Insert(true);
        SalesSetup."Customer Nos." := 'CUST';
        SalesSetup."Order Nos." := 'ORDER';
        SalesSetup.Insert(true);
        PurchSetup."Order Nos." := 'ORDER';
        PurchSetup.Insert(true);
    end;

    local procedure AddVAT(BusinessGroup: Code[20]; Percent: Decimal; Calculation: Enum "Tax Calculation Type")
    var
        Group: Record "VAT Business Posting Group";
        Setup: Record "VAT Posting Setup";
    begin
        Group.Code := BusinessGroup;
        Group.Insert(true);
        Setup."VAT Bus. Posting Group" := BusinessGroup;
        Setup."VAT Prod. Posting Group" := 'STANDARD';
        Setup."VAT %" := Percent;
        Setup."VAT Calculation Type" := Calculation;
        Setup.Insert(true);
    end;

    local procedure AddDimension(DimCode: Code[20]; First: Code[20]; Second: Code[20])
    var
        Dimension: Record Dimension;
        FirstValue: Record "Dimension Value";
        SecondValue: Record "Dimension Value";
    begin
        Dimension.Code := DimCode;
        Dimension.Insert(true);
        FirstValue."Dimension Code" := DimCode;
        SecondValue := FirstValue;
        FirstValue.Code := First;
        FirstValue.Insert(true);
        SecondValue.Code := Second;
        SecondValue.Insert(true);
    end;

    local procedure AddTermsAndCurrency()
    var
        Terms: Record "Payment Terms";
        Currency: Record Currency;
        Rate: Record "Currency Exchange Rate";
    begin
        Terms.Code := 'CM+10D';
        Evaluate(Terms."Due Date Calculation", '<CM+10D>');
        Terms.Insert(true);
        Currency.Code := 'EUR';
        Currency.Insert(true);
        Rate."Currency Code" := 'EUR';
        Rate."Exchange Rate Amount" := 100;
        Rate."Starting Date" := 20260101D;
        Rate."Relational Exch. Rate Amount" := 80;
        Rate.Insert(true);
        Rate."Starting Date" := 20260201D;
        Rate."Relational Exch. Rate Amount" := 50;
        Rate.Insert(true);
    end;

    local procedure AddParties()
    var
        Customer: Record Customer;
        Vendor: Record Vendor;
    begin
        Customer."No." := 'HOME';
        Customer.Validate(Name, 'Home Stores');
        Customer.City := 'Leeds';
        Customer.Validate("Payment Terms Code", 'CM+10D');
        Customer.Validate("VAT Bus. Posting Group", 'HOME');
        Customer.Validate("Global Dimension 1 Code", 'SALES');
        Customer.Insert(true);
        Clear(Customer);
        Customer."No." := 'ABROAD';
        Customer.Validate(Name, 'Abroad GmbH');
        Customer.Validate("Currency Code", 'EUR');
        Customer.Validate("VAT Bus. Posting Group", 'EU');
        Customer.Insert(true);
        Vendor."No." := 'MAKER';
        Vendor.Validate(Name, 'Pot Maker');
        Vendor.Validate("Payment Terms Code", 'CM+10D');
        Vendor.Validate("VAT Bus. Posting Group", 'HOME');
        Vendor.Validate("Global Dimension 1 Code", 'ADM');
        Vendor.Insert(true);
    end;

    local procedure AddItemAndAccounts()
    var
        Unit: Record "Unit of Measure";
        Item: Record Item;
        ItemUnit: Record "Item Unit of Measure";
        GLAccount: Record "G/L Account";
    begin
        Unit.Code := 'PCS';
        Unit.Insert(true);
        Item."No." := 'POT';
        Item.Validate(Description, 'Flower pot');
        Item.Validate("Base Unit of Measure", 'PCS');
        Item.Validate("Unit Cost", 6);
        Item.Validate("Unit Price", 10.02);
        Item."Last Direct Cost" := 5.5;
        Item."VAT Prod. Posting Group" := 'STANDARD';
        Item.Validate("Global Dimension 2 Code", 'RETAIL');
        Item.Insert(true);
        ItemUnit."Item No." := 'POT';
        ItemUnit.Code := 'BOX';
        ItemUnit.Validate("Qty. per Unit of Measure", 12);
        ItemUnit.Insert(true);
        GLAccount."No." := 'CASH';
        GLAccount.Insert(true);
        GLAccount."No." := 'RENT';
        GLAccount.Validate(Name, 'Rent');
        GLAccount."Gen. Posting Type" := GLAccount."Gen. Posting Type"::Purchase;
        GLAccount."VAT Bus. Posting Group" := 'HOME';
        GLAccount."VAT Prod. Posting Group" := 'STANDARD';
        GLAccount.Validate("Global Dimension 1 Code", 'ADM');
        GLAccount.Insert(true);
    end;

    local procedure AddJournals()
    var
        Template: Record "Gen. Journal Template";
        Batch: Record "Gen. Journal Batch";
        ItemTemplate: Record "Item Journal Template";
        ItemBatch: Record "Item Journal Batch";
    begin
        Template.Name := 'GENERAL';
        Template."Source Code" := 'GENJNL';
        Template.Insert(true);
        Batch."Journal Template Name" := 'GENERAL';
        Batch."Bal. Account No." := 'CASH';
        Batch."No. Series" := 'ORDER';
        Batch.Insert(true);
        ItemTemplate.Name := 'ITEM';
        ItemTemplate.Insert(true);
        ItemBatch."Journal Template Name" := 'ITEM';
        ItemBatch."No. Series" := 'ORDER';
        ItemBatch.Insert(true);
    end;
}
