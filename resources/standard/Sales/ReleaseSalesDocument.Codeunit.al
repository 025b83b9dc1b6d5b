codeunit 414 "Release Sales Document"
{
    TableNo = "Sales Header";

    trigger OnRun()
    begin
        PerformManualRelease(Rec);
    end;

    var
        NothingToReleaseErr: Label 'There is nothing to release for %1 %2.';

    procedure PerformManualRelease(var SalesHeader: Record "Sales Header")
    var
        SalesLine: Record "Sales Line";
    begin
        SalesHeader.TestField("Sell-to Customer No.");
        SalesLine.SetRange("Document Type", SalesHeader."Document Type");
        SalesLine.SetRange("Document No.", SalesHeader."No.");
        SalesLine.SetFilter(Quantity, '<>0');
        if SalesLine.IsEmpty() then
            Error(NothingToReleaseErr, SalesHeader."Document Type", SalesHeader."No.");
        SalesHeader.Status := SalesHeader.Status::Released;
        SalesHeader.Modify(true);
    end;

    procedure PerformManualReopen(var SalesHeader: Record "Sales Header")
    begin
        Reopen(SalesHeader);
    end;

    procedure Reopen(var SalesHeader: Record "Sales Header")
    begin
        SalesHeader.Status := SalesHeader.Status::Open;
        SalesHeader.Modify(true);
    end;
}
