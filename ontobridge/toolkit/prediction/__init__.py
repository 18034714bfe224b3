"""Right concepts from left ones: predictions, audits and crosswalks."""
