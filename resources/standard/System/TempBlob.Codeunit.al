// Its procedures are built in: see the AL reference.
codeunit 4100 "Temp Blob"
{
}
