"""Predicates and confidences, as every mapping format has them."""

from typing import Any

import numpy as np
import pandas as pd

from ontobridge.toolkit.errors import OntobridgeError
from ontobridge.toolkit.identifiers import PLAIN, from_iri, to_iri

WEAK_PREDICATE = "skos:relatedMatch"
PREFIXES = {
    "owl": "http://www.w3.org/2002/07/owl#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "semapv": "https://w3id.org/semapv/vocab/",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "oboInOwl": "http://www.geneontology.org/formats/oboInOwl#",
}
_SKOS_MATCHES = ("relatedMatch", "closeMatch", "exactMatch", "broadMatch", "narrowMatch")


def checked_predicate(predicate: str | None) -> str:
    """A CURIE or an IRI. The SKOS names may come without their prefix."""
    predicate = from_iri(predicate or WEAK_PREDICATE)
    for prefix, namespace in PREFIXES.items():
        predicate = predicate.replace(namespace, f"{prefix}:")
    predicate = f"skos:{predicate}" if predicate in _SKOS_MATCHES else predicate
    prefix, _, name = predicate.partition(":")
    if to_iri(predicate).startswith(PLAIN) or (prefix == "skos" and name not in _SKOS_MATCHES):
        known = ", ".join(f"skos:{name}" for name in _SKOS_MATCHES)
        fix = f"Give a CURIE or an IRI, such as {known}."
        raise OntobridgeError(f"{predicate!r} is no mapping predicate", fix=fix)
    return predicate


def rule_confidence(rules: pd.DataFrame) -> Any:
    """The share of the antecedent's objects that have the consequent."""
    if "n_ab" in rules and "n_a" in rules:
        return rules["n_ab"].to_numpy(float) / np.maximum(rules["n_a"].to_numpy(float), 1)
    return None
