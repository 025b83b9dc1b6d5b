enum 134 "Partner Type"
{
    Extensible = true;
    AssignmentCompatibility = true;

    value(0; " ") { }
    value(1; Company) { }
    value(2; Person) { }
}
