"""Names, types, diagnostics and completion."""
