table 81 "Gen. Journal Line"
{
    fields
    {
        field(1; "Journal Template Name"; Code[10]) { TableRelation = "Gen. Journal Template"; }
        field(2; "Line No."; Integer) { }
        field(3; "Account Type"; Enum "Gen. Journal Account Type")
        {
            trigger OnValidate()
            begin
                if "Account Type" <> xRec."Account Type" then
                    Validate("Account No.", '');
            end;
        }
        field(4; "Account No."; Code[20])
        {
            TableRelation = if ("Account Type" = const("G/L Account")) "G/L Account"
                    where("Account Type" = const(Posting), Blocked = const(false))
                else if ("Account Type" = const(Customer)) Customer
                else if ("Account Type" = const(Vendor)) Vendor
                else if ("Account Type" = const("Bank Account")) "Bank Account";

            trigger OnValidate()
            begin
                ForgetParty(xRec."Account Type", xRec."Account No.");
                CopyPostingGroups('');
                if "Account No." <> '' then
                    Description := CopyFromAccount("Account Type", "Account No.");
                if "Account Type" = "Account Type"::"G/L Account" then
                    CopyPostingGroups("Account No.");
                AccountChanged();
            end;
        }
        field(5; "Posting Date"; Date)
        {
            ClosingDates = true;

            trigger OnValidate()
            begin
                TestField("Posting Date");
                Validate("Document Date", "Posting Date");
                Validate("Currency Code");
            end;
        }
        field(6; "Document Type"; Enum "Gen. Journal Document Type")
        {
            trigger OnValidate()
            begin
                CheckAccount("Account Type", "Account No.");
                CheckAccount("Bal. Account Type", "Bal. Account No.");
                Validate("Payment Terms Code");
            end;
        }
        field(7; "Document No."; Code[20]) { }
        field(8; Description; Text[100]) { }
        field(10; "VAT %"; Decimal)
        {
            DecimalPlaces = 0 : 5;
            MinValue = 0;
            MaxValue = 100;
            Editable = false;

            trigger OnValidate()
            begin
                UpdateAmounts();
            end;
        }
        field(11; "Bal. Account No."; Code[20])
        {
            TableRelation = if ("Bal. Account Type" = const("G/L Account")) "G/L Account"
                    where("Account Type" = const(Posting), Blocked = const(false))
                else if ("Bal. Account Type" = const(Customer)) Customer
                else if ("Bal. Account Type" = const(Vendor)) Vendor
                else if ("Bal. Account Type" = const("Bank Account")) "Bank Account";

            trigger OnValidate()
            var
                AccountName: Text[100];
            begin
                ForgetParty(xRec."Bal. Account Type", xRec."Bal. Account No.");
                if "Bal. Account No." <> '' then
                    AccountName := CopyFromAccount("Bal. Account Type", "Bal. Account No.");
                if Description = '' then
                    Description := AccountName;
                AccountChanged();
            end;
        }
        field(12; "Currency Code"; Code[10])
        {
            TableRelation = Currency;

            trigger OnValidate()
            var
                ExchangeRate: Record "Currency Exchange Rate";
            begin
                "Currency Factor" := 0;
                if "Currency Code" <> '' then
                    "Currency Factor" := ExchangeRate.ExchangeRate("Posting Date", "Currency Code");
                Validate(Amount);
            end;
        }
        field(13; Amount; Decimal)
        {
            trigger OnValidate()
            begin
                Currency.Initialize("Currency Code");
                Amount := Round(Amount, Currency."Amount Rounding Precision");
                "Amount (LCY)" := LineAmounts.ToLCY(Amount, "Currency Code", "Currency Factor");
                UpdateAmounts();
            end;
        }
        field(14; "Debit Amount"; Decimal)
        {
            trigger OnValidate()
            begin
                Correction := "Debit Amount" < 0;
                if ("Debit Amount" <> 0) or ("Credit Amount" = 0) then
                    Validate(Amount, "Debit Amount");
            end;
        }
        field(15; "Credit Amount"; Decimal)
        {
            trigger OnValidate()
            begin
                Correction := "Credit Amount" < 0;
                if ("Credit Amount" <> 0) or ("Debit Amount" = 0) then
                    Validate(Amount, -"Credit Amount");
            end;
        }
        field(16; "Amount (LCY)"; Decimal)
        {
            trigger OnValidate()
            begin
                if "Currency Code" = '' then
                    Validate(Amount, "Amount (LCY)")
                else begin
                    TestField(Amount);
                    TestField("Amount (LCY)");
                    "Currency Factor" := Amount / "Amount (LCY)";
                    UpdateAmounts();
                end;
            end;
        }
        field(17; "Balance (LCY)"; Decimal) { Editable = false; }
        field(18; "Currency Factor"; Decimal)
        {
            DecimalPlaces = 0 : 15;
            MinValue = 0;
            Editable = false;

            trigger OnValidate()
            begin
                Validate(Amount);
            end;
        }
        field(22; "Bill-to/Pay-to No."; Code[20])
        {
            TableRelation = if ("Account Type" = const(Customer)) Customer
                else if ("Bal. Account Type" = const(Customer)) Customer
                else if ("Account Type" = const(Vendor)) Vendor
                else if ("Bal. Account Type" = const(Vendor)) Vendor;
            Editable = false;
        }
        field(23; "Posting Group"; Code[20])
        {
            TableRelation = if ("Account Type" = const(Customer)) "Customer Posting Group"
                else if ("Account Type" = const(Vendor)) "Vendor Posting Group";
        }
        field(24; "Shortcut Dimension 1 Code"; Code[20])
        {
            TableRelation = "Dimension Value".Code where("Global Dimension No." = const(1), Blocked = const(false));

            trigger OnValidate()
            begin
                ValidateShortcutDimCode(1, "Shortcut Dimension 1 Code");
            end;
        }
        field(25; "Shortcut Dimension 2 Code"; Code[20])
        {
            TableRelation = "Dimension Value".Code where("Global Dimension No." = const(2), Blocked = const(false));

            trigger OnValidate()
            begin
                ValidateShortcutDimCode(2, "Shortcut Dimension 2 Code");
            end;
        }
        field(26; "Salespers./Purch. Code"; Code[20])
        {
            TableRelation = "Salesperson/Purchaser" where(Blocked = const(false));
        }
        field(29; "Source Code"; Code[10])
        {
            TableRelation = "Source Code";
            Editable = false;
        }
        field(30; "System-Created Entry"; Boolean) { Editable = false; }
        field(34; "On Hold"; Code[3]) { }
        field(35; "Applies-to Doc. Type"; Enum "Gen. Journal Document Type") { }
        field(36; "Applies-to Doc. No."; Code[20]) { }
        field(38; "Due Date"; Date) { }
        field(43; Quantity; Decimal) { DecimalPlaces = 0 : 5; }
        field(44; "VAT Amount"; Decimal) { }
        field(47; "Payment Terms Code"; Code[10])
        {
            TableRelation = "Payment Terms";

            trigger OnValidate()
            var
                PaymentTerms: Record "Payment Terms";
            begin
                if "Bill-to/Pay-to No." = '' then
                    "Due Date" := 0D
                else
                    if "Document Type" = "Document Type"::Invoice then
                        "Due Date" := PaymentTerms.DueDate("Payment Terms Code", "Document Date")
                    else
                        "Due Date" := "Document Date";
            end;
        }
        field(48; "Applies-to ID"; Code[50]) { }
        field(51; "Journal Batch Name"; Code[10])
        {
            TableRelation = "Gen. Journal Batch".Name where("Journal Template Name" = field("Journal Template Name"));
        }
        field(52; "Reason Code"; Code[10]) { TableRelation = "Reason Code"; }
        field(57; "Gen. Posting Type"; Enum "General Posting Type")
        {
            trigger OnValidate()
            begin
                UpdateVATPercent();
                UpdateAmounts();
            end;
        }
        field(58; "Gen. Bus. Posting Group"; Code[20]) { TableRelation = "Gen. Business Posting Group"; }
        field(59; "Gen. Prod. Posting Group"; Code[20]) { TableRelation = "Gen. Product Posting Group"; }
        field(60; "VAT Calculation Type"; Enum "Tax Calculation Type") { Editable = false; }
        field(63; "Bal. Account Type"; Enum "Gen. Journal Account Type")
        {
            trigger OnValidate()
            begin
                if "Bal. Account Type" <> xRec."Bal. Account Type" then
                    Validate("Bal. Account No.", '');
            end;
        }
        field(71; "VAT Base Amount"; Decimal) { }
        field(73; Correction; Boolean)
        {
            trigger OnValidate()
            begin
                Validate(Amount);
            end;
        }
        field(76; "Document Date"; Date)
        {
            ClosingDates = true;

            trigger OnValidate()
            begin
                Validate("Payment Terms Code");
            end;
        }
        field(77; "External Document No."; Code[35]) { }
        field(90; "VAT Bus. Posting Group"; Code[20])
        {
            TableRelation = "VAT Business Posting Group";

            trigger OnValidate()
            begin
                UpdateVATPercent();
                UpdateAmounts();
            end;
        }
        field(91; "VAT Prod. Posting Group"; Code[20])
        {
            TableRelation = "VAT Product Posting Group";

            trigger OnValidate()
            begin
                UpdateVATPercent();
                UpdateAmounts();
            end;
        }
        field(172; "Payment Method Code"; Code[10]) { TableRelation = "Payment Method"; }
        field(289; "Message to Recipient"; Text[140]) { }
        field(480; "Dimension Set ID"; Integer)
        {
            TableRelation = "Dimension Set Entry";
            Editable = false;

            trigger OnValidate()
            begin
                DimMgt.UpdateGlobalDimFromDimSetID("Dimension Set ID", "Shortcut Dimension 1 Code", "Shortcut Dimension 2 Code");
            end;
        }
        field(5618; Comment; Text[250]) { }
    }

    keys
    {
        key(Key1; "Journal Template Name", "Journal Batch Name", "Line No.") { Clustered = true; }
    }

    trigger OnInsert()
    begin
        GetBatch();
        if "Source Code" = '' then
            "Source Code" := GenJournalTemplate."Source Code";
    end;

    var
        GenJournalTemplate: Record "Gen. Journal Template";
        GenJournalBatch: Record "Gen. Journal Batch";
        Currency: Record Currency;
        GLAccount: Record "G/L Account";
        Customer: Record Customer;
        Vendor: Record Vendor;
        BankAccount: Record "Bank Account";
        DimMgt: Codeunit DimensionManagement;
        LineAmounts: Codeunit "Line Amounts";

    /// Proposes the dates, number and balancing account of a new line. A balanced document is followed by the next number.
    procedure SetUpNewLine(LastLine: Record "Gen. Journal Line"; Balance: Decimal; BottomLine: Boolean)
    var
        NoSeries: Codeunit "No. Series";
    begin
        GetBatch();
        if LastLine."Document No." = '' then begin
            "Posting Date" := WorkDate();
            if GenJournalBatch."No. Series" <> '' then
                "Document No." := NoSeries.PeekNextNo(GenJournalBatch."No. Series");
        end else begin
            "Posting Date" := LastLine."Posting Date";
            "Document No." := LastLine."Document No.";
            if BottomLine and (Balance = LastLine."Balance (LCY)") and (LastLine.Amount <> 0) then
                "Document No." := IncStr("Document No.");
        end;
        "Document Date" := "Posting Date";
        "Account Type" := LastLine."Account Type";
        "Document Type" := LastLine."Document Type";
        "Source Code" := GenJournalTemplate."Source Code";
        "Reason Code" := GenJournalBatch."Reason Code";
        "Bal. Account Type" := GenJournalBatch."Bal. Account Type";
        Validate("Bal. Account No.", GenJournalBatch."Bal. Account No.");
        Description := '';
    end;

    procedure ValidateShortcutDimCode(FieldNumber: Integer; var ShortcutDimCode: Code[20])
    begin
        DimMgt.ValidateShortcutDimValues(FieldNumber, ShortcutDimCode, "Dimension Set ID");
        Validate("Dimension Set ID");
    end;

    local procedure GetBatch()
    begin
        GenJournalTemplate.Get("Journal Template Name");
        GenJournalBatch.Get("Journal Template Name", "Journal Batch Name");
    end;

    /// Reads the account into its variable, and refuses one that cannot be posted to.
    local procedure CheckAccount(AccountType: Enum "Gen. Journal Account Type"; AccountNo: Code[20])
    begin
        if AccountNo = '' then
            exit;
        case AccountType of
            AccountType::"G/L Account":
                begin
                    GLAccount.Get(AccountNo);
                    GLAccount.CheckGLAcc();
                    if not IsClosingEntry() then
                        GLAccount.TestField("Direct Posting", true);
                end;
            AccountType::Customer:
                begin
                    Customer.Get(AccountNo);
                    Customer.CheckBlockedCustOnJnls(Customer, "Document Type", false);
                end;
            AccountType::Vendor:
                begin
                    Vendor.Get(AccountNo);
                    Vendor.CheckBlockedVendOnJnls(Vendor, "Document Type", false);
                end;
            AccountType::"Bank Account":
                begin
                    BankAccount.Get(AccountNo);
                    BankAccount.TestField(Blocked, false);
                end;
            else
                Error('ToolBox has no accounts of the type %1.', AccountType);
        end;
    end;

    local procedure IsClosingEntry(): Boolean
    begin
        if "Posting Date" <> 0D then
            exit("Posting Date" = ClosingDate("Posting Date"));
    end;

    local procedure CopyFromAccount(AccountType: Enum "Gen. Journal Account Type"; AccountNo: Code[20]) AccountName: Text[100]
    begin
        CheckAccount(AccountType, AccountNo);
        case AccountType of
            AccountType::"G/L Account":
                exit(GLAccount.Name);
            AccountType::Customer:
                begin
                    "Bill-to/Pay-to No." := AccountNo;
                    "Posting Group" := Customer."Customer Posting Group";
                    "Salespers./Purch. Code" := Customer."Salesperson Code";
                    "Payment Terms Code" := Customer."Payment Terms Code";
                    "Payment Method Code" := Customer."Payment Method Code";
                    "Currency Code" := Customer."Currency Code";
                    exit(Customer.Name);
                end;
            AccountType::Vendor:
                begin
                    "Bill-to/Pay-to No." := AccountNo;
                    "Posting Group" := Vendor."Vendor Posting Group";
                    "Salespers./Purch. Code" := Vendor."Purchaser Code";
                    "Payment Terms Code" := Vendor."Payment Terms Code";
                    "Payment Method Code" := Vendor."Payment Method Code";
                    "Currency Code" := Vendor."Currency Code";
                    exit(Vendor.Name);
                end;
            AccountType::"Bank Account":
                begin
                    if BankAccount."Currency Code" <> '' then
                        "Currency Code" := BankAccount."Currency Code";
                    exit(BankAccount.Name);
                end;
        end;
    end;

    /// Clears what was copied from a customer or vendor that the line no longer names.
    local procedure ForgetParty(OldType: Enum "Gen. Journal Account Type"; OldNo: Code[20])
    begin
        if (OldNo = '') or not (OldType in [OldType::Customer, OldType::Vendor]) then
            exit;
        "Bill-to/Pay-to No." := '';
        "Posting Group" := '';
        "Salespers./Purch. Code" := '';
        "Payment Terms Code" := '';
        "Payment Method Code" := '';
        "Currency Code" := '';
    end;

    local procedure CopyPostingGroups(GLAccountNo: Code[20])
    var
        Source: Record "G/L Account";
    begin
        if Source.Get(GLAccountNo) then;
        "Gen. Posting Type" := Source."Gen. Posting Type";
        "Gen. Bus. Posting Group" := Source."Gen. Bus. Posting Group";
        "Gen. Prod. Posting Group" := Source."Gen. Prod. Posting Group";
        "VAT Bus. Posting Group" := Source."VAT Bus. Posting Group";
        "VAT Prod. Posting Group" := Source."VAT Prod. Posting Group";
        UpdateVATPercent();
    end;

    local procedure AccountChanged()
    begin
        Validate("Currency Code");
        Validate("Payment Terms Code");
        CreateDim();
    end;

    local procedure UpdateVATPercent()
    var
        VATPostingSetup: Record "VAT Posting Setup";
    begin
        if "Gen. Posting Type" in ["Gen. Posting Type"::Purchase, "Gen. Posting Type"::Sale] then
            VATPostingSetup.GetForGroups("VAT Bus. Posting Group", "VAT Prod. Posting Group");
        "VAT Calculation Type" := VATPostingSetup."VAT Calculation Type";
        "VAT %" := VATPostingSetup.ChargedVATPercent();
    end;

    /// A journal's amount includes its VAT.
    local procedure UpdateAmounts()
    begin
        Currency.Initialize("Currency Code");
        "VAT Amount" := Round(Amount * "VAT %" / (100 + "VAT %"), Currency."Amount Rounding Precision");
        "VAT Base Amount" := Amount - "VAT Amount";
        "Debit Amount" := 0;
        "Credit Amount" := 0;
        if (Amount > 0) xor Correction then
            "Debit Amount" := Amount
        else
            "Credit Amount" := -Amount;
        "Balance (LCY)" := 0;
        if "Account No." <> '' then
            "Balance (LCY)" += "Amount (LCY)";
        if "Bal. Account No." <> '' then
            "Balance (LCY)" -= "Amount (LCY)";
    end;

    local procedure CreateDim()
    var
        Sources: List of [Dictionary of [Integer, Code[20]]];
    begin
        DimMgt.AddDimSource(Sources, DimMgt.TypeToTableID1("Account Type".AsInteger()), "Account No.");
        DimMgt.AddDimSource(Sources, DimMgt.TypeToTableID1("Bal. Account Type".AsInteger()), "Bal. Account No.");
        DimMgt.AddDimSource(Sources, Database::"Salesperson/Purchaser", "Salespers./Purch. Code");
        "Dimension Set ID" := DimMgt.GetDefaultDimID(Sources, '', "Shortcut Dimension 1 Code", "Shortcut Dimension 2 Code", 0, 0);
    end;
}
