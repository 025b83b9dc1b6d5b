// Given: Template and Batch. Adds a line as the journal's page would start it.
var
    Line: Record "Item Journal Line";
    LastLine: Record "Item Journal Line";
begin
    LastLine.SetRange("Journal Template Name", Template);
    LastLine.SetRange("Journal Batch Name", Batch);
    if LastLine.FindLast() then;
    Line."Journal Template Name" := Template;
    Line."Journal Batch Name" := Batch;
    Line."Line No." := LastLine."Line No." + 10000;
    Line.SetUpNewLine(LastLine);
    Line.Insert(true);
    SetContext(Line);
end;
