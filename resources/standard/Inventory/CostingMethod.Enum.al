enum 28 "Costing Method"
{
    Extensible = true;
    AssignmentCompatibility = true;

    value(0; FIFO) { }
    value(1; LIFO) { }
    value(2; Specific) { }
    value(3; Average) { }
    value(4; Standard) { }
}
