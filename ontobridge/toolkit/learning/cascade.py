"""One parent for each meaning of a headword: the first that a cascade of rules proposes."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from ontobridge.toolkit.learning.documents import Document
from ontobridge.toolkit.learning.edges import Edge, Learned
from ontobridge.toolkit.learning.forest import Forest
from ontobridge.toolkit.learning.genus import Definition, without_asides
from ontobridge.toolkit.learning.heads import Statement, genus_headwords, statements
from ontobridge.toolkit.learning.headwords import Headwords, concept_of
from ontobridge.toolkit.learning.names import Mention, head_place
from ontobridge.toolkit.learning.tagging import NOUNS
from ontobridge.toolkit.learning.words import tokens

CONFIDENCES = {"head": 0.9, "name": 0.7, "ending": 0.5, "mention": 0.3, "domain": 0.1}
DEFINING_SHARE = 0.25  # An encyclopedia also has lists and other pages that define nothing.
SHORTEST_ENDING = 4  # letters; shorter words end longer ones by chance, as "tea" does "protea"
SHORTEST_START = 3
STRAY_SHARE = 0.25  # A tree of this share of the largest one is a domain of its own.


class _Entry(NamedTuple):
    statement: Statement
    mentions: list[Mention]  # of headwords in the definition

    @property
    def concept(self) -> str:
        return self.statement.subject


def defines_titles(documents: list[Document]) -> bool:
    """Whether these are entries of a work of reference, rather than news or other running text."""
    defining = sum(
        bool(document.title and _statement(document).sentence) or document.is_gloss
        for document in documents
    )
    return defining >= DEFINING_SHARE * len(documents)


def learn_by_cascade(documents: Iterable[Document]) -> Learned:
    headwords = Headwords()
    found = [_statement(document) for document in headwords.collect(documents) if document.title]
    return Learned(_Cascade(headwords, found).edges(), headwords.labels, headwords.labels)


def _statement(document: Document) -> Statement:
    silent = Statement(concept_of(document), Definition([], []), document.id, "")
    return next(statements(document, "first-sentence"), silent)


class _Cascade:
    def __init__(self, headwords: Headwords, found: list[Statement]) -> None:
        self.labels, self.index = headwords.labels, headwords.index
        self.entries = [_Entry(each, headwords.mentions(each.definition.words)) for each in found]
        self.forest = Forest()
        self.chosen: dict[int, Edge] = {}

    def edges(self) -> list[Edge]:
        self._place("head", self._genus)
        self._place("name", self._name_heads)
        self._narrow("head", self._gapped_genus)
        self._narrow("name", self._literal_name_heads)
        if not any(entry.statement.sentence for entry in self.entries):  # There are only terms.
            self._place("ending", self._endings)
        self._place("mention", self._mentioned)
        self._join_strays()
        surest_last = sorted(self.chosen.values(), key=lambda edge: edge.confidence)
        return list({edge[:2]: edge for edge in surest_last}.values())

    def _place(self, rule: str, propose: Callable[[_Entry], Iterable[str]]) -> None:
        """Give each entry without a parent the first proposal that closes no cycle."""
        for number, entry in enumerate(self.entries):
            if number not in self.chosen:
                fitting = (p for p in propose(entry) if self.forest.allows(entry.concept, p))
                self._choose(number, next(fitting, None), rule)

    def _narrow(self, rule: str, propose: Callable[[_Entry], Iterable[str]]) -> None:
        """Move each entry down to a proposal that lies below its parent."""
        for number, edge in self.chosen.items():
            for parent in propose(self.entries[number]):
                below = edge.parent in self.forest.lineage(parent) - {parent}
                if below and self.forest.allows(edge.id, parent):
                    self.forest.remove(edge.id, edge.parent)
                    self._choose(number, parent, rule)
                    break

    def _choose(self, number: int, parent: str | None, rule: str) -> None:
        if parent is not None:
            entry = self.entries[number]
            self.forest.add(entry.concept, parent)
            self.chosen[number] = entry.statement.edge(parent, rule, CONFIDENCES[rule])

    def _genus(self, entry: _Entry) -> Iterator[str]:
        for phrase in entry.statement.definition.phrases:
            yield from genus_headwords(entry.concept, phrase, entry.mentions)

    def _gapped_genus(self, entry: _Entry) -> Iterator[str]:
        """A "steam freight locomotive" is a steam locomotive."""
        words, phrases = entry.statement.definition
        for phrase in phrases:
            head, *modifiers = (word.text for word in reversed(words[phrase]))
            for modifier in modifiers:
                yield from self.index.named(f"{modifier} {head}")

    def _name_heads(self, entry: _Entry) -> Iterator[str]:
        """A steam locomotive is a locomotive, and a coat of mail is a coat."""
        words = tokens(without_asides(self.labels[entry.concept]))
        phrase = slice(0, head_place(words) + 1)
        return genus_headwords(entry.concept, phrase, self.index.mentions(words))

    def _literal_name_heads(self, entry: _Entry) -> Iterator[str]:
        """To overrule the definition, a name must end with a headword and not just a synonym."""
        name = self.labels[entry.concept]
        return (head for head in self._name_heads(entry) if name.endswith(self.labels[head]))

    def _endings(self, entry: _Entry) -> Iterator[str]:
        """Biochemistry is chemistry, and a motorboat is a boat."""
        words = tokens(without_asides(self.labels[entry.concept]))
        head = words[head_place(words)] if words else ""
        for start in range(SHORTEST_START, len(head) - SHORTEST_ENDING + 1):
            yield from self.index.named(head[start:])

    def _mentioned(self, entry: _Entry) -> Iterator[str]:
        """The headwords in the definition. On such slight evidence no tree joins a smaller one."""
        words, size = entry.statement.definition.words, self.forest.size
        for mention in entry.mentions:
            if words[mention.end - 1].tag in NOUNS:
                for concept in mention.concepts:
                    if max(map(size, self.forest.lineage(concept))) >= size(entry.concept):
                        yield concept

    def _join_strays(self) -> None:
        """If one tree holds most headwords, its root is the domain, and small trees go under it."""
        size = self.forest.size
        root = max(self.labels, key=size, default="")
        limit = STRAY_SHARE * size(root) if 2 * size(root) > len(self.labels) else 0

        def propose(entry: _Entry) -> list[str]:
            stray = self.forest.is_root(entry.concept) and 1 < size(entry.concept) < limit
            return [root] if stray else []

        self._place("domain", propose)
