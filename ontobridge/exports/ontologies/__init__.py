"""The formats that hold a taxonomy with its synonyms and definitions."""
