enum 20 "G/L Account Report Type"
{
    Extensible = true;
    AssignmentCompatibility = true;

    value(0; "Income Statement") { }
    value(1; "Balance Sheet") { }
}
