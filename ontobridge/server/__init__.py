"""Starts and stops a private Neo4j."""
