"""Files out: tables, mapping formats and reports."""
