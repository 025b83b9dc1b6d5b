"""Typed pieces of SQLite's SQL, and the exact operations on them. Nothing here knows the syntax tree."""
