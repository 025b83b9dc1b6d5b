-- The base and VAT of the next VAT return. Sales are negative.
SELECT Type, "VAT Bus. Posting Group", "VAT Prod. Posting Group",
    COUNT(*) AS Entries, SUM(Base) AS Base, SUM(Amount) AS VAT
FROM "VAT Entry"
WHERE NOT Closed AND Type IN ('Sale', 'Purchase')
GROUP BY Type, "VAT Bus. Posting Group", "VAT Prod. Posting Group"
ORDER BY Type, "VAT Bus. Posting Group", "VAT Prod. Posting Group";
