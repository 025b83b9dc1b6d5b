"""A checked tree to Python code objects."""
