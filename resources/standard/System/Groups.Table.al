// The groups of one match, from Regex.Groups.
table 3964 Groups
{
    TableType = Temporary;

    fields
    {
        field(1; GroupIndex; Integer) { }
        field(2; Index; Integer) { }
        field(3; Name; Text[2048]) { }
        field(4; ValueBlob; Blob) { }
        field(5; Length; Integer) { }
        field(6; Success; Boolean) { }
    }

    keys
    {
        key(PrimaryKey; GroupIndex) { Clustered = true; }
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
