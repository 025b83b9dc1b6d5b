// The two kinds differ only without a user interface, and in ToolBox GuiAllowed is always true.
codeunit 27 "Confirm Management"
{
    procedure GetResponse(Question: Text): Boolean
    begin
        exit(GetResponse(Question, true));
    end;

    procedure GetResponse(Question: Text; Default: Boolean): Boolean
    begin
        exit(Confirm(Question, Default));
    end;

    procedure GetResponseOrDefault(Question: Text): Boolean
    begin
        exit(GetResponse(Question));
    end;

    procedure GetResponseOrDefault(Question: Text; Default: Boolean): Boolean
    begin
        exit(GetResponse(Question, Default));
    end;
}
