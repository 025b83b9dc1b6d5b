// Lists the tables that hold a thousand rows or more.
var
    AllObj: Record AllObj;
    Rows: RecordRef;
begin
    AllObj.SetRange("Object Type", AllObj."Object Type"::Table);
    AllObj.SetFilter("Object ID", '<2000000000');
    if AllObj.FindSet() then
        repeat
            Rows.Open(AllObj."Object ID");
            if Rows.Count() >= 1000 then
                Message('%1 %2', PadStr(Rows.Name(), 32), Format(Rows.Count(), 9));
            Rows.Close();
        until AllObj.Next() = 0;
end;
