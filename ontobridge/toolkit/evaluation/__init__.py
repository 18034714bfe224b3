"""Scores for rule sets and for whole hierarchies, against a gold standard."""
