"""What helps a person to judge rules: their objects, their near copies, and held-out counts."""
