"""Data and schema into a company, and fixes out of it."""
