enum 38 "Purchase Document Type"
{
    Extensible = true;
    AssignmentCompatibility = true;

    value(0; Quote) { }
    value(1; Order) { }
    value(2; Invoice) { }
    value(3; "Credit Memo") { }
    value(4; "Blanket Order") { }
    value(5; "Return Order") { }
}
