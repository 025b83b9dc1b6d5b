codeunit 701 "Data Type Management"
{
    // From a Record, a RecordRef or a RecordId.
    procedure GetRecordRef(Held: Variant; var Found: RecordRef): Boolean
    var
        Id: RecordId;
    begin
        if Held.IsRecordId() then begin
            Id := Held;
            if Id.TableNo() = 0 then
                exit(false);
            if not Found.Get(Id) then
                Found.Open(Id.TableNo());
            exit(true);
        end;
        if not (Held.IsRecord() or Held.IsRecordRef()) then
            exit(false);
        Found := Held;
        exit(true);
    end;

    procedure FindFieldByName(Owner: RecordRef; var Found: FieldRef; Name: Text) Exists: Boolean
    begin
        Exists := Owner.FieldExist(Name);
        if Exists then
            Found := Owner.Field(Name);
    end;
}
