-- Welcome! Run this to see the ten best customers, then make it your own.
SELECT TOP 10
    Name,
    "Sales (LCY)",
    "Profit (LCY)",
    "Balance (LCY)",
    City,
    "No."
FROM Customer
ORDER BY "Sales (LCY)" DESC;
