"""One module for each format of rules, mappings and lexicons."""
