import ontobridge
from benchmarks.planted import generate


def test_the_default_finds_planted_links(tmp_path):
    files, planted = generate(tmp_path, 20_000, right=5000, links=40, seed=1)
    rules = ontobridge.mine(*files, top=40)
    assert set(zip(rules.antecedent, rules.consequent, strict=True)) == planted
