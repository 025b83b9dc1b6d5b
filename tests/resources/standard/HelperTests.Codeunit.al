codeunit 50105 "Helper Tests"
{
    Subtype = Test;

    var
        Assert: Codeunit "Library Assert";

    [Test]
    procedure ANameValueBufferNumbersItsEntriesAndKeepsLongValues()
    var
        Buffer: Record "Name/Value Buffer" temporary;
    begin
        Buffer.AddNewEntry('long', PadStr('é', 300, 'x'));
        Buffer.AddNewEntry('short', 'y');
        Buffer.Get(1);
        Assert.AreEqual(PadStr('é', 300, 'x'), Buffer.GetValue(), '');
        Buffer.Get(2);
        Assert.AreEqual('y', Buffer.GetValue(), '');
    end;

    [Test]
    procedure ACsvBufferSplitsOutsideQuotesAndWritesWhatItRead()
    var
        Cells: Record "CSV Buffer" temporary;
        TempBlob: Codeunit "Temp Blob";
        Writer: OutStream;
        Written: Text;
    begin
        TempBlob.CreateOutStream(Writer);
        Writer.WriteText('a;"b;c";');
        Writer.WriteText();
        Writer.WriteText('d;e;f');
        Cells.LoadDataFromStream(TempBlob.CreateInStream(), ';', '"');
        Assert.AreEqual('2 3', StrSubstNo('%1 %2', Cells.GetNumberOfLines(), Cells.GetNumberOfColumns()), '');
        Assert.AreEqual('b;c e', Cells.GetValue(1, 2) + ' ' + Cells.GetValueOfLineAt(2), '');
        Assert.AreEqual('', Cells.GetValueOfLineAt(4, true), '');
        asserterror Written := Cells.GetValue(3, 1);
        Cells.SaveDataToBlob(TempBlob, '|');
        TempBlob.CreateInStream().ReadText(Written);
        Assert.AreEqual('a|b;c|', Written, '');
    end;

    [Test]
    procedure ARecordRefComesFromARecordOrItsId()
    var
        Customer: Record Customer;
        DataTypes: Codeunit "Data Type Management";
        Reference: RecordRef;
        Name: FieldRef;
    begin
        Customer.Name := 'Ann';
        Assert.IsTrue(DataTypes.GetRecordRef(Customer, Reference), '');
        Assert.IsTrue(DataTypes.FindFieldByName(Reference, Name, 'Name'), '');
        Assert.AreEqual('Ann', Format(Name.Value), '');
        Reference.Close();
        Assert.IsTrue(DataTypes.GetRecordRef(Customer.RecordId, Reference), '');
        Assert.AreEqual(Database::Customer, Reference.Number, '');
        Assert.IsFalse(DataTypes.GetRecordRef(5, Reference), '');
    end;

    [Test]
    [HandlerFunctions('TakeTheDefault')]
    procedure AQuestionDefaultsToYes()
    var
        Questions: Codeunit "Confirm Management";
    begin
        Assert.IsTrue(Questions.GetResponseOrDefault('Go on?'), '');
        Assert.IsFalse(Questions.GetResponseOrDefault('Go on?', false), '');
    end;

    [ConfirmHandler]
    procedure TakeTheDefault(Question: Text; var Reply: Boolean)
    begin
    end;
}
