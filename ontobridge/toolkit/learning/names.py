"""Finding the names of concepts in a row of tokens, with an Aho-Corasick automaton."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import ahocorasick

from ontobridge.toolkit.learning.words import CACHED_WORDS, fold, plurals, singular, tokens

_DASH = re.compile("[-‐‑–_]")
_WORDS_IN_CAPITALS = re.compile(r"\b[A-Z]{7,}\b|[A-Z]{3} [A-Z]{3}")
_PREPOSITIONS = frozenset({"of", "in", "with", "for", "to", "from", "by", "on"})


class Name(NamedTuple):
    text: str
    concept: str
    is_synonym: bool = False


class Mention(NamedTuple):
    start: int  # the first token
    end: int  # the token after the last
    concepts: tuple[str, ...]  # several, if they have an equal claim to the name


class _Claim(NamedTuple):
    """A concept's claim to one row of words. Lower ranks win."""

    rank: tuple[bool, bool]  # (inflected, a synonym)
    concept: str
    acronyms: tuple[tuple[int, str], ...]  # the words whose case matters, by place

    def fits(self, words: list[str]) -> bool:
        return all(words[place] in (acronym, acronym + "s") for place, acronym in self.acronyms)


@lru_cache(CACHED_WORDS)
def _parts(token: str) -> tuple[str, ...]:
    return tuple(filter(None, _DASH.split(token)))


def _is_acronym(word: str) -> bool:
    return word != word.lower() and (len(word) == 1 or not word.istitle() or not word.isalpha())


def _key(words: Iterable[str]) -> str:
    return f" {' '.join(map(fold, words))} "


def head_place(name: Sequence[str]) -> int:
    """A name's head is its last word, or the last before a preposition."""
    return next((at for at, word in enumerate(name[1:]) if word in _PREPOSITIONS), len(name) - 1)


def _inflections(words: list[str]) -> Iterator[list[str]]:
    """The name in the other number: "cells of Cajal" beside "cell of Cajal"."""
    for head in {head_place(words), len(words) - 1}:
        noun = words[head].lower()
        forms = plurals(noun) if singular(noun) == noun else {singular(noun)}
        if _is_acronym(words[head]):
            forms = {noun + "s"} if len(noun) > 1 else set()
        for form in forms:
            yield [*words[:head], form, *words[head + 1 :]]


def in_capitals(names: Sequence[Name]) -> bool:
    """Whether plain words are often written in capitals, so that these mark no acronym."""
    labels = [name.text for name in names if not name.is_synonym]
    return 4 * sum(
        bool(_WORDS_IN_CAPITALS.search(label)) for label in labels if label.isupper()
    ) > len(labels)


class NameIndex:
    """Matches whole words in either number. Hyphens count as spaces."""

    def __init__(self, names: Iterable[Name], *, keep_acronyms: bool = False) -> None:
        claims: dict[str, set[_Claim]] = {}
        for name in names:
            words = [part for token in tokens(name.text) for part in _parts(token)]
            if not any(map(str.isalnum, name.text)):
                continue
            acronyms = tuple(
                (place, word)
                for place, word in enumerate(words)
                if keep_acronyms and _is_acronym(word)
            )
            for form in [words, *_inflections(words)]:
                claim = _Claim((form is not words, name.is_synonym), name.concept, acronyms)
                claims.setdefault(_key(form), set()).add(claim)
        self._automaton = ahocorasick.Automaton()
        for key, rivals in claims.items():
            self._automaton.add_word(key, (key.count(" ") - 1, sorted(rivals)))
        self._automaton.make_automaton()

    def __len__(self) -> int:
        return len(self._automaton)

    def named(self, text: str) -> tuple[str, ...]:
        """The concepts that have this very name, in any case."""
        words = [part for token in tokens(text) for part in _parts(token)]
        return _winners(self._automaton.get(_key(words), (0, []))[1])

    def mentions(self, sentence: Sequence[str]) -> list[Mention]:
        """Every mention, overlapping ones included: leftmost first, then longest first."""
        words = [part for token in sentence for part in _parts(token)]
        text = _key(words)
        hits = list(self._automaton.iter(text)) if len(self) else []
        if not hits:
            return []
        owners = [place for place, token in enumerate(sentence) for _ in _parts(token)]
        found, counted, end = [], 1, 0
        for last, (length, claims) in hits:
            end, counted = end + text.count(" ", counted, last + 1), last + 1
            written = words[end - length : end]
            if concepts := _winners([claim for claim in claims if claim.fits(written)]):
                found.append((end - length, -end, concepts))
        return [Mention(owners[at], owners[-end - 1] + 1, ids) for at, end, ids in sorted(found)]


def _winners(claims: list[_Claim]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(claim.concept for claim in claims if claim.rank == claims[0].rank))


def longest(mentions: list[Mention]) -> list[Mention]:
    """Of mentions that overlap, keep the longest, and among equals the first."""
    taken: set[int] = set()
    kept = []
    for mention in sorted(mentions, key=lambda mention: mention.start - mention.end):
        if taken.isdisjoint(places := range(mention.start, mention.end)):
            taken.update(places)
            kept.append(mention)
    return sorted(kept)
