"""Neo4j: the queries, and the store that runs them."""
