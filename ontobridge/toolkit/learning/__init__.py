"""From text to annotations and to hierarchies."""
