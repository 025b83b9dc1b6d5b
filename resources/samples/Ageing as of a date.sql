-- What each customer owed on a date, by days overdue.
-- Payments made after that date do not count.
WITH Cutoff AS (SELECT DATE '2026-09-30' AS "Date"),
Owed AS (
    SELECT
        d."Customer No.",
        d."Amount (LCY)" AS Owing,
        DATEDIFF(day, d."Initial Entry Due Date", Cutoff."Date") AS Days
    FROM "Detailed Cust. Ledg. Entry" d
    JOIN Cutoff ON d."Posting Date" <= Cutoff."Date"
)
SELECT
    c."No.",
    c.Name,
    SUM(Owing) AS Balance,
    SUM(IIF(Days <= 0, Owing, 0)) AS "Not Due",
    SUM(IIF(Days BETWEEN 1 AND 30, Owing, 0)) AS "1-30",
    SUM(IIF(Days BETWEEN 31 AND 60, Owing, 0)) AS "31-60",
    SUM(IIF(Days BETWEEN 61 AND 90, Owing, 0)) AS "61-90",
    SUM(IIF(Days > 90, Owing, 0)) AS "Over 90"
FROM Owed
JOIN Customer c ON c."No." = Owed."Customer No."
GROUP BY c."No.", c.Name
HAVING SUM(Owing) <> 0
ORDER BY SUM(Owing) DESC;
