enum 1174 "Document Attachment File Type"
{
    Extensible = true;
    AssignmentCompatibility = true;

    value(0; " ") { }
    value(1; Image) { }
    value(2; PDF) { }
    value(3; Word) { }
    value(4; Excel) { }
    value(5; PowerPoint) { }
    value(6; Email) { }
    value(7; XML) { }
    value(8; Other) { }
}
