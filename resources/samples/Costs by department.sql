-- This year's operating expenses, with a column for each department.
WITH Cost AS (
    SELECT "G/L Account No." AS "No.", Amount,
        "Global Dimension 1 Code" AS Department
    FROM "G/L Entry"
    WHERE MATCHES("G/L Account No.", '6000..6999')
        AND "Posting Date" >= DATEFROMPARTS(YEAR(WORKDATE()), 1, 1)
        AND "Posting Date" <= WORKDATE()
)
SELECT
    a."No.",
    a.Name,
    SUM(IIF(Department = 'ADM', Amount, 0)) AS Administration,
    SUM(IIF(Department = 'SALES', Amount, 0)) AS Sales,
    SUM(IIF(Department = 'WAREHOUSE', Amount, 0)) AS Warehouse,
    SUM(IIF(Department = '', Amount, 0)) AS "No Department",
    SUM(Amount) AS Total
FROM Cost
JOIN "G/L Account" a ON a."No." = Cost."No."
GROUP BY a."No.", a.Name
ORDER BY a."No.";
