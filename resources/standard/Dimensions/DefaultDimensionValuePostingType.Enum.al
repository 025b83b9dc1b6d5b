enum 353 "Default Dimension Value Posting Type"
{
    Extensible = true;
    AssignmentCompatibility = true;

    value(0; " ") { }
    value(1; "Code Mandatory") { }
    value(2; "Same Code") { }
    value(3; "No Code") { }
}
