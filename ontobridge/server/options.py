"""The defaults of the private server that `--help` shows."""

DEFAULT_HEAP = "2g"
