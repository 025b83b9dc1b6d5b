// Its procedures are built in: see the AL reference.
codeunit 4110 "Base64 Convert"
{
}
