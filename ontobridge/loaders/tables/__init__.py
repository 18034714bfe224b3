"""Rows and columns, from delimited text, spreadsheets, Parquet, JSON or a DataFrame."""
