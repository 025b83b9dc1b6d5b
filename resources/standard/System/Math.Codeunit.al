// Its procedures are built in: see the AL reference.
codeunit 710 Math
{
}
