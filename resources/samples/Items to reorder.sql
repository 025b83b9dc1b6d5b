-- Items that will be below their reorder point once open orders are delivered, and how many to buy.
WITH Stock AS (
    SELECT
        "No.", Description, "Vendor No.", Inventory, "Reorder Point", "Maximum Inventory",
        Inventory + "Qty. on Purch. Order" - "Qty. on Sales Order" AS Available
    FROM Item
    WHERE Type = 'Inventory' AND NOT Blocked
)
SELECT s."No.", s.Description, s.Inventory, s.Available, s."Reorder Point",
    s."Maximum Inventory" - s.Available AS "To Order", v.Name AS Vendor
FROM Stock s
LOOKUP JOIN Vendor v ON v."No." = s."Vendor No."
WHERE s.Available < s."Reorder Point"
ORDER BY v.Name, s."No.";
