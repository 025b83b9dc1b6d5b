// What Regex.Match found.
table 3965 Matches
{
    TableType = Temporary;

    fields
    {
        field(1; MatchIndex; Integer) { }
        field(2; Index; Integer) { }
        field(3; ValueBlob; Blob) { }
        field(4; Length; Integer) { }
        field(5; Success; Boolean) { }
    }

    keys
    {
        key(PrimaryKey; MatchIndex) { Clustered = true; }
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
