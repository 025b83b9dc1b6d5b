enum 5419 "Replenishment System"
{
    Extensible = true;
    AssignmentCompatibility = true;

    value(0; Purchase) { }
    value(1; "Prod. Order") { }
    value(2; Transfer) { }
    value(4; " ") { }
    value(3; Assembly) { }
}
