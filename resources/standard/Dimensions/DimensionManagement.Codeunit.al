codeunit 408 DimensionManagement
{
    var
        NoShortcutErr: Label 'General Ledger Setup has no shortcut dimension %1.';

    /// Adds the set if it is new. The empty set is 0.
    procedure GetDimensionSetID(var DimSetEntry: Record "Dimension Set Entry"): Integer
    var
        Current: Record "Dimension Set Entry";
        Values: Dictionary of [Code[20], Code[20]];
    begin
        Current := DimSetEntry;
        if DimSetEntry.FindSet() then
            repeat
                Values.Set(DimSetEntry."Dimension Code", DimSetEntry."Dimension Value Code");
            until DimSetEntry.Next() = 0;
        DimSetEntry := Current;
        exit(SetIDOf(Values));
    end;

    procedure GetDimensionSet(var TempDimSetEntry: Record "Dimension Set Entry" temporary; DimSetID: Integer)
    var
        DimSetEntry: Record "Dimension Set Entry";
    begin
        if not TempDimSetEntry.IsTemporary() then
            Error('GetDimensionSet needs a temporary record.');
        TempDimSetEntry.DeleteAll();
        DimSetEntry.SetRange("Dimension Set ID", DimSetID);
        if DimSetEntry.FindSet() then
            repeat
                TempDimSetEntry := DimSetEntry;
                TempDimSetEntry.Insert();
            until DimSetEntry.Next() = 0;
    end;

    /// Where two sets hold the same dimension, the later one wins.
    procedure GetCombinedDimensionSetID(DimSetIDs: array[10] of Integer; var GlobalDim1Code: Code[20]; var GlobalDim2Code: Code[20]) DimSetID: Integer
    var
        Values: Dictionary of [Code[20], Code[20]];
        Index: Integer;
    begin
        for Index := 1 to ArrayLen(DimSetIDs) do
            AddSet(Values, DimSetIDs[Index]);
        DimSetID := SetIDOf(Values);
        UpdateGlobalDimFromDimSetID(DimSetID, GlobalDim1Code, GlobalDim2Code);
    end;

    procedure UpdateGlobalDimFromDimSetID(DimSetID: Integer; var GlobalDim1Code: Code[20]; var GlobalDim2Code: Code[20])
    var
        ValueCodes: array[8] of Code[20];
    begin
        GetShortcutDimensions(DimSetID, ValueCodes);
        GlobalDim1Code := ValueCodes[1];
        GlobalDim2Code := ValueCodes[2];
    end;

    procedure GetShortcutDimensions(DimSetID: Integer; var ValueCodes: array[8] of Code[20])
    var
        Values: Dictionary of [Code[20], Code[20]];
        DimCodes: List of [Code[20]];
        Index: Integer;
    begin
        AddSet(Values, DimSetID);
        DimCodes := ShortcutCodes();
        for Index := 1 to 8 do
            if not Values.Get(DimCodes.Get(Index), ValueCodes[Index]) then
                ValueCodes[Index] := '';
    end;

    /// Replaces the set by the one in which this shortcut dimension has this value.
    procedure ValidateShortcutDimValues(FieldNumber: Integer; var ValueCode: Code[20]; var DimSetID: Integer)
    var
        DimensionValue: Record "Dimension Value";
        Values: Dictionary of [Code[20], Code[20]];
    begin
        if ValueCode <> '' then
            GetUsableValue(ShortcutCode(FieldNumber, ValueCode), ValueCode, DimensionValue);
        AddSet(Values, DimSetID);
        Values.Set(ShortcutCode(FieldNumber, ValueCode), ValueCode);
        DimSetID := SetIDOf(Values);
    end;

    procedure AddDimSource(var Sources: List of [Dictionary of [Integer, Code[20]]]; TableID: Integer; No: Code[20])
    var
        Source: Dictionary of [Integer, Code[20]];
    begin
        Source.Add(TableID, No);
        Sources.Add(Source);
    end;

    /// The inherited set, with the default dimensions of the sources on top. The first source has the last word.
    procedure GetDefaultDimID(Sources: List of [Dictionary of [Integer, Code[20]]]; SourceCode: Code[20]; var GlobalDim1Code: Code[20]; var GlobalDim2Code: Code[20]; InheritFromDimSetID: Integer; InheritFromTableNo: Integer) DimSetID: Integer
    var
        Values: Dictionary of [Code[20], Code[20]];
        Index: Integer;
        TableID: Integer;
    begin
        AddSet(Values, InheritFromDimSetID);
        for Index := Sources.Count() downto 1 do
            foreach TableID in Sources.Get(Index).Keys() do
                AddDefaults(Values, TableID, Sources.Get(Index).Get(TableID));
        DimSetID := SetIDOf(Values);
        UpdateGlobalDimFromDimSetID(DimSetID, GlobalDim1Code, GlobalDim2Code);
    end;

    procedure TypeToTableID1(AccountType: Option "G/L Account",Customer,Vendor,"Bank Account"): Integer
    begin
        case AccountType of
            AccountType::"G/L Account":
                exit(Database::"G/L Account");
            AccountType::Customer:
                exit(Database::Customer);
            AccountType::Vendor:
                exit(Database::Vendor);
            AccountType::"Bank Account":
                exit(Database::"Bank Account");
        end;
    end;

    procedure SaveDefaultDim(TableID: Integer; No: Code[20]; FieldNumber: Integer; ValueCode: Code[20])
    var
        DefaultDimension: Record "Default Dimension";
    begin
        if No = '' then
            exit;
        DefaultDimension."Table ID" := TableID;
        DefaultDimension."No." := No;
        DefaultDimension."Dimension Code" := ShortcutCode(FieldNumber, ValueCode);
        if ValueCode = '' then begin
            if DefaultDimension.Delete() then;
            exit;
        end;
        if not DefaultDimension.Find() then
            DefaultDimension.Insert();
        DefaultDimension."Dimension Value Code" := ValueCode;
        DefaultDimension.Modify();
    end;

    /// For a new master record, which may have had no number when its dimensions were filled in.
    procedure UpdateDefaultDim(TableID: Integer; No: Code[20]; var GlobalDim1Code: Code[20]; var GlobalDim2Code: Code[20])
    begin
        if GlobalDim1Code <> '' then
            SaveDefaultDim(TableID, No, 1, GlobalDim1Code);
        if GlobalDim2Code <> '' then
            SaveDefaultDim(TableID, No, 2, GlobalDim2Code);
    end;

    procedure DeleteDefaultDim(TableID: Integer; No: Code[20])
    var
        DefaultDimension: Record "Default Dimension";
    begin
        FilterDefaults(DefaultDimension, TableID, No);
        DefaultDimension.DeleteAll();
    end;

    procedure RenameDefaultDim(TableID: Integer; OldNo: Code[20]; NewNo: Code[20])
    var
        DefaultDimension: Record "Default Dimension";
    begin
        FilterDefaults(DefaultDimension, TableID, OldNo);
        if OldNo <> NewNo then
            while DefaultDimension.FindFirst() do
                DefaultDimension.Rename(TableID, NewNo, DefaultDimension."Dimension Code");
    end;

    /// Keeps the Global Dimension 1 Code or 2 Code of a customer, item or the like equal to its default dimension.
    internal procedure SetGlobalDimOnMaster(DefaultDimension: Record "Default Dimension"; ValueCode: Code[20])
    var
        GlobalDimField: Record "Field";
        Master: RecordRef;
    begin
        GlobalDimField.SetRange(TableNo, DefaultDimension."Table ID");
        GlobalDimField.SetRange(FieldName, StrSubstNo('Global Dimension %1 Code', ShortcutNo(DefaultDimension."Dimension Code")));
        if not GlobalDimField.FindFirst() then
            exit;
        Master.Open(DefaultDimension."Table ID");
        Master.KeyIndex(1).FieldIndex(1).SetRange(DefaultDimension."No.");
        if Master.FindFirst() then begin
            Master.Field(GlobalDimField."No.").Value(ValueCode);
            Master.Modify();
        end;
    end;

    /// Refuses a value that is unknown, blocked, a heading or a total.
    internal procedure GetUsableValue(DimCode: Code[20]; ValueCode: Code[20]; var DimensionValue: Record "Dimension Value")
    var
        Dimension: Record Dimension;
    begin
        Dimension.Get(DimCode);
        Dimension.TestField(Blocked, false);
        DimensionValue.Get(DimCode, ValueCode);
        DimensionValue.TestField(Blocked, false);
        if DimensionValue."Dimension Value Type" <> DimensionValue."Dimension Value Type"::"Begin-Total" then
            DimensionValue.TestField("Dimension Value Type", DimensionValue."Dimension Value Type"::Standard);
    end;

    /// From 1 to 8, or 0 for a dimension that is no shortcut.
    internal procedure ShortcutNo(DimCode: Code[20]): Integer
    begin
        if DimCode <> '' then
            exit(ShortcutCodes().IndexOf(DimCode));
    end;

    local procedure ShortcutCode(FieldNumber: Integer; ValueCode: Code[20]) DimCode: Code[20]
    begin
        DimCode := ShortcutCodes().Get(FieldNumber);
        if (DimCode = '') and (ValueCode <> '') then
            Error(NoShortcutErr, FieldNumber);
    end;

    local procedure ShortcutCodes() DimCodes: List of [Code[20]]
    var
        GLSetup: Record "General Ledger Setup";
    begin
        if GLSetup.Get() then;
        DimCodes.AddRange(
            GLSetup."Global Dimension 1 Code", GLSetup."Global Dimension 2 Code",
            GLSetup."Shortcut Dimension 3 Code", GLSetup."Shortcut Dimension 4 Code",
            GLSetup."Shortcut Dimension 5 Code", GLSetup."Shortcut Dimension 6 Code",
            GLSetup."Shortcut Dimension 7 Code", GLSetup."Shortcut Dimension 8 Code");
    end;

    local procedure FilterDefaults(var DefaultDimension: Record "Default Dimension"; TableID: Integer; No: Code[20])
    begin
        DefaultDimension.SetRange("Table ID", TableID);
        DefaultDimension.SetRange("No.", No);
    end;

    local procedure AddDefaults(var Values: Dictionary of [Code[20], Code[20]]; TableID: Integer; No: Code[20])
    var
        DefaultDimension: Record "Default Dimension";
    begin
        FilterDefaults(DefaultDimension, TableID, No);
        DefaultDimension.SetFilter("Dimension Value Code", '<>%1', '');
        if (No <> '') and DefaultDimension.FindSet() then
            repeat
                Values.Set(DefaultDimension."Dimension Code", DefaultDimension."Dimension Value Code");
            until DefaultDimension.Next() = 0;
    end;

    local procedure AddSet(var Values: Dictionary of [Code[20], Code[20]]; DimSetID: Integer)
    var
        DimSetEntry: Record "Dimension Set Entry";
    begin
        DimSetEntry.SetRange("Dimension Set ID", DimSetID);
        if DimSetEntry.FindSet() then
            repeat
                Values.Set(DimSetEntry."Dimension Code", DimSetEntry."Dimension Value Code");
            until DimSetEntry.Next() = 0;
    end;

    /// A blank value is no part of a set. The search goes through the entries, since imported sets come with no index.
    local procedure SetIDOf(Values: Dictionary of [Code[20], Code[20]]): Integer
    var
        Candidate: Record "Dimension Set Entry";
        DimCode: Code[20];
    begin
        foreach DimCode in Values.Keys() do
            if Values.Get(DimCode) = '' then
                Values.Remove(DimCode);
        if Values.Count() = 0 then
            exit(0);
        DimCode := Values.Keys().Get(Values.Count());
        Candidate.SetRange("Dimension Code", DimCode);
        Candidate.SetRange("Dimension Value Code", Values.Get(DimCode));
        if Candidate.FindSet() then
            repeat
                if IsSet(Candidate."Dimension Set ID", Values) then
                    exit(Candidate."Dimension Set ID");
            until Candidate.Next() = 0;
        exit(InsertSet(Values));
    end;

    local procedure IsSet(DimSetID: Integer; Values: Dictionary of [Code[20], Code[20]]): Boolean
    var
        Held: Dictionary of [Code[20], Code[20]];
        DimCode: Code[20];
        ValueCode: Code[20];
    begin
        AddSet(Held, DimSetID);
        foreach DimCode in Values.Keys() do
            if not Held.Get(DimCode, ValueCode) or (ValueCode <> Values.Get(DimCode)) then
                exit(false);
        exit(Held.Count() = Values.Count());
    end;

    local procedure InsertSet(Values: Dictionary of [Code[20], Code[20]]) DimSetID: Integer
    var
        DimSetEntry: Record "Dimension Set Entry";
        DimensionValue: Record "Dimension Value";
        DimCode: Code[20];
    begin
        DimSetEntry.LockTable();
        if DimSetEntry.FindLast() then;
        DimSetID := DimSetEntry."Dimension Set ID" + 1;
        foreach DimCode in Values.Keys() do begin
            DimensionValue.Get(DimCode, Values.Get(DimCode));
            DimSetEntry."Dimension Set ID" := DimSetID;
            DimSetEntry."Dimension Code" := DimCode;
            DimSetEntry."Dimension Value Code" := DimensionValue.Code;
            DimSetEntry."Dimension Value ID" := DimensionValue."Dimension Value ID";
            DimSetEntry."Global Dimension No." := ShortcutNo(DimCode);
            DimSetEntry.Insert();
        end;
    end;
}
