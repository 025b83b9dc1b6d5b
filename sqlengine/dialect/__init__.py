"""ToolBox SQL, lowered to SQLite."""
