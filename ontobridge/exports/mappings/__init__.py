"""The formats that other tools exchange mappings in."""
