"""The formats that hold any table."""
