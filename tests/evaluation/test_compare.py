"""`compare` and `relate`, as library calls and as commands."""

import io
import json

import pandas as pd
import pytest

import ontobridge
from ontobridge import OntobridgeError, Taxonomy
from tests.terminal import on_terminal

REFERENCE = "id\tparent\ncar\tvehicle\nbike\tvehicle\ntandem\tbike\nvehicle\tthing\ncup\tthing\n"
LEARNED = """isa(car, vehicle) = 0.9
isa(bike, vehicle) = 0.6
isa(tandem, car) = 0.3
isa(vehicle, thing)
isa(thing, car) = 0.1
isa(mug, thing) = 0.2
"""


@pytest.fixture
def files(tmp_path):
    (tmp_path / "learned.txt").write_text(LEARNED)
    (tmp_path / "reference.tsv").write_text(REFERENCE)
    return tmp_path / "learned.txt", tmp_path / "reference.tsv"


def table(text):
    return pd.read_csv(io.StringIO(text), sep="\t", keep_default_na=False)


def test_json_is_flat_and_has_every_named_measure(cli, data, tmp_path):
    thesis = json.loads((data / "hierarchy_cases.json").read_text())
    for name in ("fig10_comp2", "fig10_ref"):
        edges = pd.DataFrame(thesis["hierarchies"][name], columns=["id", "parent"])
        edges.to_csv(tmp_path / f"{name}.csv", index=False)
    scores = json.loads(
        cli("compare", tmp_path / "fig10_comp2.csv", tmp_path / "fig10_ref.csv", "--json").stdout
    )
    assert not any(isinstance(value, dict | list) for value in scores.values())
    assert {"SM_learned", "SM_reference", "TF'_ov_cl", "flat_TF'_csc"} <= scores.keys()
    assert (scores["learned_concepts"], scores["reference_concepts"]) == (9, 7)
    for case in thesis["cases"]:
        if case["learned"] == "fig10_comp2":
            printed = {key: round(100 * scores[key], 2) for key in case["expected"]}
            assert printed == case["expected"]


def test_taxi_has_its_published_edge_f1(shared):
    text = shared / "data/text"
    result = ontobridge.compare(text / "run_TAXI_science.taxo.gz", text / "gold_science.taxo.gz")
    assert round(100 * result.scores["edge_f1"].item(), 1) == 36.7


def test_the_flat_control_scores_53_on_wordnet_food(shared):
    food = shared / "data/text/wordnet-food-reference.tsv.gz"
    assert round(100 * ontobridge.compare(food, food).control["TF'_csc"]) == 53


def test_the_control_keeps_several_roots_apart():
    reference = Taxonomy.from_edges(["ba", "cb", "yx"])
    control = ontobridge.compare(reference, reference).control
    assert (control["edge_precision"], control["TP_csc"]) == (2 / 3, 1)


def test_the_sweep_drops_edges_below_each_threshold_and_their_concepts(cli, files):
    sweep = table(cli("compare", *files, "--sweep").stdout).set_index("threshold")
    assert list(sweep["edges"]) == [6, 6, 5, 4, 3, 3, 3, 2, 2, 2, 1]
    assert list(sweep["concepts"]) == [6, 6, 6, 5, 4, 4, 4, 3, 3, 3, 2]
    assert list(sweep["loops"][:0.2]) == [3, 3, 0]
    alone = ontobridge.compare(*files, threshold=0.6).scores
    assert alone["TF'_csc"].item() == pytest.approx(sweep["TF'_csc"][0.6]) == 0.8


def test_the_worst_placed_concept_comes_with_both_its_parents(cli, files):
    worst = table(cli("compare", *files, "--normalize", "--worst", 10).stdout)
    assert list(worst["concept"]) == ["tandem", "bike", "car"]
    assert worst.iloc[0, 3:].tolist() == pytest.approx([0.5, 2 / 3, 2 / 3, 1, 1, "car", "bike"])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("lexicon.tsv", "learned\treference\nmug\tcup\n"),
        (
            "lexicon.xml",
            '<mapping><concept value="cup"><wikiarticle title="mug"/></concept></mapping>',
        ),
    ],
)
def test_a_lexicon_maps_learned_terms(files, tmp_path, name, text):
    (tmp_path / name).write_text(text)
    scores = ontobridge.compare(*files, lexicon=tmp_path / name).scores.iloc[0]
    assert (scores["LP"], scores["LR"], scores["edge_recall"]) == (1, 1, 4 / 5)


