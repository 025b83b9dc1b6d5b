-- Welcome! Run this to see the ten best customers. Then change it, or ask the agent to.
SELECT TOP 10
    Name,
    "Sales (LCY)",
    "Profit (LCY)",
    "Balance (LCY)",
    City,
    "No."
FROM Customer
ORDER BY "Sales (LCY)" DESC;
