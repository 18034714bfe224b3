"""Small inputs, and plain views of what is stored."""

import random

import networkx as nx
import pandas as pd

from ontobridge import Annotations, Taxonomy

ANIMALS = [("cat", "mammal"), ("dog", "mammal"), ("mammal", "animal"), ("fish", "animal")]
PLACES = [("house", "land"), ("land", "place"), ("sea", "place")]


def rules(*pairs):
    return pd.DataFrame(pairs, columns=["antecedent", "consequent"])


def pairs(frame):
    return list(zip(frame["antecedent"], frame["consequent"], strict=True))


def load_zoo(store, own):
    """Two taxonomies and a run. Returns their names."""
    left, right, run = own + "animals", own + "places", own + "run"
    tom, nemo = own + "tom", own + "nemo"
    animals = Annotations.from_pairs([(tom, "cat"), (nemo, "fish")])
    places = Annotations.from_pairs([(tom, "house"), (nemo, "sea")])
    store.load(left, Taxonomy.from_edges(ANIMALS), animals)
    store.load(right, Taxonomy.from_edges(PLACES), places)
    store.save(run, rules(("cat", "house"), ("fish", "sea")), left=left, right=right)
    return left, right, run


def rows(annotations):
    return set(annotations.to_frame().itertuples(index=False, name=None))


def contents(store, own):
    """All that our own commands can see under one test's names."""
    found = {}
    for name, kind in store.list()[["name", "kind"]].to_numpy():
        if name.startswith(own) and kind == "run":
            found[name] = pairs(store.rules(name))
        elif name.startswith(own):
            found[name] = store.taxonomy(name).edges(), rows(store.annotations(name))
    return found


def traces(cypher, own):
    """How many nodes and relationships one test has in the database, seen or not."""
    query = """
        MATCH (node:Ontobridge) WHERE coalesce(node.taxonomy, node.name, node.id) STARTS WITH $own
        RETURN count(node), sum(COUNT { (node)-->() })
    """
    return tuple(cypher(query, own=own)[0])


def random_dag(seed, size, roots=3):
    """Edges point from child to parent."""
    chance = random.Random(seed)
    ids = [f"c{number}" for number in chance.sample(range(size), size)]
    graph = nx.DiGraph()
    graph.add_nodes_from([*ids, "alone"])
    for place, child in list(enumerate(ids))[roots:]:
        parents = chance.sample(ids[:place], chance.choice([1, 1, 2, 3]))
        graph.add_edges_from((child, parent) for parent in parents)
    return graph


def diamonds(count):
    graph = nx.DiGraph()
    for level in range(count):
        for side in ("left", "right"):
            nx.add_path(graph, [f"joint{level + 1}", f"{side}{level}", f"joint{level}"])
    return graph


def taxonomy_of(graph):
    return Taxonomy.from_edges(graph.edges, dict.fromkeys(graph, ""))


def above(graph, concept):
    return nx.descendants(graph, concept) | {concept}


def below(graph, concept):
    return nx.ancestors(graph, concept) | {concept}
