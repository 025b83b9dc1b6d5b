-- The ten customers who on average pay longest after the due date.
WITH Paid AS (
    SELECT "Customer No.",
        DATEDIFF(day, "Due Date", "Closed at Date") AS Days
    FROM "Cust. Ledger Entry"
    WHERE "Document Type" = 'Invoice' AND NOT Open
)
SELECT TOP 10
    Name,
    ROUND(AVG(Days), 1) AS "Days Late",
    MAX(Days) AS Worst,
    COUNT(*) AS "Paid Invoices",
    "Customer No."
FROM Paid
LOOKUP JOIN Customer ON Customer."No." = "Customer No."
GROUP BY "Customer No.", Name
ORDER BY "Days Late" DESC;
