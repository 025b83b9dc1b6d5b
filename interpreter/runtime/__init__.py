"""What compiled AL runs on: records, triggers, events and errors."""
