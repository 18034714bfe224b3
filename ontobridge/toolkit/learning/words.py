"""English words: tokens, spelling, singular and plural."""

import re
import unicodedata
from functools import lru_cache

import lemminflect

CACHED_WORDS = 1 << 18

_TOKEN = re.compile(r"(?:[^\W\d_]\.){2,}|\w+(?:(?:[-‐‑&]|(?<=\d)[.,](?=\d)|'(?!s\b))\w+)*|'s\b|\S")
# Science writes Latin and Greek plurals, which lemminflect knows for everyday words only.
_CLASSICAL_PLURALS = {"um": "a", "rion": "ria", "us": "i", "a": "ae", "ma": "mata", "sis": "ses"}
_SHORTEST_CLASSICAL = 6
_BRITISH = re.compile(
    r"(?<=\w\w[bt])re(?=s?$)|(?<=\w{3})our(?=s?$|ed$|ing)"  # fibre, colour
    r"|[ao]e(?=[mdst]\w\w)|(?<=\w{3}[iy])s(?=ation|e[ds]?$|ing$)"  # oedema, organise
)
_AMERICAN = {"re": "er", "our": "or", "ae": "e", "oe": "e", "s": "z"}


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def tokens(text: str) -> list[str]:
    """Words, with their inner hyphens, and single marks."""
    return _TOKEN.findall(unicodedata.normalize("NFC", text).replace("’", "'"))


@lru_cache(CACHED_WORDS)
def fold(word: str) -> str:
    """One key for a word in any case, with or without accents: α as alpha, fibre as fiber."""
    letters = unicodedata.normalize("NFKD", word.casefold())
    if not word.isascii():
        letters = "".join(map(_plain, letters)).replace(" ", "") or word
    return _BRITISH.sub(lambda match: _AMERICAN[match[0]], letters)


def _plain(letter: str) -> str:
    name = unicodedata.name(letter, "")
    if name.startswith("GREEK SMALL LETTER"):
        return name.split()[-1].lower().replace("lamda", "lambda")
    return "" if unicodedata.combining(letter) else letter


@lru_cache(CACHED_WORDS)
def word_classes(word: str) -> frozenset[str]:
    """Which of NOUN, VERB, ADJ and ADV a word can be. Empty for a rare word."""
    return frozenset(lemminflect.getAllLemmas(word.lower()))


@lru_cache(CACHED_WORDS)
def singular(noun: str) -> str:
    """The singular of a noun in lower case."""
    stem, hyphen, last = noun.rpartition("-")
    known = lemminflect.getAllLemmas(last, "NOUN").get("NOUN", ())
    if known:
        # "Leaves" is the plural of "leaf" far more often than of "leave".
        last = next((lemma for lemma in known if lemma.endswith(("f", "fe"))), known[0])
    elif last.endswith("s") and last.isalpha() and not last.endswith(("ss", "us", "is")):
        last = lemminflect.getAllLemmasOOV(last, "NOUN").get("NOUN", (last,))[0]
    return stem + hyphen + last


@lru_cache(CACHED_WORDS)
def plurals(noun: str) -> frozenset[str]:
    """Every likely plural of a noun in lower case."""
    if not noun.isalpha() or len(noun) < 2:
        return frozenset()
    forms = set(lemminflect.getAllInflections(noun, "NOUN").get("NNS", ()))
    if not forms and len(noun) >= _SHORTEST_CLASSICAL:
        endings = _CLASSICAL_PLURALS.items()
        forms = {noun.removesuffix(one) + many for one, many in endings if noun.endswith(one)}
    if re.search("[^aeiou]y$", noun):
        return frozenset({*forms, noun[:-1] + "ies"})
    return frozenset({*forms, noun + ("es" if noun.endswith(("s", "x", "z", "ch", "sh")) else "s")})


@lru_cache(CACHED_WORDS)
def is_past_participle(word: str) -> bool:
    """As "cut" and "ground" can be, and "saw" cannot."""
    verbs = lemminflect.getAllLemmas(word, "VERB").get("VERB", ())
    return any(word in lemminflect.getInflection(verb, "VBN", inflect_oov=False) for verb in verbs)
