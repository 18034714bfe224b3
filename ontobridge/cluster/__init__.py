"""Runs the toolkit on a Dask cluster."""
