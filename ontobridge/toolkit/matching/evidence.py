"""The candidate links, and what each kind of evidence says about them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ontobridge.toolkit import progress
from ontobridge.toolkit.dataset import Dataset
from ontobridge.toolkit.errors import OntobridgeError
from ontobridge.toolkit.matching import structure
from ontobridge.toolkit.matching.embeddings import Embeddings, Vectors
from ontobridge.toolkit.matching.names import Names, NameScores, names_of
from ontobridge.toolkit.matching.overlap import ObjectScores, Overlap
from ontobridge.toolkit.matching.pairs import Pairs, ranks_within
from ontobridge.toolkit.matching.structure import Shape
from ontobridge.toolkit.matching.texts import Texts
from ontobridge.toolkit.options import option
from ontobridge.toolkit.sparse import Flags, Floats

Embed = Callable[[Sequence[str]], Vectors]

LIKELY = 0.75  # The plain sum of a link that words and relatives may be learned from.
KEPT_PER_LEFT, KEPT_PER_RIGHT = 30, 3


@dataclass(frozen=True)
class Evidence:
    pairs: Pairs
    left: Shape
    right: Shape
    named: Flags  # whether both concepts have a name
    names: NameScores
    text: Floats
    embedding: Floats | None
    objects: ObjectScores


def gather(dataset: Dataset, accepted: Pairs, rejected: Pairs, embed: Embed | None) -> Evidence:
    """Find candidates in every way, and score each in every way. Accepted links are among them."""
    taxonomies = dataset.left, dataset.right
    shapes = Shape.of(dataset.left), Shape.of(dataset.right)
    with progress.step("Indexing names and objects"):
        names, overlap = Names.of(*taxonomies), Overlap.of(dataset)
    if not names and not overlap:
        raise _nothing_to_go_by(dataset)
    embeddings = Embeddings.of(*taxonomies, embed) if embed and names else None

    def scores(pairs: Pairs) -> tuple[NameScores, ObjectScores, Floats | None]:
        return (
            names.scores(pairs) if names else NameScores.none(pairs.size),
            overlap.scores(pairs) if overlap else ObjectScores.none(pairs.size),
            embeddings.scores(pairs) if embeddings else None,
        )

    with progress.step("Comparing"):
        found = [source.candidates() for source in (names, overlap, embeddings) if source]
        pairs = _without(Pairs.union(*found), rejected)
        plain = _plain_sum(*scores(pairs))
        likely = pairs.take(pairs.mutual_best(plain) & (plain > LIKELY))
        likely = Pairs.union(likely.take(~np.isin(likely.a, accepted.a)), accepted)
        found = [pairs.take(_foremost(pairs, plain)), structure.candidates(*shapes, likely), likely]
        texts = None
        if names:
            before, names = names.candidates(), names.taught(likely)
            texts = Texts.of(names, taxonomies, shapes)
            found += [_without(names.candidates(), before), texts.candidates()]
        pairs = _without(Pairs.union(*found), rejected)
        of_names, of_objects, embedding = scores(pairs)
        text = texts.scores(pairs) if texts else np.zeros(pairs.size)
    named = names.named(pairs) if names else np.zeros(pairs.size, bool)
    return Evidence(pairs, *shapes, named, of_names, text, embedding, of_objects)


def _without(pairs: Pairs, others: Pairs) -> Pairs:
    return pairs.take(~pairs.among(others))


def _plain_sum(names: NameScores, objects: ObjectScores, embedding: Floats | None) -> Floats:
    worded = names.similarity if embedding is None else (names.similarity + embedding) / 2
    return worded + (objects.strength + objects.votes) * 0.6


def _foremost(pairs: Pairs, values: Floats) -> Flags:
    return (ranks_within(values, pairs.a) < KEPT_PER_LEFT) | (
        ranks_within(values, pairs.b) < KEPT_PER_RIGHT
    )


def _nothing_to_go_by(dataset: Dataset) -> OntobridgeError:
    sides = {"left": dataset.left, "right": dataset.right}
    bare = [name for name, side in sides.items() if not names_of(side)]
    who = f"the {bare[0]} side has" if len(bare) == 1 else "the two sides have"
    return OntobridgeError(
        f"there is nothing to match by: {who} no labels, and they share no objects",
        fix=f"Give labels on both sides, or annotations with {option('a')} and {option('b')}.",
    )
