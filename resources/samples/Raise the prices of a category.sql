-- Raises the price of all tools by 3%, to the cent.
-- The item's trigger works out the new Profit %.
UPDATE Item
SET "Unit Price" = ROUND("Unit Price" * 1.03, 2)
WHERE "Item Category Code" = 'TOOLS';

SELECT "No.", Description, "Unit Cost", "Unit Price", "Profit %"
FROM Item
WHERE "Item Category Code" = 'TOOLS';
