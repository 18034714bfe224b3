"""How many objects each concept has, and each pair of concepts."""
