"""Reports: one HTML file that works offline, for rules, a benchmark or a comparison."""
