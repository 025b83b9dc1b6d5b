-- Items that open orders will leave below their reorder point.
WITH Stock AS (
    SELECT "No.", Description, "Vendor No.", Inventory,
        "Reorder Point", "Maximum Inventory",
        Inventory + "Qty. on Purch. Order" - "Qty. on Sales Order"
            AS Available
    FROM Item
    WHERE Type = 'Inventory' AND NOT Blocked
)
SELECT s."No.", Description, Inventory, Available, "Reorder Point",
    "Maximum Inventory" - Available AS "To Order",
    v.Name AS Vendor
FROM Stock s
LOOKUP JOIN Vendor v ON v."No." = s."Vendor No."
WHERE Available < "Reorder Point"
ORDER BY v.Name, s."No.";
