enum 83 "Item Journal Template Type"
{
    Extensible = true;
    AssignmentCompatibility = true;

    value(0; Item) { }
    value(1; Transfer) { }
    value(2; "Phys. Inventory") { }
    value(3; Revaluation) { }
}
