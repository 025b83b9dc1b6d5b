table 3966 "Regex Options"
{
    TableType = Temporary;

    fields
    {
        field(1; IgnoreCase; Boolean) { }
        field(2; Multiline; Boolean) { }
        field(3; ExplicitCapture; Boolean) { }
        field(4; Compiled; Boolean) { }
        field(5; Singleline; Boolean) { }
        field(6; IgnorePatternWhitespace; Boolean) { }
        field(7; RightToLeft; Boolean) { }
        field(8; ECMAScript; Boolean) { }
        field(9; CultureInvariant; Boolean) { }
        field(10; MatchTimeoutInMs; Integer) { InitValue = 1000; }
    }
}
