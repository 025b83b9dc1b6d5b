// Its procedures are built in: see the AL reference.
codeunit 3960 Regex
{
}
