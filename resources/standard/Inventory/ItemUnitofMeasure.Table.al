table 5404 "Item Unit of Measure"
{
    fields
    {
        field(1; "Item No."; Code[20])
        {
            NotBlank = true;
            TableRelation = Item;
        }
        field(2; Code; Code[10])
        {
            NotBlank = true;
            TableRelation = "Unit of Measure";
        }
        field(3; "Qty. per Unit of Measure"; Decimal)
        {
            InitValue = 1;
            DecimalPlaces = 0 : 5;

            trigger OnValidate()
            var
                Item: Record Item;
            begin
                if "Qty. per Unit of Measure" <= 0 then
                    FieldError("Qty. per Unit of Measure", 'must be greater than 0');
                if Item.Get("Item No.") and (Item."Base Unit of Measure" = Code) then
                    TestField("Qty. per Unit of Measure", 1);
            end;
        }
    }

    keys
    {
        key(Key1; "Item No.", "Code") { Clustered = true; }
    }
}
