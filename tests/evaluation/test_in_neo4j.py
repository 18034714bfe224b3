"""The Cypher queries and the arrays give the same answers."""

import json
import random
from dataclasses import asdict
from itertools import product

import numpy as np
import pandas as pd
import pytest

import ontobridge
from ontobridge.api.store import graph_of
from ontobridge.toolkit.evaluation.lineage import Lineage, distance
from tests.evaluation import naive

pytestmark = pytest.mark.neo4j

NAMES = [f"c{number}" for number in range(30)]
GRAPHS = {
    "one": naive.random_graph(1, 24, names=NAMES),
    "two": naive.random_graph(2, 22, names=NAMES),
    "diamonds": naive.diamonds(30),
    "fewer": naive.diamonds(27),
}
TAXONOMIES = {f"evaluation-{name}": naive.taxonomy_of(graph) for name, graph in GRAPHS.items()}
ONE, TWO, DIAMONDS, FEWER = TAXONOMIES


def annotations(name):
    concepts = random.Random(name).choices(TAXONOMIES[name].ids, k=30)
    return pd.DataFrame({"object": [f"o{row % 20}" for row in range(30)], "concept": concepts})


def some_links(left, right, count):
    pairs = random.Random(count).sample(
        list(product(TAXONOMIES[left].ids, TAXONOMIES[right].ids)), count
    )
    return pd.DataFrame(pairs, columns=["antecedent", "consequent"])


@pytest.fixture(scope="module")
def store(neo4j_server):
    login = {"username": neo4j_server.username, "password": neo4j_server.password}
    with ontobridge.connect(neo4j_server.uri, **login) as store:
        for name, taxonomy in TAXONOMIES.items():
            store.load(name, taxonomy, () if name == FEWER else annotations(name))
        yield store
        for name in TAXONOMIES:
            store.drop(name)


@pytest.mark.parametrize("name", [ONE, TWO, DIAMONDS])
def test_pairs_of_concepts(store, name):
    taxonomy, queries = TAXONOMIES[name], graph_of(store).hierarchy(name)
    everything = np.arange(len(taxonomy))
    lineage = Lineage(taxonomy, everything)
    numbers = list(product(everything[:: 1 + len(taxonomy) // 30], repeat=2))
    pairs = [(taxonomy.ids[first], taxonomy.ids[second]) for first, second in numbers]
    assert queries.least_common_subsumers(pairs) == [
        [taxonomy.ids[found] for found in lineage.least_common_subsumers(*pair)] for pair in numbers
    ]
    assert queries.distances(pairs) == [distance(taxonomy, *pair) for pair in numbers]
    assert queries.cla(pairs) == [lineage.cla(one, everything)[other] for one, other in numbers]
    assert list(queries.depths(taxonomy.ids).values()) == list(map(lineage.depth, everything))
    for pair in (pairs[0], pairs[-2]):
        assert ontobridge.relate(name, *pair, store=store) == ontobridge.relate(taxonomy, *pair)


@pytest.mark.parametrize(
    ("names", "options"),
    [((ONE, TWO), {}), ((ONE, TWO), {"normalize": True}), ((FEWER, DIAMONDS), {})],
)
def test_compare(store, names, options):
    measures = ["all", "uc:overlap:own:optimistic", "asub:recall:common:zero"]
    stored = ontobridge.compare(*names, store=store, measures=measures, **options)
    direct = ontobridge.compare(*map(TAXONOMIES.get, names), measures=measures, **options)
    for table in ("scores", "structure", "worst"):
        pd.testing.assert_frame_equal(
            *(getattr(one, table).iloc[:, 1:] for one in (stored, direct))
        )


@pytest.mark.parametrize(
    ("left", "right", "options"),
    [(ONE, TWO, {}), (ONE, DIAMONDS, {"right_root": "top10"})],
)
def test_a_saved_run_scores_as_its_files_do(store, left, right, options):
    rules = ontobridge.mine(left, right, store=store, save="evaluation-run", top=60, **options)
    truth = pd.concat([some_links(left, right, 40), rules.iloc[::7][["antecedent", "consequent"]]])
    files = {"left": TAXONOMIES[left], "right": TAXONOMIES[right], **options}
    files |= {"a": annotations(left), "b": annotations(right)}
    for against in (None, "all"):
        stored = ontobridge.evaluate("evaluation-run", truth, store=store, against=against)
        direct = ontobridge.evaluate(rules, truth, **files, against=against)
        assert stored.truth == direct.truth
        assert (stored.top_k, stored.best_possible) == (direct.top_k, direct.best_possible)
        pd.testing.assert_frame_equal(stored.closest, direct.closest)


def test_the_commands_take_stored_names(cli, store, neo4j_server, monkeypatch, tmp_path):
    for setting in ("uri", "username", "password"):
        monkeypatch.setenv(f"NEO4J_{setting.upper()}", getattr(neo4j_server, setting))
    rules, truth = some_links(ONE, FEWER, 5), some_links(ONE, FEWER, 6)
    store.save("evaluation-plain", rules, left=ONE, right=FEWER)
    truth.to_csv(tmp_path / "truth.csv", index=False)
    scores = json.loads(
        cli("evaluate", "--db", "evaluation-plain", tmp_path / "truth.csv", "--json").stdout
    )
    direct = ontobridge.evaluate(rules, truth, left=TAXONOMIES[ONE], right=TAXONOMIES[FEWER])
    assert scores.items() >= asdict(direct.top_k).items()
    assert scores["truth"]["against"] == "known"
    assert json.loads(cli("compare", "--db", FEWER, DIAMONDS, "--json").stdout)["LR"] == 82 / 91
    related = json.loads(cli("relate", "--db", DIAMONDS, "l29", "r29", "--json").stdout)
    assert (related["least_common_subsumers"], related["cla"]) == (["top29"], 59 / 61)
