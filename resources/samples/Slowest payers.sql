-- The ten customers who pay their invoices longest after the due date, on average.
SELECT TOP 10
    Customer.Name,
    ROUND(AVG(DATEDIFF(day, e."Due Date", e."Closed at Date")), 1) AS "Days Late",
    MAX(DATEDIFF(day, e."Due Date", e."Closed at Date")) AS Worst,
    COUNT(*) AS "Paid Invoices",
    e."Customer No."
FROM "Cust. Ledger Entry" e
LOOKUP JOIN Customer ON Customer."No." = e."Customer No."
WHERE e."Document Type" = 'Invoice' AND NOT e.Open
GROUP BY e."Customer No.", Customer.Name
ORDER BY "Days Late" DESC;
