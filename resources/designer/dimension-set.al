// Given: Dimensions and Values, two lists of the same length.
var
    TempEntry: Record "Dimension Set Entry" temporary;
    DimMgt: Codeunit DimensionManagement;
    Index: Integer;
    SetID: Integer;
begin
    for Index := 1 to Dimensions.Count() do begin
        TempEntry.Init();
        TempEntry.Validate("Dimension Code", Dimensions.Get(Index));
        TempEntry.Validate("Dimension Value Code", Values.Get(Index));
        TempEntry.TestField("Dimension Value Code");
        if not TempEntry.Insert() then
            Error('The dimension %1 is given twice.', TempEntry."Dimension Code");
    end;
    SetID := DimMgt.GetDimensionSetID(TempEntry);
    TempEntry."Dimension Set ID" := SetID;
    SetContext(TempEntry);
end;
