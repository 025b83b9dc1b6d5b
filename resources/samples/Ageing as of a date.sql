-- What each customer owed on a date, by days overdue. Payments made after that date do not count.
WITH AsOf AS (SELECT DATE '2026-09-30' AS "Date"),
Owed AS (
    SELECT d."Customer No.", d."Amount (LCY)" AS Amount, DATEDIFF(day, d."Initial Entry Due Date", AsOf."Date") AS Days
    FROM "Detailed Cust. Ledg. Entry" d
    JOIN AsOf ON d."Posting Date" <= AsOf."Date"
)
SELECT
    c."No.",
    c.Name,
    SUM(Amount) AS Balance,
    SUM(CASE WHEN Days <= 0 THEN Amount ELSE 0 END) AS "Not Due",
    SUM(CASE WHEN Days BETWEEN 1 AND 30 THEN Amount ELSE 0 END) AS "1-30",
    SUM(CASE WHEN Days BETWEEN 31 AND 60 THEN Amount ELSE 0 END) AS "31-60",
    SUM(CASE WHEN Days BETWEEN 61 AND 90 THEN Amount ELSE 0 END) AS "61-90",
    SUM(CASE WHEN Days > 90 THEN Amount ELSE 0 END) AS "Over 90"
FROM Owed
JOIN Customer c ON c."No." = Owed."Customer No."
GROUP BY c."No.", c.Name
HAVING SUM(Amount) <> 0
ORDER BY SUM(Amount) DESC;
