// Updates item prices from a sheet with the columns No. and Unit Price.
// Unknown items are listed and skipped.
var
    Item: Record Item;
    Row: Integer;
    Changed: Integer;
    NewPrice: Decimal;
begin
    if (ExcelColumn('No.') = 0) or (ExcelColumn('Unit Price') = 0) then
        Error('The data sheet needs the columns No. and Unit Price. "Price list to the sheet" makes such a sheet.');
    for Row := 2 to ExcelRowCount() do begin
        if ExcelIsEmpty(Row, 'Unit Price') then
            continue;
        NewPrice := ExcelGetDecimal(Row, 'Unit Price');
        if not Item.Get(ExcelGetText(Row, 'No.')) then
            Message('Row %1: there is no item %2.', Row, ExcelGetText(Row, 'No.'))
        else
            if NewPrice <> Item."Unit Price" then begin
                Message('%1 %2: from %3 to %4', Item."No.", Item.Description, Item."Unit Price", NewPrice);
                Item.Validate("Unit Price", NewPrice);
                Item.Modify(true);
                Changed += 1;
            end;
    end;
    Message('%1 prices changed.', Changed);
end;
