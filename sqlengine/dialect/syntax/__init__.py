"""Statements as syntax trees, by way of sqlglot."""
