enum 3657 "Sales Header Shipping Advice"
{
    Extensible = true;
    AssignmentCompatibility = true;

    value(0; Partial) { }
    value(1; Complete) { }
}
