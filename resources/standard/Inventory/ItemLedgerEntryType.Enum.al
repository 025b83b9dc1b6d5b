enum 78 "Item Ledger Entry Type"
{
    Extensible = true;
    AssignmentCompatibility = true;

    value(0; Purchase) { }
    value(1; Sale) { }
    value(2; "Positive Adjmt.") { }
    value(3; "Negative Adjmt.") { }
    value(4; Transfer) { }
    value(5; Consumption) { }
    value(6; Output) { }
    value(7; " ") { }
    value(8; "Assembly Consumption") { }
    value(9; "Assembly Output") { }
}
