"""What a command shows to a person."""

import io
from contextlib import redirect_stdout

import click

from ontobridge.cli import main


class Screen(io.StringIO):
    def isatty(self):
        return True


def on_terminal(*arguments):
    """The screen's text, without styles and with single spaces."""
    with redirect_stdout(Screen()) as screen:
        main.main(["-q", *map(str, arguments)], standalone_mode=False)
    lines = click.unstyle(screen.getvalue()).splitlines()
    return "\n".join(" ".join(line.split()) for line in lines)
