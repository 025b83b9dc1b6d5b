// Gives G/L entries with no department the default of their account.
var
    GLAccount: Record "G/L Account";
    GLEntry: Record "G/L Entry";
    DimMgt: Codeunit DimensionManagement;
    Fixed: Integer;
begin
    GLAccount.SetFilter("Global Dimension 1 Code", '<>%1', '');
    GLEntry.SetRange("Global Dimension 1 Code", '');
    if GLAccount.FindSet() then
        repeat
            GLEntry.SetRange("G/L Account No.", GLAccount."No.");
            if GLEntry.FindSet(true) then
                repeat
                    // The field and the dimension set must change together.
                    GLEntry."Global Dimension 1 Code" := GLAccount."Global Dimension 1 Code";
                    DimMgt.ValidateShortcutDimValues(1, GLEntry."Global Dimension 1 Code", GLEntry."Dimension Set ID");
                    GLEntry.Modify();
                    Fixed += 1;
                until GLEntry.Next() = 0;
        until GLAccount.Next() = 0;
    Message('%1 entries fixed.', Fixed);
end;
