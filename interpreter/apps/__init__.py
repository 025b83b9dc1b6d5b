"""Installing AL apps into a company."""
