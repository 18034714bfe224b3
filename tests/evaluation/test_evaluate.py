"""`evaluate` and `benchmark`, as library calls and as commands."""

import io
import json
import random
from dataclasses import asdict
from itertools import permutations, product
from statistics import mean

import pandas as pd
import pytest

import ontobridge
from ontobridge import Taxonomy
from ontobridge.api.links import read_links
from ontobridge.toolkit.evaluation.truth import Numbering, ranking
from tests.evaluation import naive
from tests.terminal import on_terminal

LEFT = Taxonomy.from_edges(["ba", "ca", "db"])
RIGHT = Taxonomy.from_edges(["xw", "yw", "zx"])
FILES = {
    "left.tsv": "id parent,b a,c a,d b",
    "right.tsv": "id parent,x w,y w,z x",
    "a.tsv": "object concept,1 d,2 d,3 b,4 c",
    "b.tsv": "object concept,1 z,2 z,3 x,4 y",
    "truth.tsv": "antecedent consequent,d z,c y,c z,q z,d z",
    "rules.tsv": "antecedent consequent score,d z 0.9,b x 0.5,c y 0.5,a w 0.1",
}


def links(pairs, **columns):
    return pd.DataFrame(map(tuple, pairs), columns=["antecedent", "consequent"]).assign(**columns)


def evaluate(rules, truth, **options):
    return ontobridge.evaluate(rules, links(truth), left=LEFT, right=RIGHT, **options)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for name, rows in FILES.items():
        (tmp_path / name).write_text(rows.replace(" ", "\t").replace(",", "\n") + "\n")
    monkeypatch.chdir(tmp_path)
    return tmp_path


EVALUATE = ["evaluate", "rules.tsv", "truth.tsv", "--left", "left.tsv", "--right", "right.tsv"]
ANNOTATIONS = ["-a", "a.tsv", "-b", "b.tsv"]
BENCHMARK = ["benchmark", "left.tsv", "right.tsv", *ANNOTATIONS, "--truth", "truth.tsv"]


@pytest.mark.parametrize("seed", range(6))
def test_both_settings_follow_the_definitions(seed):
    chance = random.Random(seed)
    left, right = naive.random_graph(seed, 7), naive.random_graph(seed + 9, 6)
    pairs = list(product(left, right))
    true, rules = chance.sample(pairs, 10), chance.sample(pairs, chance.choice([6, 30]))
    result = ontobridge.evaluate(
        links(rules), links(true), left=naive.taxonomy_of(left), right=naive.taxonomy_of(right)
    )
    sizes = range(1, len(rules) + 1)
    best = max(sizes, key=lambda size: len(set(rules[:size]) & set(true)) / (size + len(true)))
    for scores, size in ((result.top_k, 10), (result.best_possible, best)):
        assert asdict(scores) == pytest.approx(naive.rule_scores(left, right, true, rules[:size]))
    assert list(result.curve["rank"]) == [rank for rank in sizes if rules[rank - 1] in true]


def test_the_shortest_of_equally_good_prefixes_is_best():
    assert evaluate(links(["dz", "aw", "ax", "cy"]), ["dz", "cy"]).best_possible.found == 1


def test_the_expected_f1_is_the_mean_over_all_orders_of_the_tie():
    truth, tied = ["dz", "cy", "bx"], ["cy", "aw", "bx", "ax", "ay"]
    tie = evaluate(links(["dz", *tied], score=[2, 1, 1 + 1e-14, 1, 1, 1]), truth).tie
    found = mean(1 + len(set(order[:2]) & set(truth)) for order in permutations(tied))
    assert (tie.first_rank, tie.last_rank, tie.true_rules) == (2, 6, 2)
    assert tie.expected_f1 == pytest.approx(found / 3)
    assert evaluate(links(["dz", *tied], score=[1, 1, 1, 0, 0, 0]), truth).tie is None


def test_scores_rank_with_undefined_ones_last_and_repeats_count_once():
    scores = [float("nan"), 1, float("inf"), 5, 0]
    result = evaluate(links(["cy", "aw", "dz", "dz", "qq"], score=scores), ["dz", "cy"])
    assert list(result.curve["rank"]) == [1, 4]
    report = result.provenance["inputs"][2]
    assert report["left_out"] == {"repeated rules": 1}
    assert report["noticed"]["rules name an unknown concept"] == 1


def test_ties_go_to_the_larger_count_and_then_the_smaller_ids():
    rows = links(["cy", "bz", "dx", "bx"], score=1.0, n_ab=[1, 1, 2, 1])
    ranked, _ = ranking(read_links(rows), Numbering(LEFT, RIGHT))
    assert [LEFT.ids[a] + RIGHT.ids[b] for a, b in zip(*ranked, strict=True)] == [
        "dx",
        "bx",
        "bz",
        "cy",
    ]


