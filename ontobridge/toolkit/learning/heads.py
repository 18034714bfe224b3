"""Head finding: a term is a kind of the genus of its definition."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from ontobridge.toolkit.learning import genus
from ontobridge.toolkit.learning.documents import Document, sentences
from ontobridge.toolkit.learning.edges import Edge, Learned, tally
from ontobridge.toolkit.learning.headwords import Headwords, concept_of
from ontobridge.toolkit.learning.names import Mention
from ontobridge.toolkit.learning.tagging import NOUNS, Word, term
from ontobridge.toolkit.learning.words import singular, tokens


class Statement(NamedTuple):
    """A sentence or gloss that says what something is."""

    subject: str  # a headword's concept, or else a term
    definition: genus.Definition
    document: str
    sentence: str

    def edge(self, parent: str, rule: str, confidence: float = 1.0) -> Edge:
        return Edge(self.subject, parent, confidence, 1, rule, self.document, self.sentence)


def learn_by_heads(documents: Iterable[Document], scope: str) -> Learned:
    headwords = Headwords()
    found = [
        statement
        for document in headwords.collect(documents)
        for statement in statements(document, scope)
    ]
    edges = []
    for statement in found:
        if statement.subject not in headwords.labels:
            subject = headwords.concept(statement.subject)
            statement = statement._replace(subject=subject)
        words, phrases = statement.definition
        mentions = headwords.mentions(words)
        for phrase in phrases:
            named = genus_headwords(statement.subject, phrase, mentions)
            edges.append(statement.edge(next(named, None) or head_term(words[phrase]), "head"))
    return Learned(tally(edges), headwords.labels, headwords.labels)


def genus_headwords(subject: str, phrase: slice, mentions: list[Mention]) -> Iterator[str]:
    """The headwords that take in a phrase's head, longest first."""
    covering = [mention for mention in mentions if mention.start < phrase.stop <= mention.end]
    for mention in sorted(covering, key=lambda mention: mention.start - mention.end):
        if subject not in mention.concepts:
            yield from mention.concepts


def head_term(phrase: list[Word]) -> str:
    """The head and the common nouns just before it: "oil tanker" of "a large oil tanker"."""
    start = len(phrase) - 1
    while start and phrase[start - 1].tag == "NN":
        start -= 1
    return term(phrase[start:])


def statements(document: Document, scope: str) -> Iterator[Statement]:
    first_only = document.is_gloss or scope == "first-sentence"
    text = genus.without_preamble(document.text) if document.is_gloss else document.text
    for sentence in islice(sentences(text), 1 if first_only else None):
        subject, predicate = genus.split_at_copula(sentence)
        if document.is_gloss and not _ends_with_title(subject, document):
            yield Statement(concept_of(document), genus.read_gloss(sentence), document.id, sentence)
        elif about := _topic(subject, document, scope):
            definition = genus.read_predicate(predicate)
            if definition.phrases or document.is_gloss:
                yield Statement(about, definition, document.id, sentence)


def _topic(subject: list[Word], document: Document, scope: str) -> str:
    if _ends_with_title(subject, document):
        return concept_of(document)
    if scope == "first-sentence":
        # An opening sentence puts other names and dates between the title and the verb.
        shared = _stems(document.title) & {singular(word.text) for word in subject}
        return concept_of(document) if shared else ""
    phrase = _last_phrase(subject)
    return term(phrase) if phrase and scope == "article" else ""


def _stems(title: str) -> set[str]:
    words = tokens(genus.without_asides(title).lower())
    return {singular(word) for word in words if word.isalnum()} - {"the", "of", "in", "and"}


def _last_phrase(words: list[Word]) -> list[Word]:
    """The noun phrase that ends the words, before a comma if there is one."""
    words = words[:-1] if words and words[-1].tag == "," else words
    start = len(words)
    while start and words[start - 1].tag in NOUNS:
        start -= 1
    while 0 < start < len(words) and words[start - 1].tag == "JJ":
        start -= 1
    return words[start:]


def _ends_with_title(subject: list[Word], document: Document) -> bool:
    """Whether the title is the subject: in "the capital of Peru is" it is not."""
    if not subject:
        return False
    words = [word for word in subject if word.tag != "DT"]
    words = words[:-1] if words and words[-1].tag == "," else words
    clause = max((place + 1 for place, word in enumerate(words) if word.tag == ","), default=0)
    said = _stems(" ".join(word.text for word in words[clause:]))
    return bool(said) and any(said == _stems(name) for name in (document.title, *document.synonyms))
