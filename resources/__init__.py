"""Data files, installed as the package toolbox_resources."""
