"""Sentence embeddings: finding a model, running it, and keeping its vectors."""
