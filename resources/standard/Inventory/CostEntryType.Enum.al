enum 104 "Cost Entry Type"
{
    Extensible = true;
    AssignmentCompatibility = true;

    value(0; "Direct Cost") { }
    value(1; Revaluation) { }
    value(2; Rounding) { }
    value(3; "Indirect Cost") { }
    value(4; Variance) { }
    value(5; Total) { }
    value(10; "Direct Cost - Non Inventory") { }
}
