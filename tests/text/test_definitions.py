import random

import networkx as nx
import pytest

from ontobridge import OntobridgeError, learn
from tests.text.tables import dictionary, edges, export, texts


@pytest.mark.parametrize(
    ("gloss", "genus"),
    [
        ("a small open boat with oars", "boat"),
        ("any of several large wading birds of warm regions", "bird"),
        ("a kind of type of hat", "hat"),
        ("one of the two bones of the forearm", "bone"),
        ("a trade name for a plastic", "plastic"),
        ("(nautical) a rope (usually thin) used for hoisting", "rope"),
        ("<networking> A {protocol} for mail. It is old.", "protocol"),
        ("1. <law> /gaj'it/ or /gad/ (From Fr. Gage) In law, a pledge of land.", "pledge"),
        ("a character set predating others", "character set"),
        ("a prime number of a special form", "number"),
        ("any of a number of fast ships", "ship"),
        ("{Acme}'s term for a link", "link"),
        pytest.param("a box, " + "widget " * 10_000, "box", id="a long run of nouns"),
        ("a light, strong and cheap alloy; used in aircraft", "alloy"),
        ("a hut or cabin in the hills", "hut|cabin"),
        ("a steel or copper pipe", "copper pipe"),
        ("a two- or three-legged stool", "stool"),
        ("wood cut from a tree", "wood"),
        ("a truck carrying coal", "truck"),
        ("a sailor's knife", "knife"),
        ("a nocturnal mammal native to Asia", "mammal"),
        ("A gadget is a device that is new.", "device"),
        ("a tool that is a gadget", "tool"),
    ],
)
def test_the_genus_of_a_gloss(gloss, genus):
    found = edges(learn("head", dictionary({"gadget": gloss})))
    assert found == {("gadget", parent) for parent in genus.split("|")}


def test_a_genus_is_the_longest_headword_by_any_of_its_names():
    entries = {
        "stringed instrument|chordophone": "an instrument with strings",
        "lute": "any of various old stringed instruments",
        "harp": "a large chordophone",
        "instrument": "",
    }
    assert edges(learn("head", dictionary(entries))) == {
        ("stringed instrument", "instrument"),
        ("lute", "stringed instrument"),
        ("harp", "stringed instrument"),
    }


def test_an_acronym_is_not_the_word_that_it_spells():
    entries = {"METAL": "a language", "tin": "a soft metal", "dialect": "a kind of METAL"}
    assert edges(learn("auto", dictionary(entries))) == {("dialect", "METAL")}
    old_style = {"MINERAL": "a substance", "TIN": "a soft mineral"}
    assert edges(learn("auto", dictionary(old_style))) == {("TIN", "MINERAL")}


PAGES = {
    "Otter": "In zoology, the '''otter''' (''Lutra'') is a playful [[mammal]].\n\n"
    "Otters are swimmers. The enemy of the otter is the wolf. Otters are found in rivers.",
    "Mammal": "'''Mammals''' are a class of [[beast]]s.",
    "Animal": "The word has many senses.",
    "Beast": "#REDIRECT [[Animal]]",
}


def test_the_three_scopes_of_an_encyclopedia(tmp_path):
    (path := tmp_path / "wiki.xml").write_text(export(PAGES))
    first = {("Otter", "Mammal"), ("Mammal", "Animal")}
    assert edges(learn("head", path)) == edges(learn("auto", path)) == first
    assert edges(learn("head", path, scope="title")) == first | {("Otter", "swimmer")}
    everything = first | {("Otter", "swimmer"), ("Otter", "wolf")}
    assert edges(learn("head", path, scope="article")) == everything


def test_the_cascade():
    entries = {
        "tool": "a thing that helps, unlike a saw",
        "saw": "a tool with teeth",
        "power saw": "a saw with a motor",
        "jigsaw": "a power scroll saw",
        "bow saw": "a frame that holds a blade",
        "hand saw": "a small tool",
        "vise": "a device that holds a tool",
        "fastener": "a thing that joins",
        "nail": "a thin fastener",
        "zither": "a box with strings",
    }
    table = learn("auto", dictionary(entries))
    assert set(zip(table["id"], table["parent"], table["rule"], strict=True)) == {
        ("tool", "", ""),
        ("saw", "tool", "head"),
        ("power saw", "saw", "head"),
        ("jigsaw", "power saw", "head"),
        ("bow saw", "saw", "name"),
        ("hand saw", "saw", "name"),
        ("vise", "tool", "mention"),
        ("fastener", "", ""),
        ("nail", "fastener", "head"),
        ("zither", "", ""),
    }
    more = entries | {f"tool{number}": "a tool" for number in range(9)}
    assert ("fastener", "tool") in edges(learn("auto", dictionary(more)))
    assert ("fastener", "tool") not in edges(learn("auto", dictionary(more), threshold=0.2))


@pytest.mark.parametrize("seed", range(5))
def test_auto_has_no_cycle_however_circular_the_dictionary(seed):
    pick = random.Random(seed).choice
    terms = [f"{kind}{noun}" for kind in ("", "iron ", "toy ") for noun in ("box", "cup", "jar")]
    table = dictionary({term: f"a {pick(terms)} for a {pick(terms)}" for term in terms})
    homonyms = dictionary({term: f"a thing like a {pick(terms)}" for term in terms})
    found = edges(learn("auto", [table, homonyms], keep_cycles=True))
    assert found and nx.is_directed_acyclic_graph(nx.DiGraph(found))


def test_auto_falls_back_on_patterns_in_running_text():
    corpus = texts("We saw birds such as owls. The problem is money.").assign(title="A walk")
    assert edges(learn("auto", corpus)) == {("owl", "bird")}


def test_an_ontology_gives_its_definitions_and_not_its_edges(tmp_path):
    (path := tmp_path / "a.obo").write_text(
        "[Term]\nid: X:1\nname: cell\n\n"
        '[Term]\nid: X:2\nname: neuron\ndef: "A cell that fires." []\n'
        '\n[Term]\nid: X:3\nname: glia\ndef: "Glue." []\nis_a: X:1\n'
    )
    table = learn("auto", path)
    assert edges(table) == {("X:2", "X:1")}
    assert table["label"].tolist() == ["cell", "neuron", "glia"]


@pytest.mark.parametrize("method", ["head", "arcrank"])
def test_texts_without_titles_are_refused(method):
    with pytest.raises(OntobridgeError, match="needs documents with titles"):
        learn(method, texts("An owl is a bird."))


@pytest.mark.parametrize(
    ("method", "domain", "taxonomic", "direct"),
    [("head", "food", 55, 46), ("auto", "food", 72, 53), ("auto", "vehicle", 92, 84)],
)
def test_quality_on_wordnet(shared, method, domain, taxonomic, direct):
    from benchmarks.text import hierarchy_scores
    from tests.formats.checks import read_hierarchy

    learned = learn(method, shared / f"data/text/wordnet-{domain}-dictionary.tsv.gz")
    reference = read_hierarchy(shared / f"data/text/wordnet-{domain}-reference.tsv.gz")
    scores = hierarchy_scores(learned, reference)
    assert scores[0] >= taxonomic and scores[1] >= direct
