"""The built-ins of records, references, queries and reports."""
