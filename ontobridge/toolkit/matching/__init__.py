"""A mapping between two taxonomies, from their objects, names and structure together."""
