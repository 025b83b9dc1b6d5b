// The cells of a delimited text, meant for temporary records.
table 1234 "CSV Buffer"
{
    fields
    {
        field(1; "Line No."; Integer) { }
        field(2; "Field No."; Integer) { }
        field(3; Value; Text[250]) { }
    }

    keys
    {
        key(Key1; "Line No.", "Field No.") { Clustered = true; }
    }

    procedure InsertEntry(LineNo: Integer; FieldNo: Integer; FieldValue: Text[250])
    begin
        "Line No." := LineNo;
        "Field No." := FieldNo;
        Value := FieldValue;
        Insert();
    end;

    procedure LoadDataFromStream(Source: InStream; Separator: Text[1])
    begin
        LoadDataFromStream(Source, Separator, '');
    end;

    // A separator between double quotes is part of its cell. The quotes stay, unless they are among Trimmed.
    procedure LoadDataFromStream(Source: InStream; Separator: Text[1]; Trimmed: Text)
    var
        Line, Cell : Text;
        LineNo, Column : Integer;
    begin
        while not Source.EOS() do begin
            Source.ReadText(Line);
            LineNo += 1;
            Column := 0;
            foreach Cell in Cells(Line, Separator) do begin
                Column += 1;
                InsertEntry(LineNo, Column, DelChr(Cell, '<>', Trimmed));
            end;
        end;
    end;

    procedure SaveDataToBlob(var TempBlob: Codeunit "Temp Blob"; Separator: Text[1])
    var
        Writer: OutStream;
        Columns: Integer;
    begin
        TempBlob.CreateOutStream(Writer, TextEncoding::UTF8);
        Columns := GetNumberOfColumns();
        if FindSet() then
            repeat
                Writer.WriteText(Value);
                if "Field No." < Columns then
                    Writer.WriteText(Separator)
                else
                    Writer.WriteText();
            until Next() = 0;
    end;

    procedure GetValue(LineNo: Integer; FieldNo: Integer): Text[250]
    begin
        exit(CellAt(LineNo, FieldNo, false));
    end;

    procedure GetValueOfLineAt(FieldNo: Integer): Text[250]
    begin
        exit(CellAt("Line No.", FieldNo, false));
    end;

    procedure GetValueOfLineAt(FieldNo: Integer; MayBeMissing: Boolean): Text[250]
    begin
        exit(CellAt("Line No.", FieldNo, MayBeMissing));
    end;

    // Of the current line.
    procedure GetNumberOfColumns(): Integer
    var
        Cell: Record "CSV Buffer" temporary;
    begin
        Cell.Copy(Rec, true);
        Cell.Reset();
        Cell.SetRange("Line No.", "Line No.");
        exit(Cell.FindLast() ? Cell."Field No." : 0);
    end;

    procedure GetNumberOfLines(): Integer
    begin
        exit(FindLast() ? "Line No." : 0);
    end;

    local procedure CellAt(LineNo: Integer; Column: Integer; MayBeMissing: Boolean): Text[250]
    var
        Cell: Record "CSV Buffer" temporary;
    begin
        Cell.Copy(Rec, true);
        if Cell.Get(LineNo, Column) then
            exit(Cell.Value);
        if not MayBeMissing then
            Error('The CSV Buffer has no field %2 in line %1.', LineNo, Column);
    end;

    local procedure Cells(Line: Text; Separator: Text) Found: List of [Text]
    var
        Piece: Text;
        InQuotes: Boolean;
    begin
        foreach Piece in Line.Split(Separator) do begin
            if InQuotes then
                Found.Set(Found.Count(), Found.Get(Found.Count()) + Separator + Piece)
            else
                Found.Add(Piece);
            InQuotes := InQuotes xor (Piece.Split('"').Count() mod 2 = 0);
        end;
    end;
}
