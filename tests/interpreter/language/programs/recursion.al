procedure Down(Depth: Integer): Integer
begin
    exit(Down(Depth + 1)); // fails: This can be caused by recursive function calls.
end;

[TryFunction]
procedure TryDown()
begin
    if not TryDown() then
        Error(GetLastErrorText());
end;

begin
    Message('%1', TryDown()); // prints: No
    Down(1);
end;
