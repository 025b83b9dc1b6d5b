enum 16 "G/L Account Type"
{
    AssignmentCompatibility = true;

    value(0; Posting) { }
    value(1; Heading) { }
    value(2; Total) { }
    value(3; "Begin-Total") { }
    value(4; "End-Total") { }
}
