-- Pairs of customers that may be one, and what they have in common.
WITH Clue AS (
    SELECT "No.", 'VAT number' AS Kind,
        REPLACE(UPPER("VAT Registration No."), ' ', '') AS Content
    FROM Customer
    UNION ALL
    SELECT "No.", 'phone', REPLACE("Phone No.", ' ', '')
    FROM Customer
    UNION ALL
    SELECT "No.", 'name and post code',
        CONCAT("Post Code", ' ', UPPER(LEFT(Name, 8)))
    FROM Customer
    WHERE "Post Code" <> ''
),
Pair AS (
    SELECT a."No." AS Original, b."No." AS Duplicate,
        STRING_AGG(a.Kind, ', ' ORDER BY a.Kind) AS Same
    FROM Clue a
    JOIN Clue b ON b.Kind = a.Kind AND b.Content = a.Content
    WHERE a.Content <> '' AND b."No." > a."No."
    GROUP BY a."No.", b."No."
)
SELECT Original, o.Name, Duplicate, d.Name AS "Duplicate Name", Same,
    d."Sales (LCY)" AS "Sales to Duplicate"
FROM Pair
JOIN Customer o ON o."No." = Original
JOIN Customer d ON d."No." = Duplicate
ORDER BY Original;
