// Given: Template and Batch. Adds a line as the journal's page would start it.
var
    Line: Record "Gen. Journal Line";
    LastLine: Record "Gen. Journal Line";
    Balance: Decimal;
begin
    LastLine.SetRange("Journal Template Name", Template);
    LastLine.SetRange("Journal Batch Name", Batch);
    LastLine.CalcSums("Balance (LCY)");
    Balance := LastLine."Balance (LCY)";
    if LastLine.FindLast() then;
    Line."Journal Template Name" := Template;
    Line."Journal Batch Name" := Batch;
    Line."Line No." := LastLine."Line No." + 10000;
    // On the page, the new line starts as a copy of the last, and counts in the balance.
    Line.SetUpNewLine(LastLine, Balance + LastLine."Balance (LCY)", true);
    Line.Insert(true);
    SetContext(Line);
end;
