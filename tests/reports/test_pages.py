"""Reports in a real browser: their tables, hierarchies and charts."""

from math import inf, nan

import pandas as pd
import pytest
from playwright.sync_api import expect
from scipy.stats import fisher_exact

import ontobridge
from ontobridge import Taxonomy
from tests.reports.cases import HOSTILE, animals, chain
from tests.reports.viewer import column, press, sort_by

pytestmark = pytest.mark.browser


def lineage(page):
    return page.locator(".lineage.side-0 li").all_text_contents()


def test_search_then_click_shows_the_rule_in_both_hierarchies(page, path):
    ontobridge.mine(*animals(), extra_measures=["jaccard"], output=path)
    page.goto(path.as_uri())
    page.get_by_role("searchbox").fill("CAVE chiro")
    expect(page.get_by_role("status")).to_have_text("1–1 of 1")
    page.locator("#rules .concept", has_text="cave").click()

    expect(page.locator("#rule-name")).to_have_text("Chiroptera → cave")
    cells = page.locator("#cells tbody td").all_text_contents()
    assert list(map(int, cells)) == [2, 1, 3, 2, 5, 7, 4, 6, 10]
    names, values = (page.locator(f"#figures {tag}").all_text_contents() for tag in ("dt", "dd"))
    figures = dict(zip(names, values, strict=True))
    p_value = fisher_exact([[2, 1], [2, 5]], alternative="greater").pvalue
    assert (figures["p-value"], figures["jaccard"]) == (f"{p_value:.3f}", "0.400")
    assert lineage(page) == [
        "animal10 objects",
        "flier, under animal6 objects",
        "mammal, under animal7 objects",
        "Chiroptera bat, under flier and mammal3 objects",
        "fruit_bat, under Chiroptera1 object",
    ]
    expect(page.locator(".side-0 .own path")).to_have_count(2)
    expect(page.locator(".side-1 .own")).to_contain_text("cave, under place4")

    link = page.url
    page.goto("about:blank")
    page.goto(link)
    expect(page.locator("#rule-name")).to_have_text("Chiroptera → cave")


def test_the_keyboard_is_enough(page, path):
    ids = [f"a{number}" for number in range(1, 61)]
    ontobridge.write(pd.DataFrame({"antecedent": ids, "consequent": "b"}), path)
    page.goto(path.as_uri())
    name, status = page.locator("#rule-name"), page.get_by_role("status")

    press(page, "/", "ArrowDown", "ArrowDown", "PageDown", "Enter")
    expect(name).to_have_text("a27 → b")
    expect(status).to_have_text("26–50 of 60")
    press(page, "End", *["Shift+Tab"] * 3, "Enter", "Enter")  # Sort by antecedent, and reverse.
    expect(page.locator("[aria-sort=descending]")).to_have_text("Antecedent A")
    assert column(page, 2)[:2] == ["a60", "a59"]
    press(page, "/", "a", "1", "Enter", "End", "Enter")
    expect(status).to_have_text("1–11 of 11")
    expect(name).to_have_text("a1 → b")

    page.set_viewport_size({"width": 380, "height": 600})
    press(page, "Home", "Enter")
    expect(page.locator("#rule")).to_be_focused()
    expect(name).to_be_in_viewport()
    press(page, "Escape")
    expect(page.locator("#rules [aria-current]")).to_be_focused()
    assert page.evaluate("document.documentElement.scrollWidth") <= 380


def test_infinite_and_undefined_scores_sort_properly(page, path):
    scores = {"score": [2, nan, -inf, 10, inf, -0.5], "log10_p_value": [0, -1, -400, -500.3, 0, 0]}
    ontobridge.write(pd.DataFrame({"antecedent": "a", "consequent": range(6), **scores}), path)
    page.goto(path.as_uri())
    sort_by(page, "Score")
    assert column(page, 4) == ["∞", "10", "2", "-0.500", "-∞", "n/a"]
    sort_by(page, "Score")
    assert column(page, 4) == ["-∞", "-0.500", "2", "10", "∞", "n/a"]
    sort_by(page, "p-value")
    assert column(page, 5)[:4] == ["5.0e-501", "1.0e-400", "0.100", "1"]


