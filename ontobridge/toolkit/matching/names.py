"""How alike the labels and synonyms of two concepts are."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ontobridge.toolkit.identifiers import split_iri
from ontobridge.toolkit.matching.pairs import Pairs, largest
from ontobridge.toolkit.matching.products import (
    capped,
    inverse,
    nearest,
    products,
    scaled,
    unit_rows,
)
from ontobridge.toolkit.matching.wording import Wording
from ontobridge.toolkit.matching.words import Words, bags, rarity, trigrams, with_compounds, words
from ontobridge.toolkit.sparse import Flags, Floats, Ints
from ontobridge.toolkit.taxonomy import Taxonomy

# How surely a name stands for its concept. Two labels that agree beat two synonyms that do.
LABEL, SYNONYM, OTHER_LEVEL = 1.0, 0.97, 0.85
# Names are identical but for a word that most names of a side have, such as "activity".
MOST_NAMES, FEW_NAMES = 0.6, 20
PER_LEFT_NAME, PER_RIGHT_NAME = 20, 3
SEARCH_BUDGET = 5_000
_WORDY = re.compile(r"[^\W\d_]{3}")


class Name(NamedTuple):
    concept: int
    text: str
    trust: float


def names_of(taxonomy: Taxonomy) -> list[Name]:
    """Each concept's label and then its synonyms. A code that repeats the id is no name."""
    return [
        Name(number, text, trust)
        for number, (concept, label) in enumerate(zip(taxonomy.ids, _labels(taxonomy), strict=True))
        for text, trust in ((label, LABEL), *_synonyms(taxonomy, concept))
        if text
    ]


def _labels(taxonomy: Taxonomy) -> list[str]:
    """Where most ids are words and not codes, they stand in for missing labels."""
    local = [split_iri(concept)[1] for concept in taxonomy.ids]
    wordy = [bool(_WORDY.search(name)) and not any(map(str.isdigit, name)) for name in local]
    ids_are_names = 2 * sum(wordy) > len(wordy)
    return [
        label if label not in ("", concept) else name * ids_are_names
        for concept, label, name in zip(taxonomy.ids, taxonomy.labels, local, strict=True)
    ]


def _synonyms(taxonomy: Taxonomy, concept: str) -> Iterator[tuple[str, float]]:
    yield from ((text, SYNONYM) for text in sorted(taxonomy.synonyms.get(concept, ())))
    others = (
        (text, OTHER_LEVEL if scope in ("broad", "narrow") else SYNONYM)
        for text, scope in taxonomy.other_synonyms.get(concept, ())
    )
    yield from sorted(others, key=lambda name: (-name[1], name[0]))


class NameScores(NamedTuple):
    """For each pair of concepts, the best that any two of their names reach."""

    similarity: Floats
    left_within: Floats  # how much of the left name the right one has
    right_within: Floats
    identical: Flags

    @staticmethod
    def none(size: int) -> "NameScores":
        return NameScores(np.zeros(size), np.zeros(size), np.zeros(size), np.zeros(size, bool))


