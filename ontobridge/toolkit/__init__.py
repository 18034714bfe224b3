"""The mathematics, on arrays: no files, no database, no printing."""
