enum 37 "Sales Line Type"
{
    Extensible = true;
    AssignmentCompatibility = true;

    value(0; " ") { }
    value(1; "G/L Account") { }
    value(2; Item) { }
    value(3; Resource) { }
    value(4; "Fixed Asset") { }
    value(5; "Charge (Item)") { }
    value(10; "Allocation Account") { }
}
