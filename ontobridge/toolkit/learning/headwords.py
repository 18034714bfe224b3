"""The titles of a dictionary or an encyclopedia, as the concepts that terms resolve to."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from ontobridge.toolkit.learning.documents import Document
from ontobridge.toolkit.learning.names import Mention, Name, NameIndex, in_capitals
from ontobridge.toolkit.learning.tagging import Word


def concept_of(document: Document) -> str:
    """An entry's id, which is its term unless it has another. An article's title."""
    return document.id if document.is_gloss else document.title


class Headwords:
    def __init__(self) -> None:
        self.labels: dict[str, str] = {}
        self._names: list[Name] = []

    def collect(self, documents: Iterable[Document]) -> Iterator[Document]:
        """Pass the documents on, noting their titles. Use `index` only after the last."""
        for document in documents:
            if document.title:
                concept = concept_of(document)
                self.labels.setdefault(concept, document.title)
                self._names.append(Name(document.title, concept))
                self._names.extend(Name(name, concept, True) for name in document.synonyms)
            yield document

    @cached_property
    def index(self) -> NameIndex:
        return NameIndex(self._names, keep_acronyms=not in_capitals(self._names))

    def mentions(self, words: list[Word]) -> list[Mention]:
        """The mentions of headwords. The article in "a language" is no part of "A-language"."""
        found = self.index.mentions([word.written for word in words])
        return [mention for mention in found if words[mention.start].text not in ("a", "an")]

    def concept(self, term: str) -> str:
        """The headword that has this term as its name or synonym, or else the term."""
        return (*self.index.named(term), term)[0]
