"""The chat panel, and the window that lists conversations."""
