// Writes the items' prices to the sheet Prices.
// Edit them there, then run "Price list from the sheet".
var
    Item: Record Item;
begin
    ExcelSelectSheet('Prices');
    if ExcelRowCount() > 0 then
        if not Confirm('Replace what is in the sheet Prices?', false) then
            exit;
    ExcelClear();
    ExcelAddRow('No.', 'Description', 'Unit Cost', 'Unit Price');
    Item.SetRange(Blocked, false);
    if Item.FindSet() then
        repeat
            ExcelAddRow(Item."No.", Item.Description, Round(Item."Unit Cost"), Item."Unit Price");
        until Item.Next() = 0;
    Message('%1 prices written.', Item.Count());
end;