def test_no_rules(page, path):
    ontobridge.mine(*animals(), min_count=11, output=path)
    page.goto(path.as_uri() + "#rule-1")
    expect(page.get_by_role("status")).to_have_text("No rules")
    expect(page.locator("#rule")).to_be_hidden()


def test_a_chain_shows_its_nearest_ancestors(page, path):
    ontobridge.mine(*chain(10_000), measure="jaccard", consequents=["deepest"], output=path)
    page.goto(path.as_uri())
    assert len(lineage(page)) == 51
    expect(page.locator(".lineage.side-0 p")).to_have_text("9,949 more ancestors")
    page.locator(".lineage.side-0 > div").scroll_into_view_if_needed()
    expect(page.locator(".side-0 .own")).to_be_in_viewport()


def test_labels_stay_text_in_rules(page, path):
    left, right, a, b = animals()
    left = Taxonomy.from_edges(left.edges(), dict(zip(left.ids, HOSTILE, strict=True)))
    ontobridge.mine(left, right, a, b, left_root="animal", output=path)
    page.goto(path.as_uri())
    assert HOSTILE[0] in page.title()
    for label in HOSTILE:
        page.get_by_role("searchbox").fill(label)
        page.locator("#rules tbody tr", has_text=label).first.dispatch_event("click")
        expect(page.locator("#rule-name .side-0")).to_have_text(label)
        expect(page.locator(".side-0 .own")).to_contain_text(label)


def test_a_comparison_sorts_and_its_labels_stay_text(screen, path):
    page = screen
    learned = path.with_name("<img src=x> $x$.csv")
    edges = {"id": HOSTILE[1:], "parent": HOSTILE[:-1], "confidence": 0.5}
    pd.DataFrame(edges).to_csv(learned, index=False)
    reference = Taxonomy.from_edges((label, HOSTILE[0]) for label in HOSTILE[1:-1])
    ontobridge.compare(learned, reference, output=path)
    page.goto(path.as_uri())
    expect(page.get_by_role("img", name=learned.name)).to_be_visible()
    sort_by(page, "Concept")
    ascending = column(page, 1, "#worst")
    assert sorted(ascending) == sorted(HOSTILE[1:-1])
    sort_by(page, "Concept")
    assert column(page, 1, "#worst") == ascending[::-1]


def test_a_benchmark_sorts_and_colours_the_ticked_curves(screen, path):
    page = screen
    truth = pd.DataFrame({"antecedent": ["dog", "bat"], "consequent": ["house", "cave"]})
    result = ontobridge.benchmark(*animals(), truth=truth, output=path)
    page.goto(path.as_uri())
    methods = list(result.methods["method"])
    sort_by(page, "Method")
    assert column(page, 1, ".methods") == sorted(methods)
    expect(page.locator(".chart .curve")).to_have_count(2 * len(methods))

    curve = page.locator(f".chart .method-{methods.index('support')}").first
    grey = curve.evaluate("path => getComputedStyle(path).stroke")
    page.get_by_role("checkbox", name="support").press("Space")
    page.get_by_role("checkbox", name="support").blur()
    expect(curve).not_to_have_css("stroke", grey)
    expect(page.locator("#legend")).to_contain_text("support")
    page.get_by_role("checkbox", name="support").press("Space")
    expect(page.locator("#legend")).not_to_contain_text("support")


def test_the_policy_forbids_the_network(page, browser, path):
    ontobridge.mine(*animals(), output=path)
    page.goto(path.as_uri())
    violated = page.evaluate("""() => new Promise((resolve) => {
        document.addEventListener("securitypolicyviolation", (e) => resolve(e.effectiveDirective));
        fetch("data:,").then(() => resolve("nothing"), () => {});
    })""")
    assert violated == "connect-src"
    page.goto("about:blank")
    browser[1].clear()
