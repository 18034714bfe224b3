"""The shared private server starts on the very files that release 1.0.0 wrote."""

import json

import pandas as pd
import pytest

import ontobridge
from tests.neo4j_server import OLD_STORE
from tests.store.samples import rows

pytestmark = pytest.mark.neo4j

SIDES = "old_animals", "old_homes"


def check_whole(store):
    animals, homes = map(store.taxonomy, SIDES)
    assert animals.labels == ["animal", "cat", "Fisch für Kenner"]
    assert animals.edges() == [("A:2", "A:1"), ("A:3", "A:1")]
    assert (animals.replaced, animals.obsolete) == ({"A:20": "A:2"}, {"A:4"})
    assert (animals.report.source, animals.report.version) == ("animals.obo", "2026-01")
    assert homes.labels == ["home", "basket of a puss", ""]
    assert homes.edges() == [("H:2", "H:1"), ("H:3", "H:1")]

    pets = store.annotations("old_animals")
    assert rows(pets) == {
        ("old_tom", "A:2", "IDA", "is"),
        ("old_tom", "A:2", "IEA", "is"),
        ("old_kit", "A:2", "IDA", "resembles"),
        ("old_nemo", "A:3", "IEA", "is"),
        ("old_dory", "A:3", "IDA", "is"),
    }
    assert pets.object_labels.to_pylist() == ["Dory", "Kit", "Nemo", "Tom"]
    residents = pd.read_csv(OLD_STORE / "residents.tsv", sep="\t")
    assert rows(store.annotations("old_homes")) == set(residents.itertuples(index=False))

    then, run = json.loads((OLD_STORE / "rules.json").read_text()), store.rules("old_run")
    assert then["attrs"]["ontobridge"] == "1.0.0" and then["rules"]
    assert (run.to_dict("records"), run.attrs) == (then["rules"], then["attrs"])
    again = ontobridge.mine(*SIDES, store=store, measure="jaccard", min_count=1)
    pd.testing.assert_frame_equal(again[run.columns], run)


def test_its_database_opens_whole_and_a_load_adds_synonyms(private_server, caplog):
    server = private_server
    with ontobridge.connect(server.uri, password=server.password) as store:
        check_whole(store)
        assert "again" not in caplog.text
        ontobridge.match(*SIDES, store=store)
        assert "old_animals was stored by ontobridge 1.0.0" in caplog.text
        assert "`load` it again" in caplog.text

        store.load("old_animals", OLD_STORE / "animals.obo")
        caplog.clear()
        ontobridge.match(*SIDES, store=store)
        assert "old_animals was stored" not in caplog.text
        assert store.taxonomy("old_animals").synonyms == {"A:2": ["puss"]}
        assert store.annotations("old_animals").report.source == "animals.gaf"
        assert store.rules("old_run").attrs["ontobridge"] == "1.0.0"
        assert len(store.rules("old_run")) == store.list().set_index("name")["rules"]["old_run"] > 0