def test_a_lexicon_merges_and_splits_terms():
    learned = Taxonomy.from_edges([("auto", "motorcar"), ("motorcar", "top"), ("pair", "top")])
    reference = Taxonomy.from_edges([("car", "top"), ("one", "top"), ("two", "top")])
    lexicon = pd.DataFrame(
        {"learned": ["auto", "motorcar", "pair", "pair"], "reference": ["car", "car", "one", "two"]}
    )
    result = ontobridge.compare(learned, reference, lexicon=lexicon)
    assert result.scores["edge_f1"].item() == 1
    assert result.provenance["inputs"][0]["noticed"] == {
        "concepts merge with another of the same name": 1,
        "concepts are renamed by the lexicon": 3,
    }


def test_labels_match_whatever_their_case_and_the_error_offers_them():
    learned = Taxonomy.from_edges([("t  cell", "Cell"), ("cafe\u0301", "Cell")])
    labels = {"C:1": "cell", "C:2": "T cell", "C:3": "café"}
    reference = Taxonomy.from_edges([("C:2", "C:1"), ("C:3", "C:1")], labels)
    assert ontobridge.compare(learned, reference, match="label").scores["edge_f1"].item() == 1
    with pytest.raises(OntobridgeError, match=r"no concept in common.*match=.label., by which 3"):
        ontobridge.compare(learned, reference)


def test_several_hierarchies_in_one_call(cli, files, tmp_path):
    learned, reference = files
    records = json.loads(cli("compare", learned, reference, reference, "--json").stdout)
    assert [record["edge_recall"] for record in records] == [3 / 5, 1]
    assert records[1]["TP_ov_cl"] is None
    cli("compare", learned, reference, reference, "-o", tmp_path / "scores.csv")
    assert list(pd.read_csv(tmp_path / "scores.csv")["edge_recall"]) == [3 / 5, 1]


def test_a_json_file_holds_the_whole_result(cli, files, tmp_path):
    cli("compare", *files, "--sweep", "--normalize", "-o", tmp_path / "all.json")
    whole = json.loads((tmp_path / "all.json").read_text())
    assert (len(whole["sweep"]), whole["worst"][0]["concept"]) == (11, "tandem")
    assert whole["provenance"]["inputs"][0]["left_out"] == {"edges that close a cycle": 1}


def test_swapped_edges_get_a_warning_since_cotopies_cannot_tell(caplog):
    result = ontobridge.compare(
        Taxonomy.from_edges(["ab", "bc"]), Taxonomy.from_edges(["ba", "cb"])
    )
    assert result.scores[["TF_csc", "edge_f1"]].iloc[0].tolist() == [1, 0]
    assert "2 edges run against the reference's" in caplog.text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--measure", "cscc"], "Did you mean csc"),
        (["--measure", "sc:overlap:own"], "build one as"),
        (["--threshold", "2"], "no edge has a confidence of 2 or more"),
        (["-o", "scores.docx"], "extension names no format"),
    ],
)
def test_mistakes_are_explained(cli, files, options, message):
    assert message in cli("compare", *files, *options, code=1).stderr


def test_hierarchies_with_nothing_in_common(cli, files, tmp_path):
    (tmp_path / "other.tsv").write_text("id\tparent\nx\ty\n")
    assert "no concept in common" in cli("compare", tmp_path / "other.tsv", files[1], code=1).stderr


def test_a_terminal_leads_with_the_recommended_measures_and_shows_the_control(files):
    screen = on_terminal("compare", *files, "--sweep", "--worst", 2, "--normalize")
    names = [line.split()[0] for line in screen.splitlines()[4:9]]
    assert names == ["csc", "sc", "ov_csc", "direct", "terms"]
    assert "direct edges 60.0 60.0 60.0 40.0" in screen
    assert "tandem car bike 50.0 1 1" in screen
    assert "0.6 4 0 100.0 66.7 75.0 80.0" in screen


def test_relate(cli, files):
    related = json.loads(cli("relate", files[1], "tandem", "car", "--json").stdout)
    assert related["least_common_subsumers"] == ["vehicle"]
    assert (related["distance"], related["cla"]) == (3, 2 / 5)
    assert related["depths"] == {"tandem": 3, "car": 2, "vehicle": 1}
    assert related["cotopies"]["car"] == ["car", "thing", "vehicle"]
    assert related["upward_cotopies"]["car"] == ["thing", "vehicle"]
    assert "cla\t\t0.4\ndistance\t\t3\n" in cli("relate", files[1], "tandem", "car").stdout
    assert "CLA 0.4, distance 3" in on_terminal("relate", files[1], "tandem", "car")
    assert "'van' is not in this" in cli("relate", files[1], "van", "car", code=1).stderr


def test_concepts_under_different_roots_are_unrelated():
    related = ontobridge.relate(Taxonomy.from_edges(["ba", "yx"], {"b": "Bee"}), "bee", "y")
    assert (related.first, related.least_common_subsumers) == ("b", [])
    assert (related.distance, related.cla) == (None, 0)
