enum 1173 "Attachment Document Type"
{
    Extensible = true;
    AssignmentCompatibility = true;

    value(0; Quote) { }
    value(1; Order) { }
    value(2; Invoice) { }
    value(3; "Credit Memo") { }
    value(4; "Blanket Order") { }
    value(5; "Return Order") { }
    value(6; "VAT Return Submission") { }
    value(7; "VAT Return Response") { }
    value(20; "Service Contract Quote") { }
    value(21; "Service Contract") { }
}
