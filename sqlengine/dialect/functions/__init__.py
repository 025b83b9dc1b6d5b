"""The functions of ToolBox SQL, each declared once for the binder, completion and hover."""
