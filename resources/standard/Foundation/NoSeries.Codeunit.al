codeunit 310 "No. Series"
{
    var
        NoLineErr: Label 'The number series %1 has no numbers left for %2.';
        DateOrderErr: Label 'The number series %1 is in date order, so it has no numbers for a date before %2.';
        NotAutomaticErr: Label 'The number series %1 assigns no numbers, because Default Nos. is off.';
        NotManualErr: Label 'You may not enter numbers manually, because Manual Nos. is off in the number series %1.';

    procedure GetNextNo(NoSeriesCode: Code[20]): Code[20]
    begin
        exit(GetNextNo(NoSeriesCode, WorkDate()));
    end;

    procedure GetNextNo(NoSeriesCode: Code[20]; UsageDate: Date): Code[20]
    var
        NoSeriesLine: Record "No. Series Line";
    begin
        NoSeriesLine.LockTable();
        Advance(NoSeriesLine, NoSeriesCode, UsageDate);
        NoSeriesLine.Modify();
        exit(NoSeriesLine."Last No. Used");
    end;

    procedure PeekNextNo(NoSeriesCode: Code[20]): Code[20]
    begin
        exit(PeekNextNo(NoSeriesCode, WorkDate()));
    end;

    /// The number that GetNextNo would give, without using it up.
    procedure PeekNextNo(NoSeriesCode: Code[20]; UsageDate: Date): Code[20]
    var
        NoSeriesLine: Record "No. Series Line";
    begin
        Advance(NoSeriesLine, NoSeriesCode, UsageDate);
        exit(NoSeriesLine."Last No. Used");
    end;

    procedure GetLastNoUsed(NoSeriesCode: Code[20]): Code[20]
    var
        NoSeriesLine: Record "No. Series Line";
    begin
        FilterOnPeriod(NoSeriesLine, NoSeriesCode, WorkDate());
        NoSeriesLine.SetFilter("Last No. Used", '<>%1', '');
        if NoSeriesLine.FindLast() then
            exit(NoSeriesLine."Last No. Used");
    end;

    procedure IsManual(NoSeriesCode: Code[20]): Boolean
    var
        NoSeries: Record "No. Series";
    begin
        if NoSeries.Get(NoSeriesCode) then
            exit(NoSeries."Manual Nos.");
    end;

    procedure TestManual(NoSeriesCode: Code[20])
    var
        NoSeries: Record "No. Series";
    begin
        if NoSeries.Get(NoSeriesCode) then
            if not NoSeries."Manual Nos." then
                Error(NotManualErr, NoSeriesCode);
    end;

    /// Finds the line in force and moves it to its next number, without saving it.
    local procedure Advance(var NoSeriesLine: Record "No. Series Line"; NoSeriesCode: Code[20]; UsageDate: Date)
    var
        NoSeries: Record "No. Series";
    begin
        if UsageDate = 0D then
            UsageDate := WorkDate();
        NoSeries.Get(NoSeriesCode);
        if not NoSeries."Default Nos." then
            Error(NotAutomaticErr, NoSeriesCode);
        FilterOnPeriod(NoSeriesLine, NoSeriesCode, UsageDate);
        NoSeriesLine.SetRange(Open, true);
        if not NoSeriesLine.FindFirst() then
            Error(NoLineErr, NoSeriesCode, UsageDate);
        if NoSeries."Date Order" and (UsageDate < NoSeriesLine."Last Date Used") then
            Error(DateOrderErr, NoSeriesCode, NoSeriesLine."Last Date Used");
        NoSeriesLine.Validate("Last No. Used", NextNo(NoSeriesLine));
        if (NoSeriesLine."Ending No." <> '') and (NoSeriesLine."Last No. Used" > NoSeriesLine."Ending No.") then
            Error(NoLineErr, NoSeriesCode, UsageDate);
        NoSeriesLine."Last Date Used" := UsageDate;
    end;

    /// The lines with the latest starting date that is not after the usage date.
    local procedure FilterOnPeriod(var NoSeriesLine: Record "No. Series Line"; NoSeriesCode: Code[20]; UsageDate: Date)
    begin
        NoSeriesLine.SetCurrentKey("Series Code", "Starting Date");
        NoSeriesLine.SetRange("Series Code", NoSeriesCode);
        NoSeriesLine.SetRange("Starting Date", 0D, UsageDate);
        if NoSeriesLine.FindLast() then
            NoSeriesLine.SetRange("Starting Date", NoSeriesLine."Starting Date");
    end;

    local procedure NextNo(NoSeriesLine: Record "No. Series Line") No: Code[20]
    var
        Step: Integer;
    begin
        NoSeriesLine.TestField("Starting No.");
        if NoSeriesLine."Last No. Used" = '' then
            exit(NoSeriesLine."Starting No.");
        No := IncStr(NoSeriesLine."Last No. Used");
        if No = '' then
            NoSeriesLine.FieldError("Last No. Used", 'must contain a number');
        for Step := 2 to NoSeriesLine."Increment-by No." do
            No := IncStr(No);
    end;
}
