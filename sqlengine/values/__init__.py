"""Field types and their values, to and from text."""
