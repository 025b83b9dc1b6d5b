// Checks for test codeunits. Failures begin as in Business Central, since tests and tools look for those words.
codeunit 130002 "Library Assert"
{
    procedure IsTrue(Condition: Boolean; Msg: Text)
    begin
        Require(Condition, 'IsTrue', Msg);
    end;

    procedure IsFalse(Condition: Boolean; Msg: Text)
    begin
        Require(not Condition, 'IsFalse', Msg);
    end;

    procedure Fail(Msg: Text)
    begin
        Require(false, 'Fail', Msg);
    end;

    procedure AreEqual(Expected: Variant; Actual: Variant; Msg: Text)
    begin
        if not Equal(Expected, Actual) then
            Require(false, 'AreEqual', StrSubstNo('Expected:%1. Actual:%2. %3.', Shown(Expected), Shown(Actual), Msg));
    end;

    procedure AreNotEqual(Expected: Variant; Actual: Variant; Msg: Text)
    begin
        if Equal(Expected, Actual) then
            Require(false, 'AreNotEqual', StrSubstNo('Expected any value except:%1. %2.', Shown(Expected), Msg));
    end;

    procedure AreEqual(Expected: Dictionary of [Text, Text]; Actual: Dictionary of [Text, Text])
    var
        Name: Text;
    begin
        AreEqual(Expected.Count(), Actual.Count(), 'The number of keys');
        foreach Name in Expected.Keys() do begin
            Require(Actual.ContainsKey(Name), 'AreEqual', StrSubstNo('The key %1 is missing.', Name));
            AreEqual(Expected.Get(Name), Actual.Get(Name), 'The key ' + Name);
        end;
    end;

    procedure AreEqualDateTime(Expected: DateTime; Actual: DateTime; Msg: Text)
    begin
        AreEqual(Format(Expected, 0, 1), Format(Actual, 0, 1), Msg);
    end;

    procedure AreNearlyEqual(Expected: Decimal; Actual: Decimal; Delta: Decimal; Msg: Text)
    begin
        Require(
            Abs(Expected - Actual) <= Abs(Delta), 'AreNearlyEqual',
            StrSubstNo('Expected:<%1> within <%2>. Actual:<%3>. %4', Expected, Delta, Actual, Msg));
    end;

    procedure AreNotNearlyEqual(Expected: Decimal; Actual: Decimal; Delta: Decimal; Msg: Text)
    begin
        Require(
            Abs(Expected - Actual) > Abs(Delta), 'AreNotNearlyEqual',
            StrSubstNo('Expected more than <%2> away from <%1>. Actual:<%3>. %4', Expected, Delta, Actual, Msg));
    end;

    // Numbers are equal by value, whatever their types. Anything else must be of one type and print the same.
    procedure Equal(Left: Variant; Right: Variant): Boolean
    begin
        if IsNumber(Left) and IsNumber(Right) then
            exit(Format(Left, 0, 9) = Format(Right, 0, 9));
        exit((TypeName(Left) = TypeName(Right)) and (Format(Left, 0, 1) = Format(Right, 0, 1)));
    end;

    procedure RecordIsEmpty(RecVariant: Variant)
    var
        Rows: RecordRef;
    begin
        Rows.GetTable(RecVariant);
        RequireRows(Rows, false);
    end;

    procedure RecordIsNotEmpty(RecVariant: Variant)
    var
        Rows: RecordRef;
    begin
        Rows.GetTable(RecVariant);
        RequireRows(Rows, true);
    end;

    procedure TableIsEmpty(TableNo: Integer)
    var
        Rows: RecordRef;
    begin
        Rows.Open(TableNo);
        RequireRows(Rows, false);
    end;

    procedure TableIsNotEmpty(TableNo: Integer)
    var
        Rows: RecordRef;
    begin
        Rows.Open(TableNo);
        RequireRows(Rows, true);
    end;

    procedure RecordCount(RecVariant: Variant; ExpectedCount: Integer)
    var
        Rows: RecordRef;
    begin
        Rows.GetTable(RecVariant);
        Require(
            Rows.Count() = ExpectedCount, 'RecordCount',
            StrSubstNo('Expected number of %1 entries: %2. Actual: %3.', Rows.Caption(), ExpectedCount, Rows.Count()));
    end;

    procedure ExpectedError(Expected: Text)
    begin
        if (Expected = '') and (GetLastErrorText() = '') then
            Require(GetLastErrorCode() <> '', 'ExpectedError', 'No error was raised.')
        else
            RequirePart(Expected, GetLastErrorText(), 'ExpectedError');
    end;

    procedure ExpectedErrorCode(Expected: Text)
    begin
        RequirePart(Expected, GetLastErrorCode(), 'ExpectedErrorCode');
    end;

    procedure ExpectedMessage(Expected: Text; Actual: Text)
    begin
        RequirePart(Expected, Actual, 'ExpectedMessage');
    end;

    procedure KnownFailure(Expected: Text; WorkItemNo: Integer)
    begin
        ExpectedError(Expected);
        Error('Known failure: see work item %1.', WorkItemNo);
    end;

    procedure AssertRecordNotFound()
    begin
        ConsumeError('DB:RecordNotFound');
    end;

    procedure AssertRecordAlreadyExists()
    begin
        ConsumeError('DB:RecordExists');
    end;

    procedure AssertNothingInsideFilter()
    begin
        ConsumeError('DB:NothingInsideFilter');
    end;

    procedure AssertNoFilter()
    begin
        ConsumeError('DB:NoFilter');
    end;

    procedure AssertPrimRecordNotFound()
    begin
        ConsumeError('DB:PrimRecordNotFound');
    end;

    local procedure ConsumeError(ErrorCode: Text)
    begin
        ExpectedErrorCode(ErrorCode);
        ClearLastError();
    end;

    local procedure Require(Condition: Boolean; Check: Text; Details: Text)
    begin
        if not Condition then
            Error('Assert.%1 failed. %2', Check, Details);
    end;

    local procedure RequirePart(Expected: Text; Actual: Text; Check: Text)
    begin
        Require(StrPos(Actual, Expected) > 0, Check, StrSubstNo('Expected: %1. Actual: %2.', Expected, Actual));
    end;

    local procedure RequireRows(var Rows: RecordRef; Wanted: Boolean)
    begin
        Require(
            Rows.IsEmpty() <> Wanted, Wanted ? 'TableIsNotEmpty' : 'TableIsEmpty',
            StrSubstNo('Table <%1> with filter <%2> has %3 records.', Rows.Caption(), Rows.GetFilters(), Rows.Count()));
    end;

    local procedure Shown(Held: Variant): Text
    begin
        exit(StrSubstNo('<%1> (%2)', Held, TypeName(Held)));
    end;

    local procedure IsNumber(Held: Variant): Boolean
    begin
        exit(TypeName(Held) in ['Integer', 'BigInteger', 'Decimal']);
    end;

    local procedure TypeName(Held: Variant): Text
    begin
        case true of
            Held.IsInteger(), Held.IsOption(), Held.IsByte():
                exit('Integer');
            Held.IsBigInteger():
                exit('BigInteger');
            Held.IsDecimal():
                exit('Decimal');
            Held.IsText(), Held.IsCode(), Held.IsChar():
                exit('Text');
            Held.IsBoolean():
                exit('Boolean');
            Held.IsDate():
                exit('Date');
            Held.IsTime():
                exit('Time');
            Held.IsDateTime():
                exit('DateTime');
            Held.IsDuration():
                exit('Duration');
            Held.IsDateFormula():
                exit('DateFormula');
            Held.IsGuid():
                exit('Guid');
            Held.IsRecordId():
                exit('RecordId');
        end;
        exit('Other');
    end;
}
