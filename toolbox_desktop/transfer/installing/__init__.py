"""Installing apps: `.app` packages, folders of them, and folders of source."""
