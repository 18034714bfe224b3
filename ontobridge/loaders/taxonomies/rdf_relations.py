"""Relations that RDF states by plain triples, such as `skos:broaderTransitive`, and inverses."""

from collections import defaultdict
from collections.abc import Collection

from ontobridge.loaders.io.triples.store import (
    IN_OWL,
    OWL,
    RDFS,
    SKOS,
    Node,
    Triples,
    id_of,
    is_named,
    text_of,
)
from ontobridge.loaders.taxonomies.rdf_text import LABELS, Texts
from ontobridge.loaders.taxonomies.relations import (
    IS_A,
    PART_OF,
    all_spellings,
    local_name,
    points_down,
)

_SHORTHAND, _INVERSE, _ABOVE = f"{IN_OWL}shorthand", f"{OWL}inverseOf", f"{RDFS}subPropertyOf"
DECLARATIONS = (_SHORTHAND, _INVERSE, _ABOVE)
# Inverses that their vocabularies declare, so that a file need not.
_USUAL_INVERSES = (
    (f"{SKOS}broaderTransitive", f"{SKOS}narrowerTransitive"),
    (f"{SKOS}broadMatch", f"{SKOS}narrowMatch"),
    *(
        (f"{namespace}isPartOf", f"{namespace}hasPart")
        for namespace in ("http://purl.org/dc/terms/", "http://schema.org/", "https://schema.org/")
    ),
)


class Relations:
    """What a file says of its predicates."""

    def __init__(self, triples: Triples, texts: Texts) -> None:
        self.triples, self.texts = triples, texts
        self.inverses: defaultdict[str, set[str]] = defaultdict(set)
        for one, other in (*_USUAL_INVERSES, *triples.pairs(_INVERSE)):
            if is_named(one) and is_named(other) and one != other:
                self.inverses[text_of(one)].add(text_of(other))
                self.inverses[text_of(other)].add(text_of(one))

    def labels(self, predicate: Node) -> list[str]:
        return self.texts.of(predicate, LABELS) + self.texts.of(predicate, [_SHORTHAND])

    def named(self, keys: Collection[str]) -> list[str]:
        """The predicates with one of these spellings, if the file uses them or their inverses."""
        seen = self.triples.seen.keys()
        used = {*seen, *(one for one, others in self.inverses.items() if others & seen)}
        return [p for p in sorted(used) if all_spellings([p, *self.labels(p)]).intersection(keys)]

    def pairs(self, predicate: str) -> list[tuple[Node, Node]]:
        """Its own, and those that its inverses imply."""
        inverses = sorted(self.inverses[predicate])
        implied = [(b, a) for inverse in inverses for a, b in self.triples.pairs(inverse)]
        return list(dict.fromkeys(self.triples.pairs(predicate) + implied))

    def points_down(self, predicate: str) -> bool:
        """By its name, by that of a property above it, or as the inverse of one that points up."""
        opposites = [name for other in self.inverses[predicate] for name in self._kin(other)]
        return points_down(self._kin(predicate)) or any(
            name.startswith("broad") or name in IS_A | PART_OF
            for name in map(local_name, opposites)
        )

    def _kin(self, predicate: str) -> list[str]:
        kin: list[Node] = [predicate]
        for node in kin:
            kin += [above for above in self.triples.values(node, _ABOVE) if above not in kin]
        return [name for node in kin for name in (id_of(node), *self.labels(node))]
