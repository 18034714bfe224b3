"""Where a command's data comes from: files, or Neo4j."""
