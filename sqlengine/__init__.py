"""The company database."""
