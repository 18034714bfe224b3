"""Parts of speech, as Penn Treebank tags: a word's usual tag, corrected by its neighbours."""

from functools import cache, lru_cache
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple

from ontobridge.toolkit.learning.words import CACHED_WORDS, singular, word_classes, word_set

NOUNS = frozenset({"NN", "NNS", "NNP", "NNPS"})
ADJECTIVES = frozenset({"JJ", "JJR", "JJS"})
PARTICIPLES = frozenset({"VBN", "VBD", "VBG"})
_NOMINAL = NOUNS | ADJECTIVES
_OPENERS = ADJECTIVES | {"DT", "POS", "PRP$"}
_AUXILIARIES = word_set("am is are was were be been being has have had having do does did")

# Words that the lexicon files as verbs, although they join phrases.
_PREPOSITIONS = word_set("including excluding regarding concerning involving containing using")
# Adjectives that pick among things, and so are no part of a term.
QUANTIFIERS = word_set("""
    other such many several various numerous certain few same most more much own""")
_ADJECTIVE_ENDINGS = ("able", "ible", "al", "ful", "ish", "ive", "less", "ic", "ous", "like", "ar")


class Word(NamedTuple):
    text: str  # in lower case
    tag: str
    written: str = ""  # in its own case


@cache
def _lexicon() -> dict[str, str]:
    # The lexicon of TextBlob's PatternTagger. Importing TextBlob itself would load all of NLTK.
    path = distribution("textblob").locate_file("textblob/en/en-lexicon.txt")
    lines = Path(str(path)).read_text("utf-8")
    rows = (line.split() for line in lines.splitlines() if not line.startswith(";;;"))
    usual = {row[0]: row[1].partition("|")[0] for row in rows if len(row) > 1}
    return usual | dict.fromkeys(_PREPOSITIONS, "IN")


@lru_cache(CACHED_WORDS)
def _usual_tag(token: str, first: bool) -> str:
    lexicon, lower = _lexicon(), token.lower()
    if not any(map(str.isalnum, token)):
        return token if token in ",()" else "SYM"
    if (first or (token.isupper() and len(token) > 3)) and lower in lexicon:
        return lexicon[lower]
    if token in lexicon:
        return lexicon[token]
    if token[0].isdigit() and not any(map(str.isalpha, token)):
        return "CD"
    return "NNP" if token != lower and not first else _guess(lower)


def _guess(word: str) -> str:
    last = word.rpartition("-")[2]
    classes = word_classes(last)
    if last != word and _lexicon().get(last, "NN") not in NOUNS:
        return "JJ"
    if word.endswith(("ed", "ing")) and classes != {"NOUN"} and not word.endswith("eed"):
        return "VBN" if word.endswith("ed") else "VBG"
    if "NOUN" not in classes:
        if "VERB" in classes:
            return "VBZ" if word.endswith("s") else "VB"
        if "ADV" in classes or word.endswith(("ally", "ely", "sly", "tly", "dly")):
            return "RB"
        if "ADJ" in classes or word.endswith(_ADJECTIVE_ENDINGS):
            return "JJ"
    return "NNS" if singular(word) != word else "NN"


def tag(tokens: list[str]) -> list[Word]:
    """Tag one sentence. A participle that describes a noun counts as an adjective."""
    tags = [_usual_tag(token, not place) for place, token in enumerate(tokens)] + [""]
    words = [Word("", "")]
    for place, token in enumerate(tokens):
        word = Word(token.lower(), tags[place])
        words.append(Word(word.text, _in_context(words[-1], word, tags[place + 1]), token))
    return words[1:]


def _in_context(before: Word, word: Word, after: str) -> str:
    if word.text in _AUXILIARIES or word.text in QUANTIFIERS:
        return word.tag
    opened = before.tag in _OPENERS
    if word.tag in PARTICIPLES:
        if after in _NOMINAL and (opened or _may_describe(before, word)):
            return "JJ"
        if opened and word.tag == "VBG" and after not in _NOMINAL | {"DT"} and _is_noun(word):
            return "NN"
    elif word.tag in ("VB", "VBP", "VBZ"):
        if (opened or (before.tag == "IN" and before.text != "that")) and _is_noun(word):
            return "NNS" if word.tag == "VBZ" else "NN"
    elif word.tag in ("NN", "NNS"):
        subject = before.tag in ("MD", "PRP", "WDT", "WP") and before.text != "what"
        subject |= (before.tag, word.tag) == ("NNS", "NN")  # as in "birds hunt"
        if subject and "VERB" in word_classes(word.text):
            return "VBZ" if word.tag == "NNS" else "VB"
    elif word.tag == "JJ" and before.text in ("a", "an") and after in ("", "IN", "WDT", "SYM"):
        return "NN"
    return word.tag


def _is_noun(word: Word) -> bool:
    return "NOUN" in word_classes(word.text)


def _may_describe(before: Word, participle: Word) -> bool:
    """In "firms making cars" and "for making cars" the participle is a verb."""
    if participle.tag == "VBN":
        return before.tag in ("", ",", "CC", "IN", "RB", "CD")
    return before.tag == "" or before.text in ("as", "like", "including", "especially")


def term(phrase: list[Word]) -> str:
    """A noun phrase as a concept's name: singular, without determiners and comparisons."""
    *modifiers, head = phrase
    tags = [word.tag for word in phrase]
    # An owner is part of "Crohn's disease", but not of "the firm's assets" or "Peru's main port".
    if "POS" in tags and (tags[0] != "NNP" or not ADJECTIVES.isdisjoint(tags)):
        modifiers = modifiers[tags.index("POS") + 1 :]
    kept = [
        word.text
        for word in modifiers
        if word.tag not in ("DT", "JJR", "JJS") and word.text not in QUANTIFIERS
    ]
    noun = singular(head.text) if head.tag == "NNS" else head.text
    return " ".join([*kept, noun]).replace(" 's ", "'s ")
