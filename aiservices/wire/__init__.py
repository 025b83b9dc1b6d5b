"""Talking to providers: HTTP, event streams, failures and one adapter for each wire format."""
