table 2000000184 "Tenant Media"
{
    fields
    {
        field(1; ID; Guid) { }
        field(2; Description; Text[250]) { }
        field(3; Content; Blob) { }
    }

    keys
    {
        key(Key1; ID) { Clustered = true; }
    }
}
