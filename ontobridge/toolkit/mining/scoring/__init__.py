"""From counts to measures, p-values and pruning verdicts."""
