"""`python -m ontobridge`."""

from ontobridge.cli import main

main()
