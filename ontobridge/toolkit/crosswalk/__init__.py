"""Weights from left codes to right codes, and tables of amounts carried over by them."""
