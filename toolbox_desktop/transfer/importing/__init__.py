"""Importing: files become batches of typed rows, and `loading` commits batches from any source."""
