"""HttpClient and its types."""
