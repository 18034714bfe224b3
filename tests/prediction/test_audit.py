import pandas as pd
import pytest

import ontobridge
from tests.prediction.conftest import tree


@pytest.fixture(scope="module")
def firms():
    """Twenty firms of each of six codes. One is miscoded, one is vague, and one is merely rare."""
    a = {f"f{n}": f"L{4 * (n % 6) + 1}" for n in range(120)} | {"rare": "L2"}
    b = {name: f"R{code[1:]}" for name, code in a.items()} | {"f0": "R21", "f1": "Rg1"}
    tables = (pd.DataFrame(side.items(), columns=["object", "concept"]) for side in (a, b))
    return tree("L"), tree("R"), *tables


@pytest.fixture(scope="module")
def findings(firms):
    return ontobridge.audit(*firms)


def test_it_finds_what_was_planted(findings):
    rows = findings[findings.object != "rare"][["object", "concept", "finding", "because"]]
    assert sorted(rows.to_numpy().tolist()) == [
        ["f0", "R1", "missing", "L1"],
        ["f0", "R21", "doubtful", "L1"],
        ["f1", "R5", "missing", "L5"],
    ]
    worst = findings[findings.finding == "doubtful"].iloc[0]
    assert worst.object == "f0"
    assert worst.probability < 0.02


def test_an_object_has_no_say_in_its_own_verdict(firms, findings):
    b = firms[3].copy()
    b.loc[b.object == "f0", "concept"] = "R10"  # which no other firm has
    changed = ontobridge.audit(*firms[:3], b)
    before, after = (rows.query("object == 'f0'") for rows in (findings, changed))
    assert after.concept.tolist() == ["R1", "R10"]
    assert after.probability.iloc[0] == before.probability.iloc[0]


def test_top_takes_the_first_of_each_kind_whatever_the_row_order(firms, findings):
    top = ontobridge.audit(*firms[:2], firms[2][::-1], firms[3][::-1], top=1, threads=2)
    expected = findings.drop_duplicates("finding", ignore_index=True)
    pd.testing.assert_frame_equal(top, expected, check_exact=True)


def test_the_command(cli, files):
    header, *rows = (
        line.split("\t") for line in cli("audit", *files, "--top", 1).stdout.splitlines()
    )
    assert " ".join(header[2:]) == "concept concept_label finding probability because doubt"
    assert [(row[4], bool(row[7])) for row in rows] == [
        ("missing", False),
        ("doubtful", True),
    ]
