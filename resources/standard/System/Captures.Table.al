// Every text that one group matched, from Regex.Captures.
table 3963 Captures
{
    TableType = Temporary;

    fields
    {
        field(1; CaptureIndex; Integer) { }
        field(2; Index; Integer) { }
        field(3; ValueBlob; Blob) { }
        field(4; Length; Integer) { }
    }

    keys
    {
        key(PrimaryKey; CaptureIndex) { Clustered = true; }
    }

    procedure ReadValue() Found: Text
    var
        Reader: InStream;
    begin
        CalcFields(ValueBlob);
        ValueBlob.CreateInStream(Reader, TextEncoding::UTF8);
        Reader.Read(Found);
    end;
}
