"""Small tasks whose answers can be worked out on paper, and a way to read a report's data."""

import json
import re

import pandas as pd

from ontobridge import Taxonomy

HOSTILE = [
    "<script>alert(1)</script>",
    "</script><img src=x onerror=alert(2)>",
    "<!--<script>",
    "$x$ & $\\bad{$",
    "'}) DETACH DELETE n //",
    '" onfocus="alert(3)',
    "{{ 7 * 7 }}",
]
FORMULA = '=HYPERLINK("x", "<b>y</b>"); +1'


def annotations(**objects_of):
    rows = [(str(o), concept) for concept, objects in objects_of.items() for o in objects]
    return pd.DataFrame(rows, columns=["object", "concept"])


def animals():
    """Ten objects. A bat is both a mammal and a flier, and two of the three bats live in caves."""
    edges = [("mammal", "animal"), ("flier", "animal"), ("bat", "mammal"), ("bat", "flier")]
    edges += [("dog", "mammal"), ("owl", "flier"), ("fruit_bat", "bat")]
    left = Taxonomy.from_edges(edges, {"bat": "Chiroptera", "owl": "Strigiformes"})
    right = Taxonomy.from_edges([(home, "place") for home in ("cave", "house", "tree")])
    a = annotations(bat=[0, 1], fruit_bat=[2], dog=[3, 4, 5, 6], owl=[7, 8, 9])
    b = annotations(cave=[0, 1, 3, 7], house=[4, 5, 6], tree=[2, 8, 9])
    return left, right, a, b


GENES = ["TP53", "TP53BP1", "BRCA1", HOSTILE[1], "=1+1", "ATM", "INS", "GCK", "SEPT2", "PDX1"]


def genes():
    """Ten named genes. The first five have `repair`, its one child, and two diseases between them.

    Of those, the first four have `tumour`, and the fifth is the exception.
    """
    labels = {"F:1": "process", "F:2": "repair", "F:3": "mismatch repair", "F:4": FORMULA}
    left = Taxonomy.from_edges([("F:2", "F:1"), ("F:3", "F:2"), ("F:4", "F:1")], labels)
    labels = {"00": "disease", "01": "tumour", "02": HOSTILE[0]}
    right = Taxonomy.from_edges([("01", "00"), ("02", "00")], labels)
    objects = {"object": [f"gene{number}x" for number in range(10)], "object_label": GENES}
    a = pd.DataFrame({**objects, "concept": ["F:3"] * 5 + ["F:4"] * 5})
    diseases = ["OMIM:1"] * 3 + ["OMIM:2"] + ["OMIM:3"] * 6
    b = pd.DataFrame({**objects, "concept": ["01"] * 4 + ["02"] * 6, "disease_id": diseases})
    return left, right, a, b


def chain(length):
    """One object on each concept of a chain, on both sides."""
    ids = [f"c{number}" for number in range(length)]
    taxonomy = Taxonomy.from_edges(zip(ids[1:], ids, strict=False))
    flat = Taxonomy.from_edges([("deepest", "any")])
    a = annotations(**{concept: [number] for number, concept in enumerate(ids)})
    return taxonomy, flat, a, annotations(any=range(length), deepest=[length - 1])


def data_of(path, block="data"):
    found = re.search(
        f'id="{block}" type="application/json">(.*?)</script>', path.read_text("utf-8")
    )
    return found and json.loads(found[1])
