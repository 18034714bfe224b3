import math

import numpy as np
import pandas as pd
import pytest
from scipy.special import logsumexp
from scipy.stats import hypergeom, poisson

import ontobridge
from ontobridge.toolkit.mining.counting.contingency import Contingency
from ontobridge.toolkit.mining.scoring import tails
from ontobridge.toolkit.mining.scoring.measures import MEASURES, find_measure
from ontobridge.toolkit.mining.scoring.order import significant


def random_tables(n, count=300):
    random = np.random.default_rng(n)
    a, b = np.exp(random.uniform(0, math.log(n + 1), (2, count))).astype(np.int64)
    return a, b, random.integers(np.maximum(1, a + b - n), np.minimum(a, b), endpoint=True)


def test_flat_measures_and_p_values_of_the_reference_tables(data):
    expected = pd.read_csv(data / "flat_measures.tsv", sep="\t")
    flat = [MEASURES[name] for name in expected.columns[4:-1]]
    assert [measure.kind for measure in flat] == ["flat"] * 30
    counts = expected[["n", "n_a", "n_b", "n_ab"]].to_numpy()
    for measure in flat:
        scores = measure.score(Contingency(*counts.T))
        np.testing.assert_allclose(scores, expected[measure.name], rtol=1e-11, err_msg=measure.name)
    log_p = [tails.log_p_values(n, *np.array([rest]).T.copy())[0] for n, *rest in counts.tolist()]
    np.testing.assert_allclose(np.exp(log_p), expected.p_value, rtol=1e-11)


def test_the_papers_worked_example():
    cells = ontobridge.Taxonomy.from_edges(
        [("bone", "cell"), ("marrow", "bone"), ("osteoclast", "bone")]
    )
    kinds = ["marrow"] * 90 + ["osteoclast"] * 10 + ["cell"] * 50
    a = ontobridge.Annotations.from_pairs((str(i), kind) for i, kind in enumerate(kinds))
    b = ontobridge.Annotations.from_pairs(
        (str(i), "b" if i in (0, 90) else "other") for i in range(150)
    )
    flat = ontobridge.Taxonomy.from_edges([], {"b": "", "other": ""})
    rules = ontobridge.mine(cells, flat, a, b, measure="CnfDif", consequents=["b"])
    scores = dict(zip(rules.antecedent, rules.score, strict=True))
    assert scores == pytest.approx(
        {"osteoclast": 0.008, "bone": 1 / 7500, "cell": 0, "marrow": -1 / 10125}
    )


@pytest.mark.parametrize("measure", MEASURES.values(), ids=MEASURES)
def test_a_ceiling_peaks_at_an_end(measure):
    """The search skips pairs on this ground."""
    for n in (9, 60, 5000):
        for a, b, _ in zip(*random_tables(n), strict=True):
            overlaps = np.arange(max(1, a + b - n), min(a, b) + 1)
            values = measure.ceiling(Contingency(n, a, b, overlaps))
            if len(values) > 1:
                assert not np.isnan(values).any()
                values = significant(values)
                from_left, from_right = (
                    np.minimum.accumulate(values),
                    np.minimum.accumulate(values[::-1])[::-1],
                )
                assert (values == np.maximum(from_left, from_right)).all()


@pytest.mark.parametrize("n", [2, 30, 5087, 200_000])
def test_tails_agree_with_scipy_even_where_they_underflow(n):
    a, b, ab = random_tables(n, 60)
    expected = [
        logsumexp(hypergeom.logpmf(np.arange(k, min(x, y) + 1), n, x, y))
        for x, y, k in zip(a, b, ab, strict=True)
    ]
    np.testing.assert_allclose(tails.log_p_values(n, a, b, ab), expected, rtol=1e-9, atol=1e-8)
    means = a * (n - b) / n
    expected = [
        -logsumexp(poisson.logpmf(np.arange(k + 1), mean))
        for k, mean in zip(a - ab, means, strict=True)
    ]
    np.testing.assert_allclose(tails.intensities(n, a, b, ab), expected, rtol=1e-9, atol=1e-8)


@pytest.mark.parametrize("n", [2, 30, 5087, 3_000_000])
def test_the_bound_on_intensity_holds(n):
    a, b, ab = random_tables(n, 5000)
    near_chance = np.clip(
        a * b // n + np.sqrt(a).astype(int), np.maximum(1, a + b - n), np.minimum(a, b)
    )
    for overlap in (ab, near_chance):
        assert (
            tails.intensities(n, a, b, overlap) <= tails.intensity_bound(n, a, b, overlap)
        ).all()


def test_rounding_is_that_of_printing():
    random = np.random.default_rng(0)
    scores = [
        *random.normal(size=2000) * 10.0 ** random.integers(-10, 15, 2000),
        0,
        np.inf,
        -np.inf,
        np.nan,
    ]
    printed = [float(f"{x:.12g}") for x in scores]
    np.testing.assert_allclose(significant(np.array(scores)), printed, rtol=1e-15)


@pytest.mark.parametrize(
    ("alias", "name"),
    [
        ("ϕJacDif", "phi-jaccard-dif"),
        ("phiJacDif", "phi-jaccard-dif"),
        ("CnfInt", "interest"),
        ("κ", "kappa"),
        ("Yule_Q", "yule-q"),
        ("l", "laplace"),
    ],
)
def test_abbreviations(alias, name):
    assert find_measure(alias).name == name
