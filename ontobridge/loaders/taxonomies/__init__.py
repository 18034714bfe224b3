"""One module for each format of taxonomy."""
