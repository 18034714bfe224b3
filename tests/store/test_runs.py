"""Rules are saved, listed, read back and dropped."""

import numpy as np
import pandas as pd
import pytest

from ontobridge import OntobridgeError, Taxonomy
from ontobridge.cypher import reading, staging
from tests.store.samples import ANIMALS, contents, load_zoo, pairs, rules, traces

pytestmark = pytest.mark.neo4j


def scored(left, right):
    frame = pd.DataFrame(
        {
            "rank": [1, 2, 3, 4],
            "antecedent": ["fish", "cat", "fish", "dog"],
            "antecedent_label": ["", "Katze", "", ""],
            "consequent": ["sea", "house", "place", "sea"],
            "consequent_label": ["", "", "", ""],
            "score": [np.inf, 1 / 3, -np.inf, np.nan],
            "n_ab": [3_000_000_000, 2, 1, 1],
            "p_value": [0.0, 5e-324, 1.0, 1.0],
            "true": [True, False, False, True],
            "note": [None, None, "odd", "1"],
            "votes": pd.array([2**60 + 1, None, 0, 1], "Int64"),
        }
    )
    options = {"left": left, "right": right, "measure": "sebag", "left_root": ["animal"]}
    frame.attrs = {"ontobridge": "1.0.0", "options": options, "inputs": [{"sha256": "abc"}]}
    return frame


@pytest.mark.parametrize("batched", [False, True])
def test_a_run_comes_back_exactly(store, cypher, own, monkeypatch, batched):
    left, right, run = load_zoo(store, own)
    store.load(left, Taxonomy.from_edges(ANIMALS, {"cat": "Katze"}))
    frame = scored(left, right)
    if batched:
        monkeypatch.setattr(staging, "ROWS_AT_ONCE", 1)
        monkeypatch.setattr(reading, "RULES_AT_ONCE", 1)
    store.save(run, (frame[:2], frame[2:2], frame[2:]) if batched else frame)
    pd.testing.assert_frame_equal(store.rules(run), frame, check_exact=True)
    assert store.rules(run).attrs == frame.attrs

    query = "MATCH ()-[r:GAR {run: $run}]->() RETURN r.measure, r.score ORDER BY r.rank"
    assert cypher(query, run=run) == [["sebag", s] for s in (np.inf, 1 / 3, -np.inf, None)]
    listed = store.list().set_index("name")
    facts = ["kind", "rules", "left", "right", "measure"]
    assert listed.loc[run, facts].tolist() == ["run", 4, left, right, "sebag"]
    assert listed.loc[left, ["concepts", "edges", "annotations"]].tolist() == [5, 4, 2]


def test_unranked_batches_keep_their_order_and_widen_their_types(store, own):
    left, right, run = load_zoo(store, own)
    batches = [rules(("fish", "sea")).assign(x=1), rules(("cat", "land")).assign(x=1.5, y=[[7]])]
    store.save(run, iter(batches), left=left, right=right)
    found = store.rules(run).fillna("none").to_numpy().tolist()
    assert found == [[1, "fish", "sea", 1.0, "none"], [2, "cat", "land", 1.5, "[7]"]]


def test_an_empty_run_replaces_and_dropping_leaves_the_rest(store, cypher, own):
    left, right, run = load_zoo(store, own)
    nodes, links = traces(cypher, own)
    store.save(run, [], left=left, right=right)
    assert pairs(store.rules(run)) == []
    empty = scored(left, right).drop(columns="votes")[:0]
    store.save(run, empty)
    pd.testing.assert_frame_equal(store.rules(run), empty)
    store.drop(run)
    assert set(contents(store, own)) == {left, right}
    assert traces(cypher, own) == (nodes - 1, links - 2)


def test_bad_rules_change_nothing(store, cypher, own):
    left, right, run = load_zoo(store, own)
    before, good = (contents(store, own), traces(cypher, own)), rules(("dog", "land"))
    mistakes = {
        f"antecedents that are not in '{left}': 'sea'; and consequents": rules(("sea", "fish")),
        "consequents that are not in .*: (None|nan)": rules(("cat", None)),
        "need the columns antecedent and consequent": pd.DataFrame({"a": [1]}),
        "'run' is repeated, empty or reserved": good.assign(run=1),
    }
    for message, bad in mistakes.items():
        with pytest.raises(OntobridgeError, match=message):
            store.save(run, [good, bad], left=left, right=right)
    with pytest.raises(OntobridgeError, match="left= and right="):
        store.save(run, good)
    assert (contents(store, own), traces(cypher, own)) == before
