// A list of named texts, meant for temporary records.
table 823 "Name/Value Buffer"
{
    fields
    {
        field(1; ID; Integer) { AutoIncrement = true; }
        field(2; Name; Text[250]) { }
        field(3; Value; Text[250]) { }
        field(4; "Value BLOB"; Blob) { }
        field(5; "Value Long"; Text[2048]) { }
    }

    keys
    {
        key(Key1; ID) { Clustered = true; }
    }

    procedure AddNewEntry(NewName: Text[250]; NewValue: Text)
    var
        Writer: OutStream;
    begin
        if not IsTemporary() then
            Error('AddNewEntry needs a temporary record.');
        Reset();
        ID := FindLast() ? ID + 1 : 1;
        Init();
        Name := NewName;
        Value := CopyStr(NewValue, 1, MaxStrLen(Value));
        if Value <> NewValue then begin
            "Value BLOB".CreateOutStream(Writer, TextEncoding::UTF8);
            Writer.WriteText(NewValue);
        end;
        Insert();
    end;

    // The whole text, where Value has only its start.
    procedure GetValue() Whole: Text
    var
        Reader: InStream;
    begin
        CalcFields("Value BLOB");
        "Value BLOB".CreateInStream(Reader, TextEncoding::UTF8);
        if Reader.Read(Whole) = 0 then
            exit(Value);
    end;
}
