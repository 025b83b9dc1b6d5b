table 1173 "Document Attachment"
{
    fields
    {
        field(1; ID; Integer)
        {
            AutoIncrement = true;
            Editable = false;
        }
        field(2; "Table ID"; Integer) { NotBlank = true; }
        field(3; "No."; Code[20]) { NotBlank = true; }
        field(4; "Attached Date"; DateTime) { }
        field(5; "File Name"; Text[250])
        {
            Caption = 'Attachment';
            NotBlank = true;
        }
        field(6; "File Type"; Enum "Document Attachment File Type") { }
        field(7; "File Extension"; Text[30])
        {
            trigger OnValidate()
            begin
                case LowerCase("File Extension") of
                    'jpg', 'jpeg', 'png', 'gif', 'bmp', 'tif', 'tiff':
                        "File Type" := "File Type"::Image;
                    'pdf':
                        "File Type" := "File Type"::PDF;
                    'doc', 'docx':
                        "File Type" := "File Type"::Word;
                    'xls', 'xlsx':
                        "File Type" := "File Type"::Excel;
                    'ppt', 'pptx':
                        "File Type" := "File Type"::PowerPoint;
                    'eml', 'msg':
                        "File Type" := "File Type"::Email;
                    'xml':
                        "File Type" := "File Type"::XML;
                    else
                        "File Type" := "File Type"::Other;
                end;
            end;
        }
        field(8; "Document Reference ID"; Media) { }
        field(9; "Attached By"; Guid) { Editable = false; }
        field(11; "Document Flow Purchase"; Boolean) { Caption = 'Flow to Purch. Trx'; }
        field(12; "Document Flow Sales"; Boolean) { Caption = 'Flow to Sales Trx'; }
        field(13; "Document Type"; Enum "Attachment Document Type") { }
        field(14; "Line No."; Integer) { }
    }

    keys
    {
        key(Key1; "Table ID", "No.", "Document Type", "Line No.", ID) { Clustered = true; }
    }

    trigger OnInsert()
    begin
        "Attached Date" := CurrentDateTime();
        "Attached By" := UserSecurityId();
    end;

    internal procedure DeleteAttachments(TableID: Integer; No: Code[20])
    begin
        FilterOnOwner(TableID, No);
        DeleteAll();
    end;

    internal procedure MoveAttachments(TableID: Integer; OldNo: Code[20]; NewNo: Code[20])
    begin
        FilterOnOwner(TableID, OldNo);
        if OldNo <> NewNo then
            while FindFirst() do
                Rename(TableID, NewNo, "Document Type", "Line No.", ID);
    end;

    local procedure FilterOnOwner(TableID: Integer; No: Code[20])
    begin
        SetRange("Table ID", TableID);
        SetRange("No.", No);
    end;
}
