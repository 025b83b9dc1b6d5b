enum 89 "Gen. Journal Template Type"
{
    Extensible = true;
    AssignmentCompatibility = true;

    value(0; General) { }
    value(1; Sales) { }
    value(2; Purchases) { }
    value(3; "Cash Receipts") { }
    value(4; Payments) { }
    value(5; Assets) { }
    value(6; Intercompany) { }
    value(7; Jobs) { Caption = 'Projects'; }
}
