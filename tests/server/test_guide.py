"""Every query of the guide, on a graph that is small enough to work out by hand."""

from itertools import pairwise
from urllib.parse import parse_qs, unquote, urlsplit

import neo4j
import pandas as pd
import pytest

import ontobridge
from ontobridge import Annotations, Taxonomy
from ontobridge.api.browser import browser_link
from ontobridge.cli.db import _in_short
from ontobridge.server.browser import guide

pytestmark = pytest.mark.neo4j

# Above `pet` and below `cat` there are a billion paths, so a query must not follow each.
ABOVE = ["pet", *(f"up{n}" for n in range(30))]
BELOW = [*(f"down{n}" for n in range(30)), "cat"]
DIAMONDS = [
    edge
    for low, high in [*pairwise(ABOVE), *pairwise(BELOW)]
    for side in (f"{low}a", f"{low}b")
    for edge in [(low, side), (side, high)]
]
PETS = [("cat", "pet"), ("dog", "pet"), *DIAMONDS]
FOODS = [("fish", "food"), ("bone", "food"), ("tuna", "fish")]
IS = {"tom": "down0", "kit": "cat", "rex": "dog", "max": "dog"}
EATS = {"tom": "tuna", "kit": "fish", "rex": "bone", "max": "fish"}
RUNS = {
    "first": [("cat", "fish"), ("dog", "bone"), ("pet", "fish"), ("down0", "tuna")],
    "second": [("cat", "fish"), ("pet", "fish"), ("dog", "food")],
}
PARAMETERS = {"run": "first", "other": "second", "rank": 1, "concept": "cat"}
AWKWARD_NAMES = [
    "'}) DETACH DELETE a //",
    'R&D #1; "100%" + $run',
    "ends in \\",
    "\\u0027 \\' %26 é 🧬",
]


def save(store, name, pairs):
    rules = pd.DataFrame(pairs, columns=["antecedent", "consequent"]).assign(score=0.5)
    store.save(name, rules, left="pets", right="foods")


@pytest.fixture(scope="module")
def driver(neo4j_server):
    auth = neo4j_server.username, neo4j_server.password
    with neo4j.GraphDatabase.driver(neo4j_server.uri, auth=auth) as driver:
        yield driver


@pytest.fixture(scope="module")
def store(driver):
    store = ontobridge.connect(driver)
    for name, edges, objects in [("pets", PETS, IS), ("foods", FOODS, EATS)]:
        labels = {concept: concept.upper() for edge in edges for concept in edge}
        store.load(
            name, Taxonomy.from_edges(edges, labels), Annotations.from_pairs(objects.items())
        )
    for name, pairs in RUNS.items():
        save(store, name, pairs)
    yield store
    store.drop("pets")
    store.drop("foods")


@pytest.fixture
def ask(driver, store):
    def run(query, **parameters):
        result = driver.execute_query(neo4j.Query(query, timeout=60), PARAMETERS | parameters)
        return [tuple(record) for record in result.records]

    return run


@pytest.fixture
def connected(neo4j_server, store, monkeypatch):
    for name in ("uri", "username", "password"):
        monkeypatch.setenv(f"NEO4J_{name.upper()}", getattr(neo4j_server, name))


def ends(relationships):
    return [(each.start_node["id"], each.end_node["id"]) for each in relationships]


def test_runs(ask):
    rows = [row[:3] for row in ask(guide()["runs"].query) if row[0] in RUNS]
    assert sorted(rows) == [("first", "pets", "foods"), ("second", "pets", "foods")]


def test_top_rules(ask):
    [(rules, concepts, edges)] = ask(guide()["top_rules"].query, run="second")
    assert ends(rules) == RUNS["second"]
    above = [edge for edge in PETS if not edge[0].startswith("down")] + [("fish", "food")]
    assert sorted(ends(edges)) == sorted(above)
    assert {concept["id"] for concept in concepts} == {id_ for edge in above for id_ in edge}


@pytest.mark.parametrize(("concept", "ranks"), [("cat", [1, 4]), ("fish", [1, 3, 4]), ("no", [])])
def test_subtree(ask, concept, ranks):
    rows = ask(guide()["subtree"].query, concept=concept)
    assert [(a["id"], b["id"]) for a, _, b in rows] == [RUNS["first"][rank - 1] for rank in ranks]


def test_parent_rules(ask):
    assert ask(guide()["parent_rules"].query) == [
        ("cat", "CAT", "fish", "FISH", 2, 1, 0.5),
        ("pet", "PET", "fish", "FISH", 3, 3, 0.5),
        ("cat", "CAT", "food", "FOOD", 2, None, None),
    ]


def test_objects(ask):
    rows = [(id_, left, right) for id_, _, left, right in ask(guide()["objects"].query)]
    assert rows == [("kit", ["CAT"], ["FISH"]), ("tom", ["DOWN0"], ["TUNA"])]


def test_difference(ask):
    assert [(row[0], row[2], *row[4:]) for row in ask(guide()["difference"].query)] == [
        ("dog", "bone", 2, None),
        ("pet", "fish", 3, 2),
        ("down0", "tuna", 4, None),
        ("dog", "food", None, 3),
    ]


def test_no_query_is_left_untested():
    # `parameters` is a command of Browser, and test_browser.py runs it there.
    assert [name for name in guide() if f"test_{name}" not in globals()] == ["parameters"]


@pytest.mark.parametrize("name", AWKWARD_NAMES)
def test_a_runs_name_stays_text_in_the_link(ask, store, name):
    save(store, name, [("dog", "tuna")])
    link = browser_link(store, name)
    [query] = parse_qs(urlsplit(link).query)["arg"]
    assert unquote(link).partition("&arg=")[2] == query and not {"&", "#", ";"} & set(query)
    [(rules, *_)] = ask(query)
    assert [rule["run"] for rule in rules] == [name]


@pytest.mark.usefixtures("connected")
def test_runs_are_listed_exported_opened_and_dropped(
    cli, store, neo4j_server, tmp_path, monkeypatch
):
    save(store, "third", RUNS["second"])
    assert "third\trun" in cli("db", "list").stdout
    short = _in_short(store.list()).set_index("name")
    assert list(short.loc["third", ["size", "origin"]]) == ["3 rules", "pets → foods"]
    assert short.loc["foods", "size"] == "4 concepts, 3 edges, 4 annotations"

    cli("db", "export", "third", "-o", tmp_path / "rules.csv")
    written = pd.read_csv(tmp_path / "rules.csv", comment="#")
    assert list(zip(written.antecedent, written.consequent, strict=True)) == RUNS["second"]
    assert "2\tpet\tfish\t0.5" in cli("db", "export", "third").stdout

    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    link = cli("db", "open", "third", "--print").stdout.strip()
    assert "{run: 'third'}" in unquote(link) and not opened
    cli("db", "open", "third")
    assert opened == [link]
    assert link.startswith(f"http://{urlsplit(neo4j_server.uri).hostname}:7474/browser/?dbms=bolt")

    cli("db", "drop", "third")
    assert "third" not in cli("db", "list").stdout
    for command in ("open", "export", "drop"):
        assert "named 'third'" in cli("db", command, "third", code=1).stderr
