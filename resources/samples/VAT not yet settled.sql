-- The base and VAT of the next VAT return, by type and posting groups. Sales are negative, as in the ledger.
SELECT Type, "VAT Bus. Posting Group", "VAT Prod. Posting Group", "VAT Calculation Type",
    COUNT(*) AS Entries, SUM(Base) AS Base, SUM(Amount) AS VAT
FROM "VAT Entry"
WHERE NOT Closed AND Type IN ('Sale', 'Purchase')
GROUP BY Type, "VAT Bus. Posting Group", "VAT Prod. Posting Group", "VAT Calculation Type"
ORDER BY Type, "VAT Bus. Posting Group", "VAT Prod. Posting Group";
