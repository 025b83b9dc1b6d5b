"""The system codeunits that scratch code leans on. Their numbers and tables are in the standard app."""
