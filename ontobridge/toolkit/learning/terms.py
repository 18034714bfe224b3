"""A plain list of terms, as a dictionary that has no definitions."""

import re
from collections.abc import Iterable, Iterator

from ontobridge.toolkit.learning.documents import Document

MOST_WORDS = 12
TERM_SHARE = 0.9  # of the lines
USUAL_WORDS = 5  # Prose that is wrapped into short lines has more than this on average.

_BULLET = re.compile(r"^(?:\d+\t|\d+[.)] |[-*•] )\s*")
_SENTENCE = re.compile(r"[a-z]{4}[.!?][\"'”]?(?:$| [A-Z])")
_HEADERS = frozenset({"term", "terms"})


def _lines(document: Document) -> list[str]:
    lines = (_BULLET.sub("", line.strip()) for line in document.text.splitlines())
    return [" ".join(line.split()) for line in lines if line and not line.startswith("# ")]


def are_term_lists(documents: list[Document]) -> bool:
    """Whether nearly every line is a few words and no sentence."""
    if any(document.title for document in documents):
        return False
    lines = [line for document in documents for line in _lines(document)]
    lengths = [line.count(" ") + 1 for line in lines]
    terms = sum(
        n <= MOST_WORDS and not _SENTENCE.search(x) for x, n in zip(lines, lengths, strict=True)
    )
    is_short = sum(lengths) <= USUAL_WORDS * len(lines)
    return len(lines) > 1 and is_short and terms >= TERM_SHARE * len(lines)


def as_entries(documents: Iterable[Document]) -> Iterator[Document]:
    for document in documents:
        lines = _lines(document)
        has_header = len(lines) > 1 and lines[0].lower() in _HEADERS
        for term in dict.fromkeys(lines[has_header:]):
            yield Document(term, "", term, is_gloss=True)
