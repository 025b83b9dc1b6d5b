"""Tables, fields, keys, enums and relations as plain data."""
