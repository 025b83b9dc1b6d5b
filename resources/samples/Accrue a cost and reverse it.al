// Adds journal lines for a month-end accrual and for its reversal.
var
    MonthEnd: Date;

procedure AddLine(PostingDate: Date; Description: Text[100]; Amount: Decimal)
var
    LastLine: Record "Gen. Journal Line";
    Line: Record "Gen. Journal Line";
begin
    LastLine.SetRange("Journal Template Name", 'GENERAL');
    LastLine.SetRange("Journal Batch Name", 'DEFAULT');
    if LastLine.FindLast() then;
    Line."Journal Template Name" := 'GENERAL';
    Line."Journal Batch Name" := 'DEFAULT';
    Line."Line No." := LastLine."Line No." + 10000;
    Line.SetUpNewLine(LastLine, 0, true);
    Line.Validate("Posting Date", PostingDate);
    Line.Validate("Account Type", Line."Account Type"::"G/L Account");
    Line.Validate("Account No.", '6220');
    Line.Validate("Gen. Posting Type", Line."Gen. Posting Type"::" "); // an accrual carries no VAT
    Line.Validate("Bal. Account No.", '2130');
    Line.Validate(Description, Description);
    Line.Validate(Amount, Amount);
    Line.Insert(true);
    Message('%1 on %2: %3', Line."Document No.", PostingDate, Amount);
end;

begin
    MonthEnd := CalcDate('<CM>', WorkDate());
    AddLine(MonthEnd, 'Electricity, not yet invoiced', 840);
    AddLine(MonthEnd + 1, 'Electricity, accrual reversed', -840);
end;
