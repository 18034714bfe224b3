"""`python -m ontobridge`."""

from ontobridge.cli import run

run()