def test_closest_rules():
    closest = evaluate(links(["bz", "cy"]), ["dz", "cy", "qw"], against="all").closest
    assert list(closest["found_antecedent"]) == ["c", "b", ""]
    assert list(closest["found_rank"].fillna(0)) == [2, 1, 0]
    assert list(closest["ma"]) == pytest.approx([1, (2 / 3) ** 0.5, 0])


def test_sssom_keeps_the_ids_that_the_taxonomies_have(tmp_path):
    (tmp_path / "truth.sssom.tsv").write_text(
        "#curie_map:\n#  SIC: https://example.org/sic/\n"
        "subject_id\tpredicate_id\tobject_id\nSIC:1\tskos:exactMatch\tz\n"
    )
    left, rules = Taxonomy.from_edges([("SIC:1", "SIC:0")]), links([("SIC:1", "z")])
    result = ontobridge.evaluate(rules, tmp_path / "truth.sssom.tsv", left=left, right=RIGHT)
    assert result.top_k.f1 == 1


def test_retired_ids_are_followed():
    left = Taxonomy(LEFT.ids, LEFT.labels, LEFT.parent_rows, replaced={"old": "d"})
    result = ontobridge.evaluate(links(["dz"]), links([("old", "z")]), left=left, right=RIGHT)
    assert result.top_k.f1 == 1


@pytest.mark.parametrize(
    ("options", "against", "scored", "never", "found"),
    [
        ([], "known", 3, None, 2),
        (ANNOTATIONS, "co-occurring", 2, 1, 1),
        ([*ANNOTATIONS, "--against", "known"], "known", 3, 1, 2),
        (["--against", "all"], "all", 4, None, 2),
    ],
)
def test_the_truth_that_was_scored_against_is_named(
    cli, folder, options, against, scored, never, found
):
    result = json.loads(cli(*EVALUATE, *options, "--json").stdout)
    counts = {"scored": scored, "given": 4, "unknown": 1, "never_cooccurring": never}
    assert result["truth"] == {"against": against, **counts}
    assert (result["k"], result["true_found"], result["f1"]) == (scored, found, found / scored)
    assert result["best_possible"].keys() <= result.keys()
    assert f"Scored against the {scored} true links" in cli(*EVALUATE, *options).stderr


def test_fewer_rules_than_k_are_all_scored(cli, folder):
    result = cli(*EVALUATE, "--top", 10)
    top = pd.read_csv(io.StringIO(result.stdout), sep="\t").iloc[0]
    assert (top["found"], top["precision"]) == (4, 0.5)
    assert "only 4 rules, fewer than k = 10" in result.stderr


@pytest.mark.parametrize(
    ("name", "text", "options", "message"),
    [
        ("rules.tsv", "", [], "empty"),
        ("rules.tsv", "antecedent\tconsequent\tscore\n", [], "no rules"),
        ("unused", "", ["--truth-predicate", "exact"], "no true link has the predicate skos:exact"),
        ("truth.tsv", "antecedent\tconsequent\nD\tZ\n", [], "none of its true links (D → Z)"),
        ("truth.tsv", "antecedent\tconsequent\nc\tz\n", ANNOTATIONS, "--against known"),
        ("unused", "", ["--against", "co-occurring"], "-a and -b"),
        ("unused", "", ["--left-evidence", "IDA"], "both sides need annotations"),
        ("unused", "", ["--top", "0"], "from 1 up"),
    ],
)
def test_mistakes_are_explained(cli, folder, name, text, options, message):
    (folder / name).write_text(text)
    assert message in cli(*EVALUATE, *options, code=1).stderr


def test_a_terminal_leads_with_the_result(folder):
    screen = on_terminal(*EVALUATE, *ANNOTATIONS, "--closest", "--curve")
    assert screen.startswith("F1 50.0: the top 2 rules hold 1 of the 2 true links")
    assert "expect an F1 of 75.0" in screen.replace("\n", " ")
    assert "c → y b → x 33.3" in screen
    assert on_terminal(*BENCHMARK).startswith("Best F1 in the top 2 of 12 rules: ")


def test_benchmark_agrees_with_mining_and_evaluating_each_method(folder):
    task = {"left": "left.tsv", "right": "right.tsv", "a": "a.tsv", "b": "b.tsv"}
    result = ontobridge.benchmark(**task, truth="truth.tsv")
    methods = result.methods.set_index("method")
    assert set(methods.index) == {*ontobridge.measures()["name"], "random"} - {
        "implication-intensity"
    }
    for name, option in {"lift": "measure", "jaccard-dif": "measure", "gcc": "prune"}.items():
        rules = ontobridge.mine(**task, top=None, **{"measure": "confidence", option: name})
        alone = ontobridge.evaluate(rules, "truth.tsv", **task)
        best = {f"best_{key}": value for key, value in asdict(alone.best_possible).items()}
        expected = asdict(alone.top_k) | best
        assert methods.loc[name, list(expected)].to_dict() == pytest.approx(expected)
        assert list(result.curves.query("method == @name")["rank"]) == list(alone.curve["rank"])


