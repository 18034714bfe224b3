"""Abbreviations that a corpus defines itself, found by Schwartz and Hearst's method."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from ontobridge.toolkit.learning.documents import Document
from ontobridge.toolkit.learning.names import Name, NameIndex
from ontobridge.toolkit.learning.words import singular, tokens

USUAL_SHARE = 2 / 3  # of an abbreviation's definitions, for one of them to be its meaning

Definitions = Counter[tuple[str, str]]  # (abbreviation, long form) -> times defined

_IN_BRACKETS = re.compile(r"\(([a-z]?[A-Z][A-Za-z]{0,4}[A-Z])s?\)")
_PHRASE_BREAK = re.compile(r"[^\w\s-]")
_LONGEST_FORM = 120


def count_definitions(_: object, documents: list[Document]) -> Definitions:
    """Count phrases such as "natural killer (NK)". The first argument is for `map_shards`."""
    found: Definitions = Counter()
    for text in (document.text for document in documents):
        for match in _IN_BRACKETS.finditer(text):
            before = text[max(0, match.start() - _LONGEST_FORM) : match.start()]
            words = _PHRASE_BREAK.split(before)[-1].lower().replace("-", " ").split()
            if form := _long_form(match[1].lower(), words[-2 * len(match[1]) :]):
                found[match[1], form] += 1
    return found


def _long_form(short: str, words: list[str]) -> str:
    """The fewest last words that start with the first letter and hold the others in order."""
    for start in reversed(range(len(words))):
        letters = iter("".join(words[start:]))
        if next(letters) == short[0] and all(letter in letters for letter in short[1:]):
            return " ".join([*words[start:-1], singular(words[-1])])
    return ""


def abbreviated(names: Iterable[Name], definitions: Definitions) -> Iterator[Name]:
    """The names with an abbreviation in the place of its long form: "NK cell"."""
    totals: Counter[str] = Counter()
    for (short, _), count in definitions.items():
        totals[short] += count
    long_forms = NameIndex(
        Name(form, short)
        for (short, form), count in definitions.items()
        if count >= USUAL_SHARE * totals[short] and form != short.lower()
    )
    for name in names if len(long_forms) else ():
        words = tokens(name.text.replace("-", " "))
        for start, end, shorts in long_forms.mentions(words):
            for short in shorts:
                yield Name(" ".join([*words[:start], short, *words[end:]]), name.concept, True)
