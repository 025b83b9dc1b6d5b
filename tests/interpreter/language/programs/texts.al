var
    Bin: Code[4];
    Word: Text[4];
    Id: Guid;
    Letter: Char;
    Greeting: Label 'It''s %1', Comment = '%1 is a name';
begin
    Bin := 'abc';
    Bin[4] := 'd';
    Message(Bin); // prints: ABCD
    asserterror Bin[5] := 'e';
    asserterror Word := '🚚🚚x';
    Message(CopyStr(GetLastErrorText(), 1, 29)); // prints: The length of the string is 5
    Word := 'ab';
    Letter := 'c';
    Message(Word + Letter); // prints: abc
    Message('%1 %2', Word[1] in ['a' .. 'f'], Word[2] - '0'); // prints: Yes 50
    Message('%1 %2', Bin in ['abcd'], Word < 'B'); // prints: No Yes
    Id := '7f3e9a10-b2c4-4d6e-8f01-23ab45cd67ef';
    Message('id ' + Id); // prints: id {7F3E9A10-B2C4-4D6E-8F01-23AB45CD67EF}
    asserterror Id := Word;
    Message(GetLastErrorText()); // prints: Invalid format of GUID string: ab
    Message(Greeting, Word); // prints: It's ab
    asserterror Message(false ? Word : 'longer');
end;
