-- This year's operating expenses, with a column for each department and one for entries that have none.
SELECT
    a."No.",
    a.Name,
    SUM(CASE WHEN e."Global Dimension 1 Code" = 'ADM' THEN e.Amount ELSE 0 END) AS Administration,
    SUM(CASE WHEN e."Global Dimension 1 Code" = 'SALES' THEN e.Amount ELSE 0 END) AS Sales,
    SUM(CASE WHEN e."Global Dimension 1 Code" = 'WAREHOUSE' THEN e.Amount ELSE 0 END) AS Warehouse,
    SUM(CASE WHEN e."Global Dimension 1 Code" = '' THEN e.Amount ELSE 0 END) AS "No Department",
    SUM(e.Amount) AS Total
FROM "G/L Entry" e
LOOKUP JOIN "G/L Account" a ON a."No." = e."G/L Account No."
WHERE MATCHES(e."G/L Account No.", '6000..6999')
    AND e."Posting Date" BETWEEN DATEFROMPARTS(YEAR(WORKDATE()), 1, 1) AND WORKDATE()
GROUP BY a."No.", a.Name
ORDER BY a."No.";
