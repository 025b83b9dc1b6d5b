table 225 "Post Code"
{
    fields
    {
        field(1; Code; Code[20]) { NotBlank = true; }
        field(2; City; Text[30])
        {
            NotBlank = true;

            trigger OnValidate()
            begin
                "Search City" := City;
            end;
        }
        field(3; "Search City"; Code[30]) { }
        field(4; "Country/Region Code"; Code[10]) { TableRelation = "Country/Region"; }
        field(5; County; Text[30]) { }
    }

    keys
    {
        key(Key1; "Code", City) { Clustered = true; }
    }

    /// Fills in the rest of an address from its post code, if that is known.
    procedure ValidatePostCode(var CityName: Text[30]; var PostCode: Code[20]; var CountyName: Text[30]; var CountryCode: Code[10]; UseDialog: Boolean)
    var
        Known: Record "Post Code";
    begin
        Known.SetRange(Code, PostCode);
        if CountryCode <> '' then
            Known.SetRange("Country/Region Code", CountryCode);
        if not Known.Get(PostCode, CityName) then
            if not Known.FindFirst() then
                exit;
        CityName := Known.City;
        CountyName := Known.County;
        CountryCode := Known."Country/Region Code";
    end;
}
