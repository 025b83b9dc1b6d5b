"""The built-in functions and methods, each declared once."""
