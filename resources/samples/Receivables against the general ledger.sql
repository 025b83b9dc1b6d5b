-- Compares each receivables account with its customers' balances.
WITH Subledger AS (
    SELECT
        g."Receivables Account",
        COALESCE(SUM(c."Balance (LCY)"), 0) AS Balance
    FROM "Customer Posting Group" g
    LEFT JOIN Customer c ON c."Customer Posting Group" = g.Code
    GROUP BY g."Receivables Account"
)
SELECT
    a."No.",
    a.Name,
    a.Balance AS "G/L",
    s.Balance AS Customers,
    a.Balance - s.Balance AS Difference
FROM Subledger s
JOIN "G/L Account" a ON a."No." = s."Receivables Account"
ORDER BY a."No.";
