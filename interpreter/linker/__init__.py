"""Joins compiled routines to a session: instances, calls, interfaces and events."""
