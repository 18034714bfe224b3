"""From two annotated taxonomies to ranked rules."""
