"""Business Central filter expressions as predicates."""
