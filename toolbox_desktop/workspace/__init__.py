"""The home folder, saved work and the worker process."""
