enum 6 "Gen. Journal Document Type"
{
    Extensible = true;
    AssignmentCompatibility = true;

    value(0; " ") { }
    value(1; Payment) { }
    value(2; Invoice) { }
    value(3; "Credit Memo") { }
    value(4; "Finance Charge Memo") { }
    value(5; Reminder) { }
    value(6; Refund) { }
}
