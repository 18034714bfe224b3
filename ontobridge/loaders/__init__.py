"""Files in: one module a format, each giving toolkit objects with a load report."""
