"""The words of a name, without the differences in spelling that carry no meaning."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, pairwise
from unicodedata import normalize

import numpy as np
from scipy.sparse import csr_array

from ontobridge.toolkit.sparse import Floats

Words = tuple[str, ...]

_FILLERS = frozenset(["of", "the", "and", "or", "an", "in", "to", "by", "for", "with"])
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii"
_NUMBERS = {
    word: str(number)
    for series in (_ORDINALS, _ROMAN)
    for number, word in enumerate(series.split(), 1)
}
_CAMEL_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_SILENT = re.compile(r"[\u0300-\u036f]|['’]s\b|(?<=\d)(?:st|nd|rd|th)\b")
# Chinese and Japanese have no spaces, so each sign is a word. Indic vowel marks belong to theirs.
_SIGNS = r"\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(
    rf"[{_SIGNS}]|(?:[^\W\d_{_SIGNS}]|[\u0900-\u0e7f])+|\d+|\+|(?<=\w)-(?![\w,]| \w)"
)
SHORTEST_PART = 3  # of a compound


def words(text: str) -> Words:
    """Lower case and singular, without accents, punctuation and fillers.

    A sign of charge or presence stays, since CD4+ is not CD4-.

    >>> words("Walls_of_the_ThirdVentricle")
    ('wall', '3', 'ventricle')
    """
    return tuple(chain.from_iterable(map(_split, text.split()))) or tuple(
        _WORD.findall(text.casefold())
    )


@lru_cache(maxsize=2**17)
def _split(chunk: str) -> Words:
    plain = _SILENT.sub("", normalize("NFKD", _CAMEL_HUMP.sub(" ", chunk)).casefold())
    found = _WORD.findall(plain)
    return tuple(_singular(_NUMBERS.get(word, word)) for word in found if word not in _FILLERS)


def _singular(word: str) -> str:
    if len(word) > 4 and word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-1] if len(word) > 3 and word[-1] == "s" and word[-2] not in "sui" else word


def with_compounds(names: Sequence[Words]) -> list[Words]:
    """Split a word that other names write as two, so that "hindbrain" is "hind brain"."""
    known = set(chain.from_iterable(names))
    parts = {
        first + second: (first, second)
        for first, second in sorted({pair for name in names for pair in pairwise(name)})
        if first + second in known
        and min(len(first), len(second)) >= SHORTEST_PART
        and first.isalpha()
    }
    return [
        name
        if parts.keys().isdisjoint(name)
        else tuple(part for word in name for part in parts.get(word, (word,)))
        for name in names
    ]


def trigrams(word: str) -> Words:
    padded = f" {word} "
    return tuple(padded[start : start + 3] for start in range(len(word)))


def bags(texts: Iterable[Words]) -> tuple[csr_array, list[str]]:
    """A row for each text, with a 1 for each of its words, and the word of each column."""
    sets = [dict.fromkeys(text) for text in texts]
    columns: dict[str, int] = {}
    indices = np.array([columns.setdefault(w, len(columns)) for s in sets for w in s], np.int32)
    indptr = np.cumsum([0, *map(len, sets)], dtype=np.int32)
    matrix = csr_array((np.ones(len(indices)), indices, indptr), shape=(len(sets), len(columns)))
    return matrix, list(columns)


def rarity(left: csr_array, right: csr_array) -> Floats:
    """The root of each column's inverse document frequency. A small side counts like a large one.

    Without the root, one rare word that differs would outweigh all that two names share.
    """
    shares = [
        (np.bincount(side.indices, minlength=side.shape[1]) + 0.5) / (side.shape[0] + 1)
        for side in (left, right)
    ]
    return np.sqrt(-np.log((shares[0] + shares[1]) / 2))
