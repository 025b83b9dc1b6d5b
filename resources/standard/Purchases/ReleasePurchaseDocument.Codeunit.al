codeunit 415 "Release Purchase Document"
{
    TableNo = "Purchase Header";

    trigger OnRun()
    begin
        PerformManualRelease(Rec);
    end;

    var
        NothingToReleaseErr: Label 'There is nothing to release for %1 %2.';

    procedure PerformManualRelease(var PurchaseHeader: Record "Purchase Header")
    var
        PurchaseLine: Record "Purchase Line";
    begin
        PurchaseHeader.TestField("Buy-from Vendor No.");
        PurchaseLine.SetRange("Document Type", PurchaseHeader."Document Type");
        PurchaseLine.SetRange("Document No.", PurchaseHeader."No.");
        PurchaseLine.SetFilter(Quantity, '<>0');
        if PurchaseLine.IsEmpty() then
            Error(NothingToReleaseErr, PurchaseHeader."Document Type", PurchaseHeader."No.");
        PurchaseHeader.Status := PurchaseHeader.Status::Released;
        PurchaseHeader.Modify(true);
    end;

    procedure PerformManualReopen(var PurchaseHeader: Record "Purchase Header")
    begin
        Reopen(PurchaseHeader);
    end;

    procedure Reopen(var PurchaseHeader: Record "Purchase Header")
    begin
        PurchaseHeader.Status := PurchaseHeader.Status::Open;
        PurchaseHeader.Modify(true);
    end;
}
