enum 5050 "Contact Type"
{
    Extensible = true;
    AssignmentCompatibility = true;

    value(0; Company) { }
    value(1; Person) { }
}
