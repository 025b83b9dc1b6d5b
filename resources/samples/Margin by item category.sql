-- This year's sales, cost and margin for each item category.
WITH Sold AS (
    SELECT
        Item."Item Category Code" AS Category,
        SUM(v."Sales Amount (Actual)") AS Sales,
        -SUM(v."Cost Amount (Actual)") AS Cost
    FROM "Value Entry" v
    LOOKUP JOIN Item ON Item."No." = v."Item No."
    WHERE v."Item Ledger Entry Type" = 'Sale'
        AND YEAR(v."Posting Date") = YEAR(WORKDATE())
    GROUP BY Item."Item Category Code"
)
SELECT Category, Sales, Cost, Sales - Cost AS Margin,
    ROUND(100 * (Sales - Cost) / NULLIF(Sales, 0), 1) AS "Margin %"
FROM Sold
ORDER BY Margin DESC;
