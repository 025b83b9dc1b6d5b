-- This year's sales, cost and margin for each item category.
SELECT
    i."Item Category Code" AS Category,
    SUM(v."Sales Amount (Actual)") AS Sales,
    -SUM(v."Cost Amount (Actual)") AS Cost,
    SUM(v."Sales Amount (Actual)" + v."Cost Amount (Actual)") AS Margin,
    ROUND(100 * SUM(v."Sales Amount (Actual)" + v."Cost Amount (Actual)") / NULLIF(SUM(v."Sales Amount (Actual)"), 0), 1) AS "Margin %"
FROM "Value Entry" v
LOOKUP JOIN Item i ON i."No." = v."Item No."
WHERE v."Item Ledger Entry Type" = 'Sale' AND YEAR(v."Posting Date") = YEAR(WORKDATE())
GROUP BY i."Item Category Code"
ORDER BY Margin DESC;
