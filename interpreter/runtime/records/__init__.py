"""Records and what is built on them: references, virtual tables, queries, reports and the write path."""
