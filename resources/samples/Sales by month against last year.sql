-- This year's sales by month, beside those of a year earlier.
WITH Monthly AS (
    SELECT
        YEAR("Posting Date") AS "Year",
        MONTH("Posting Date") AS "Month",
        SUM("Sales (LCY)") AS Sales
    FROM "Cust. Ledger Entry"
    GROUP BY YEAR("Posting Date"), MONTH("Posting Date")
)
SELECT
    m."Month",
    m.Sales,
    old.Sales AS "Last Year",
    ROUND(100 * m.Sales / NULLIF(old.Sales, 0) - 100, 1) AS "Change %",
    SUM(m.Sales) OVER (ORDER BY m."Month") AS "Year to Date"
FROM Monthly m
LEFT JOIN Monthly old
    ON old."Year" = m."Year" - 1 AND old."Month" = m."Month"
WHERE m."Year" = YEAR(WORKDATE())
ORDER BY m."Month";
