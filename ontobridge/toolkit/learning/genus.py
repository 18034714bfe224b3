"""The genus of a definition: the head of its defining noun phrase (Chodorow and Byrd's method)."""

import re
from itertools import pairwise
from typing import NamedTuple

from ontobridge.toolkit.learning.tagging import ADJECTIVES, NOUNS, PARTICIPLES, Word, tag
from ontobridge.toolkit.learning.words import (
    is_past_participle,
    singular,
    tokens,
    word_classes,
    word_set,
)

LONGEST_DEFINITION = 120  # tokens

# Heads that pass the genus on to what follows "of". Dellschaft's thesis has the first twelve.
EMPTY_HEADS = word_set("""
    one any kind class manner family race piece group complex type style pair either each all
    some several sort variety form species breed subtype subclass subset category version
    variant example instance member series genus name term word""")
_NAMING_HEADS = frozenset({"name", "term", "word"})  # these also take "for"
_COPULAS = frozenset({"is", "are", "was", "were"})
_ASIDE = re.compile(
    r"\([^()]*\)|\[[^\[\]]*\]"
    r"|[{}\"“”`]|(?<!\w)'(?!s\b)|(?<!s)'(?!\w)"
    r"|(?<=\w)-(?=[ ,])"  # as in "two- or three-masted"
)
# What a dictionary prints before a definition: a sense's number, <field>, /sound/ and (notes).
_PREAMBLE = re.compile(
    r"(?:\s*(?:\d+[.)]\s|<[^<>]*>|/[^/\n]+/(?: or(?= /))?|\([^()]*\)|\[[^\[\]]*\]))*"
)
_FIELD = re.compile(r"\s*[Ii]n [^,;.]{1,60},")  # as in "In law, a summary of"

# A word is one letter here: Determiner, adJective, Noun, past Participle, Gerund, adveRb,
# Conjunction, poSsessive, # for a number, and x for whatever ends a phrase.
_LETTERS = (
    {"DT": "D", "PRP$": "D", "VBN": "P", "VBD": "P", "VBG": "G", "CC": "C", ",": ","}
    | {"RB": "R", "RBR": "R", "RBS": "R", "POS": "S", "CD": "#", "FW": "N"}
    | dict.fromkeys(ADJECTIVES, "J")
    | dict.fromkeys(NOUNS, "N")
)
_MODIFIERS = "(?:[JPGR#]|[C,](?=[JPRC]))*"
_PHRASE = re.compile(f"[DJPGR#C,]*N(?:N|(?:[SJP#]|R+[JP]){_MODIFIERS}N)*")
_PHRASE_WITHOUT_NOUN = re.compile("[DJPGR#]*[DJG#]")
_NEXT_CONJUNCT = re.compile(",?C(?=D?[JPR#]*N)|,(?=(?:D?[JP#]*+N++,?){1,5}C)")


class Definition(NamedTuple):
    words: list[Word]
    phrases: list[slice]  # of `words`; each ends with a genus


def without_asides(text: str) -> str:
    """Drop brackets with what they hold, and quotation marks."""
    for _ in range(3):  # brackets nest
        text = _ASIDE.sub(" ", text)
    return text


def without_preamble(gloss: str) -> str:
    return _PREAMBLE.sub("", gloss, count=1)


def read_gloss(gloss: str) -> Definition:
    """Read a dictionary's definition, such as "any of various small boats with oars"."""
    text = without_asides(gloss)
    start = field.end() if (field := _FIELD.match(text)) else 0
    return read_phrase(tag(tokens(text[start:])[:LONGEST_DEFINITION]))


def split_at_copula(sentence: str) -> tuple[list[Word], list[Word]]:
    """The words before and after the first form of "to be". Both are empty if there is none."""
    found = tokens(without_asides(sentence))[:LONGEST_DEFINITION]
    place = next((place for place, token in enumerate(found) if token in _COPULAS), 0)
    words = tag(found) if place else []
    return words[:place], words[place + 1 :]


def read_predicate(words: list[Word]) -> Definition:
    """Read what follows "is". Unlike a gloss, it may be no noun phrase at all: "is made of tin"."""
    opening = next((word for word in words if not word.tag.startswith("RB")), Word("", ""))
    if opening.tag not in NOUNS | ADJECTIVES | {"DT", "CD"} or {"not", "no"} & {
        word.text for word in words[:2]
    }:
        return Definition(words, [])
    # Without a determiner, only a true noun will do: "is common in" names no genus.
    phrases = read_phrase(words).phrases
    return Definition(
        words, [span for span in phrases if opening.tag == "DT" or words[span][-1].tag in NOUNS]
    )


