enum 140 "Vendor Blocked"
{
    Extensible = true;
    AssignmentCompatibility = true;

    value(0; " ") { }
    value(1; Payment) { }
    value(2; All) { }
}
