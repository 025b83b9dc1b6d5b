enum 337 "Reservation Status"
{
    Extensible = true;
    AssignmentCompatibility = true;

    value(0; Reservation) { }
    value(1; Tracking) { }
    value(2; Surplus) { }
    value(3; Prospect) { }
}
