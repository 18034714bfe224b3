"""Documents and their sentences."""

import re
from collections.abc import Iterator
from typing import NamedTuple


class Link(NamedTuple):
    target: str  # the id, title or synonym of another document
    name: str  # what the reader sees


class Document(NamedTuple):
    """Plain text, with an empty line between paragraphs."""

    id: str
    text: str
    title: str = ""
    synonyms: tuple[str, ...] = ()
    links: tuple[Link, ...] = ()
    is_gloss: bool = False  # the text defines the title, as in a dictionary


# News wires mark a paragraph by indenting the line after a full stop.
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n|(?<=[.!?\"])\r?\n(?= {2}|\t)")
_SENTENCE_END = re.compile(r"[.!?][\"'”’)\]]* (?=[\"'“‘(\[]?(\w+))")
_ABBREVIATION = re.compile(
    r"(?:\b[A-Z]|\b[A-Za-z]\.[A-Za-z]|\b(?:Mrs?|Ms|Dr|Prof|St|Mt|Jr|Sr|Gen|Sen|Rep|Gov|Rev|Inc|Co"
    r"|Corp|Ltd|Bros|[Nn]os?|[Ff]igs?|[Ee]qs?|[Rr]efs?|[Vv]ol|al|vs?|cf|ca?|esp|approx|viz|spp?"
    r"|Ph\.D))\.$"
)
_LONGEST_ABBREVIATION = 8
_LONGEST_QUOTATION = 1000


def sentences(text: str) -> Iterator[str]:
    """Split at paragraphs, and at a stop before a capital. White space becomes single spaces."""
    for block in _PARAGRAPH_BREAK.split(text):
        paragraph, start = " ".join(block.split()), 0
        for end in _SENTENCE_END.finditer(paragraph):
            stop = end.start() + 1
            if end[1][0].isupper() and not _ABBREVIATION.search(
                paragraph, max(0, stop - _LONGEST_ABBREVIATION), stop
            ):
                yield paragraph[start : end.end() - 1]
                start = end.end()
        if paragraph:
            yield paragraph[start:]


def quotation(text: str) -> str:
    """A text, or its first words. A list of n names is quoted in n rows, so its size is bounded."""
    if len(text) <= _LONGEST_QUOTATION:
        return text
    return text[:_LONGEST_QUOTATION].rsplit(" ", 1)[0] + " [...]"