@dataclass(frozen=True)
class Names:
    """The names of both sides as rows of the same matrices, the left ones first."""

    owners: Ints  # Right concepts are numbered after the left ones.
    starts: Ints  # of each concept's rows
    trust: Floats
    n_left: int
    vocabulary: list[str]
    words: csr_array
    letters: csr_array
    wording: Wording
    close: Pairs  # rows that the index found

    @staticmethod
    def of(left: Taxonomy, right: Taxonomy) -> "Names | None":
        """None where a side has no names."""
        shifted = [name._replace(concept=name.concept + len(left)) for name in names_of(right)]
        given = names_of(left) + shifted
        distinct: dict[tuple[int, frozenset[str]], tuple[Name, Words]] = {}
        for name, its in zip(given, with_compounds([words(n.text) for n in given]), strict=True):
            if its:
                distinct.setdefault((name.concept, frozenset(its)), (name, its))
        owners = np.array([name.concept for name, _ in distinct.values()], np.int64)
        starts = np.searchsorted(owners, np.arange(len(left) + len(right) + 1))
        if not 0 < starts[len(left)] < len(owners):
            return None
        matrix, vocabulary = bags(its for _, its in distinct.values())
        grams, _ = bags(map(trigrams, vocabulary))
        used = _by_owner(matrix, starts)
        used_left, used_right = used[: len(left)], used[len(left) :]
        names = Names(
            owners,
            starts,
            np.array([name.trust for name, _ in distinct.values()]),
            len(left),
            vocabulary,
            matrix,
            unit_rows(
                matrix @ scaled(grams, columns=rarity(used_left @ grams, used_right @ grams))
            ),
            Wording.by_spelling(vocabulary, grams, rarity(used_left, used_right)),
            Pairs.of(),
        )
        return replace(names, close=names._search(names.letters, names.letters, PER_LEFT_NAME))

    def _search(self, queries: csr_array, targets: csr_array, count: int) -> Pairs:
        cut = self.starts[self.n_left]
        found = Pairs.union(
            nearest(queries[:cut], targets[cut:], count, SEARCH_BUDGET),
            nearest(queries[cut:], targets[:cut], PER_RIGHT_NAME, SEARCH_BUDGET).flipped(),
        )
        return Pairs(found.a, found.b + cut)

    def named(self, pairs: Pairs) -> Flags:
        has_name = np.diff(self.starts) > 0
        return has_name[pairs.a] & has_name[pairs.b + self.n_left]

    def concept_words(self) -> csr_array:
        """The words in any name of each concept."""
        return _by_owner(self.words, self.starts)

    def candidates(self) -> Pairs:
        return Pairs.union(self._concepts(self.close))

    def _concepts(self, rows: Pairs) -> Pairs:
        return Pairs(self.owners[rows.a], self.owners[rows.b] - self.n_left)

    def _labels(self, pairs: Pairs) -> Pairs:
        pairs = pairs.take(self.named(pairs))
        return Pairs(self.starts[pairs.a], self.starts[pairs.b + self.n_left])

    def scores(self, pairs: Pairs) -> NameScores:
        """Of sorted pairs. Labels are always compared, and synonyms where the index found them.

        Two names score the mean of two views: the cosine of their letter trigrams, which sees
        into compounds, and the weight of the words that they share, which knows substitutes.
        """
        rows = Pairs.union(self._labels(pairs), self.close)
        places = pairs.places(self._concepts(rows))
        rows, places = rows.take(places >= 0), places[places >= 0]
        shares, found = self.wording.shares(self.words), self.wording.found_in(self.words)
        left, right = products(shares, found, rows), products(found, shares, rows)
        letters = products(self.letters, self.letters, rows)
        trust = self.trust[rows.a] * self.trust[rows.b]
        similarity = (letters + 2 * left * right * inverse(left + right)) / 2
        telling = self._without_stock_words()
        identical = (np.maximum(letters, products(telling, telling, rows)) > 1 - 1e-9) & (
            trust > OTHER_LEVEL
        )
        best = [largest(x * trust, places, pairs.size) for x in (similarity, left, right)]
        return NameScores(best[0], best[1], best[2], largest(identical, places, pairs.size) > 0)

    def _without_stock_words(self) -> csr_array:
        sides = np.split(np.arange(len(self.owners)), [self.starts[self.n_left]])
        shares = [self.words[rows].sum(axis=0) / (len(rows) + FEW_NAMES) for rows in sides]
        return unit_rows(scaled(self.words, columns=1.0 * (np.maximum(*shares) < MOST_NAMES)))

    def taught(self, links: Pairs) -> "Names":
        """With the wording that links and synonyms show, and the names that it brings near."""
        labels = self.starts[self.owners]
        synonyms = Pairs(np.arange(len(labels)), labels)
        synonyms = synonyms.take((synonyms.a != labels) & (self.trust > OTHER_LEVEL))
        wording = self.wording.taught(self.words, self._labels(links), synonyms)
        queries = scaled(wording.found_in(self.words), columns=wording.weights)
        targets = unit_rows(scaled(self.words, columns=wording.weights))
        more = self._search(queries, targets, PER_LEFT_NAME // 2)
        return replace(self, wording=wording, close=Pairs.union(self.close, more))


def _by_owner(matrix: csr_array, starts: Ints) -> csr_array:
    rows = matrix.shape[0]
    owning = csr_array((np.ones(rows), np.arange(rows), starts), shape=(len(starts) - 1, rows))
    return capped(owning @ matrix)
