"""The ToolBox Agent and the SQL Agent."""
