enum 5440 "Reordering Policy"
{
    Extensible = true;
    AssignmentCompatibility = true;

    value(0; " ") { }
    value(1; "Fixed Reorder Qty.") { }
    value(2; "Maximum Qty.") { }
    value(3; Order) { }
    value(4; "Lot-for-Lot") { }
}
