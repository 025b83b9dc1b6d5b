enum 3812 "Purchase Document Status"
{
    Extensible = true;
    AssignmentCompatibility = true;

    value(0; Open) { }
    value(1; Released) { }
    value(2; "Pending Approval") { }
    value(3; "Pending Prepayment") { }
}
