"""What every agent works with (consent, review, discovery), and the ToolBox Agent and the SQL Agent."""
