enum 15 "G/L Account Category"
{
    AssignmentCompatibility = true;

    value(0; " ") { }
    value(1; Assets) { }
    value(2; Liabilities) { }
    value(3; Equity) { }
    value(4; Income) { }
    value(5; "Cost of Goods Sold") { }
    value(6; Expense) { }
}
