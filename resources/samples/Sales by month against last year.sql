-- Each month's sales beside those of a year earlier, with the total for the year so far.
WITH Monthly AS (
    SELECT YEAR("Posting Date") AS "Year", MONTH("Posting Date") AS "Month", SUM("Sales (LCY)") AS Sales
    FROM "Cust. Ledger Entry"
    GROUP BY YEAR("Posting Date"), MONTH("Posting Date")
)
SELECT
    m."Month",
    m.Sales,
    earlier.Sales AS "Last Year",
    ROUND(100 * (m.Sales - earlier.Sales) / NULLIF(earlier.Sales, 0), 1) AS "Change %",
    SUM(m.Sales) OVER (ORDER BY m."Month") AS "Year to Date"
FROM Monthly m
LEFT JOIN Monthly earlier ON earlier."Year" = m."Year" - 1 AND earlier."Month" = m."Month"
WHERE m."Year" = YEAR(WORKDATE())
ORDER BY m."Month";
