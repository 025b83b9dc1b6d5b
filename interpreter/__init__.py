"""The AL compiler and runtime."""
