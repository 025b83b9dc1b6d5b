"""The thirteen provider rows: presets, endpoints and keys."""
