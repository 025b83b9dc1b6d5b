// Its procedures are built in: see the AL reference.
codeunit 10 "Type Helper"
{
}
