// Where AddLink keeps a record's links.
table 2000000068 "Record Link"
{
    fields
    {
        field(1; "Link ID"; Integer) { AutoIncrement = true; }
        field(2; "Record ID"; RecordId) { }
        field(3; URL1; Text[2048]) { }
        field(7; Description; Text[250]) { }
        field(8; Type; Option) { OptionMembers = Link,Note; }
        field(9; Note; Blob) { }
        field(10; Created; DateTime) { }
        field(11; "User ID"; Text[132]) { }
        field(12; Company; Text[30]) { }
    }

    keys
    {
        key(Key1; "Link ID") { Clustered = true; }
        key(Key2; "Record ID") { }
    }
}
