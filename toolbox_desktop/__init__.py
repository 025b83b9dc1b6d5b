"""The application: its window, command line and agents."""
