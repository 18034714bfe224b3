"""The test cases in the appendices of Dellschaft's thesis, read from the reference data."""

import re


def cases(shared, prefix):
    """Name -> (input line, result lines) of the cases whose names start with the prefix."""
    text = (shared / "papers/dellschaft-similarity-of-concept-hierarchies.txt").read_text("utf-8")
    found = re.findall(rf"^Name\t({prefix}\w*)\nInput\t(.*)\n((?:Result.*\n)+)", text, re.MULTILINE)
    return {name: (given, results.splitlines()) for name, given, results in found}


def field(line, name):
    """The quoted value after `name:`, up to the next field."""
    return re.search(rf'{name}: "(.*?)"(?= \w[\w ]*: |$)', line)[1].replace("\\n", "\n")
