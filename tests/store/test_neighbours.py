"""What other people put in the database stays as it is, and changes no result."""

import pytest

from ontobridge import Taxonomy
from ontobridge.api.store import graph_of
from ontobridge.cypher.scope import Scope, ScopeSide
from tests.store.neighbours import move_in, theirs
from tests.store.samples import ANIMALS, contents, load_zoo, traces

pytestmark = pytest.mark.neo4j


def test_their_data_changes_no_result(store, cypher, own):
    left, right, _ = load_zoo(store, own)
    scope = Scope(ScopeSide(store.taxonomy(left)), ScopeSide(store.taxonomy(right)))

    def results():
        asked, tally = graph_of(store).hierarchy(left), graph_of(store).tally(left, right, scope)
        counts = {(a, b, n) for a, *row in tally.rows for b, n in zip(*row, strict=True)}
        pair = [("cat", "fish")]
        answers = asked.cotopies(["cat", "dog", "fish"]), asked.distances(pair), asked.cla(pair)
        return contents(store, own), tally.n, tally.n_a.tolist(), counts, answers

    alone = results()
    move_in(cypher, own)
    assert results() == alone


def test_their_data_outlives_reload_save_and_drop(store, cypher, own):
    left, right, run = load_zoo(store, own)
    ours = contents(store, own)
    move_in(cypher, own)
    before, size = theirs(cypher, own), traces(cypher, own)
    attached = """
        MATCH (:Note {owner: $own})-[:ABOUT]->(cat:Concept)-[:IS_A]->(:Concept {id: 'mammal'})
        MATCH (mammal:Concept:Favourite {taxonomy: $left})
        RETURN cat.id, mammal.comment
    """

    load_zoo(store, own)
    assert (theirs(cypher, own), traces(cypher, own), contents(store, own)) == (before, size, ours)
    assert cypher(attached, own=own, left=left) == [["cat", "warm"]]

    for name in (run, left, right):
        store.drop(name)
    assert (theirs(cypher, own), contents(store, own)) == (before, {})
    assert cypher("RETURN COUNT { (:Ontobridge:Concept {taxonomy: $left}) }", left=left) == [[0]]

    store.load(left, Taxonomy.from_edges(ANIMALS, {"cat": "Katze"}))
    assert theirs(cypher, own) == before
    assert cypher(attached, own=own, left=left) == [["cat", "warm"]]
    assert store.taxonomy(left).labels == ["", "Katze", "", "", ""]

    cypher("MATCH (node {owner: $own}) DETACH DELETE node", own=own)
    cypher("MATCH ()-[link {owner: $own}]->() DELETE link", own=own)
    cypher("MATCH (c:Favourite {taxonomy: $left}) REMOVE c:Favourite, c.comment", left=left)
    store.drop(left)
    assert traces(cypher, own) == (0, 0)
