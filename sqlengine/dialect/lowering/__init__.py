"""Syntax trees to typed queries: names, joins, groups and writes."""