def test_benchmark_files_and_the_seed(cli, folder):
    floors = []
    for seed in (0, 0, 1):
        cli(*BENCHMARK, "--seed", seed, "-o", "result.json")
        floors.append(json.loads((folder / "result.json").read_text())["true_ranks"]["random"])
    assert floors[0] == floors[1] != floors[2]
    cli(*BENCHMARK, "-o", "result.tsv")
    assert (folder / "result.tsv").read_text() == cli(*BENCHMARK).stdout


@pytest.mark.parametrize("name", ["ec-go", "sic-naics", "craft-cl-go"])
def test_the_real_tasks_give_their_known_results(shared, name):
    expected = json.loads((shared / "expected/tasks.json").read_text())[name]
    data = shared / "data" / name
    task = {side: ontobridge.read_taxonomy(data / f"{side}.tsv.gz") for side in ("left", "right")}
    task |= {"a": data / "left-annotations.tsv.gz", "b": data / "right-annotations.tsv.gz"}
    result = ontobridge.benchmark(**task, truth=data / "truth-all.tsv")
    assert (result.objects, result.rules, result.k) == tuple(
        map(expected.get, ["objects", "rules", "k"])
    )
    methods = result.methods.set_index("method")
    assert methods["true_found"].to_dict().items() >= expected["true_found_in_top_k"].items()
    sides = {side: task[side] for side in ("left", "right")}
    for measure, scores in expected["evaluation_of_top_k"].items():
        assert methods.loc[measure, list(scores)].to_dict() == pytest.approx(scores, rel=1e-12)
        rules = ontobridge.mine(**task, measure=measure, top=2000)
        alone = ontobridge.evaluate(rules, data / "truth.tsv", **sides).top_k
        assert asdict(alone) == pytest.approx({"found": expected["k"], **scores}, rel=1e-12)
    assert ontobridge.evaluate(rules, data / "truth-all.tsv", **task).top_k == alone


def test_a_partial_truth_judges_only_its_left_concepts(cli, folder):
    rules = links(["aw", "dz", "bx", "dx", "cy", "cw"])
    result = evaluate(rules, ["dz", "cy", "qw"], partial=True)
    assert (result.k, result.truth.against, list(result.curve["rank"])) == (3, "all", [1, 3])
    assert (result.top_k.f1, result.own_cut.found, result.own_cut.f1) == (2 / 3, 4, 4 / 7)
    table = pd.read_csv(io.StringIO(cli(*EVALUATE, "--partial").stdout), sep="\t")
    assert list(table["setting"]) == ["top_k", "best_possible", "own_cut"]


def test_a_mapping_is_ranked_by_confidence_and_then_by_its_own_rank():
    mapping = links(["dz", "cy", "aw"], confidence=[0.5, 0.5, 0.9], rank=[3, 2, 1], n_ab=[9, 0, 0])
    result = evaluate(mapping.assign(predicate="skos:exactMatch"), ["cy"])
    assert (list(result.curve["rank"]), result.own_cut.f1) == ([2], 0.5)


def test_a_true_link_that_is_not_scored_is_no_mistake(folder):
    result = evaluate(links(["cz", "dz"]), ["cz", "dz"], a="a.tsv", b="b.tsv")
    assert (result.k, result.top_k.f1) == (1, 1)


@pytest.mark.parametrize("partial", [False, True])
def test_benchmark_scores_match_as_evaluate_does(folder, partial):
    task = {"left": "left.tsv", "right": "right.tsv", "a": "a.tsv", "b": "b.tsv"}
    result = ontobridge.benchmark(**task, truth="truth.tsv", with_match=True, partial=partial)
    methods = result.methods.set_index("method")
    for name, found in {
        "match": ontobridge.match(**task, all=True),
        "lift": ontobridge.mine(**task, measure="lift", top=None),
    }.items():
        alone = ontobridge.evaluate(found, "truth.tsv", **task, partial=partial)
        assert methods.loc[name, list(asdict(alone.top_k))].to_dict() == asdict(alone.top_k)
        assert list(result.curves.query("method == @name")["rank"]) == list(alone.curve["rank"])
    assert methods["f1"].is_monotonic_decreasing


@pytest.mark.parametrize(("name", "k", "f1"), [("sic-naics", 2162, 21.8), ("isco-soc", 1125, 45.3)])
def test_partial_scores_of_the_real_tasks(shared, name, k, f1):
    data = shared / "data" / name
    sides = {side: ontobridge.read_taxonomy(data / f"{side}.tsv.gz") for side in ("left", "right")}
    annotations = (data / f"{side}-annotations.tsv.gz" for side in sides)
    rules = ontobridge.mine(*sides.values(), *annotations, measure="affinity", top=None)
    result = ontobridge.evaluate(rules, data / "truth-all.tsv", **sides, partial=True)
    assert (result.k, round(100 * result.top_k.f1, 1)) == (k, f1)
