"""The thirteen provider rows: presets, settings and keys."""
