"""Right concepts from left ones: predictions and audits."""