def read_phrase(words: list[Word]) -> Definition:
    shape = "".join(_letter(words, place) for place in range(len(words)))
    found: list[slice] = []
    phrases = _conjuncts(shape, 0)
    while phrases and _is_empty(words, phrases[-1]):
        found += [phrase for phrase in phrases if not _has_empty_head(words[phrase])]
        phrases = _conjuncts(shape, phrases[-1].stop + 1)
    return Definition(words, _heads(words, found) + _heads(words, phrases))


def _heads(words: list[Word], phrases: list[slice]) -> list[slice]:
    shared = [first for first, then in pairwise(phrases) if _is_modifier(words[first], words[then])]
    return [phrase for phrase in phrases if phrase not in shared]


def _letter(words: list[Word], place: int) -> str:
    text, tag, _ = words[place]
    after = words[place + 1] if place + 1 < len(words) else Word("", "")
    if tag in ("VB", "VBP", "VBN", "VBD") and "NOUN" in word_classes(text):
        # A definition has no main verb: "fruit drink" is a noun, but "meat cut from" is not.
        follows_noun = place > 0 and words[place - 1].tag in NOUNS
        ends_phrase = after.text == "of" or after.tag in ("", "SYM", "VBG", "WDT")
        if ends_phrase or not (follows_noun and is_past_participle(text)):
            return "N"
    if tag == "NN" and "ADJ" in word_classes(text) and _opens_adjectives(words, place):
        return "J"
    if tag == "JJ" and _stands_alone(words, place):
        return "N"
    if text in ("called", "named", "termed") or (text == "but" and words[place - 1].tag in NOUNS):
        return "x"
    if text == "to" and 0 < place < len(words) - 1:
        # As in "small to medium".
        return "C" if {words[place - 1].tag, words[place + 1].tag} <= ADJECTIVES | {"CD"} else "x"
    return _LETTERS.get(tag, "x")


def _opens_adjectives(words: list[Word], place: int) -> bool:
    """As "light" does in "a light, strong alloy"."""
    return [word.tag for word in words[place + 1 : place + 3]] in ([",", "JJ"], ["CC", "JJ"])


def _stands_alone(words: list[Word], place: int) -> bool:
    """Whether an adjective is really the head, as in "a small mammal" or "a sweet cherry"."""
    before = words[place - 1].tag if place else ""
    after = words[place + 1].tag if place + 1 < len(words) else ""
    if after in NOUNS | ADJECTIVES | {",", "CC", "TO", "CD"}:
        return False
    if after in PARTICIPLES and words[place + 2 : place + 3] and words[place + 2].tag in NOUNS:
        return False
    classes = word_classes(words[place].text)
    return classes <= {"NOUN"} or ("NOUN" in classes and before not in NOUNS)


def _conjuncts(shape: str, start: int) -> list[slice]:
    found = _PHRASE.match(shape, start) or _PHRASE_WITHOUT_NOUN.match(shape, start)
    phrases = []
    while found:
        phrases.append(slice(*found.span()))
        joint = _NEXT_CONJUNCT.match(shape, found.end())
        found = joint and _PHRASE.match(shape, joint.end())
    return phrases


def _has_empty_head(phrase: list[Word]) -> bool:
    if [word.text for word in phrase[-2:]] == ["a", "number"]:
        return True
    return singular(phrase[-1].text) in EMPTY_HEADS or phrase[-1].tag in ("JJS", "JJR", "CD")


def _is_empty(words: list[Word], phrase: slice) -> bool:
    following = words[phrase.stop].text if phrase.stop < len(words) else ""
    if following == "for":
        return singular(words[phrase][-1].text) in _NAMING_HEADS
    return following == "of" and _has_empty_head(words[phrase])


def _is_modifier(phrase: list[Word], following: list[Word]) -> bool:
    """Whether a conjunct only describes the next one's head, as in "beef or pork sausage"."""
    last = phrase[-1]
    if len(following) < 2 or following[0].tag == "DT" or last.tag == "NNS":
        return False
    return following[0].tag in NOUNS or last.tag == "NNP" or "ADJ" in word_classes(last.text)
