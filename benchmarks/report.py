"""How fast a report of rules is written and opened, beside the same rules as a plain HTML table.

Usage: python -m benchmarks.report. Needs Chromium. 10,000 rules should open within 1 s.
"""

import tempfile
import time
from pathlib import Path
from statistics import median

import pandas as pd

from benchmarks.harness import GO_HPO, ONTOBRIDGE, need_shared_data, print_table, run
from tests.reports.viewer import report_page

PLAIN_UP_TO = 10_000
PAINTED = "() => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


def until_painted(page, action, *arguments):
    start = time.perf_counter()
    action(*arguments)
    page.evaluate(PAINTED)
    return time.perf_counter() - start


def opening(page, path):
    def once():
        page.goto("about:blank")
        return until_painted(page, page.goto, path.as_uri())

    return median(once() for _ in range(3))


def measure(page, folder, top):
    left, right, a, b = GO_HPO
    mine = [*ONTOBRIDGE, "mine", left, right, "-a", a, "-b", b, "--top", top, "-o"]
    report, table, plain = (folder / name for name in ("report.html", "rules.tsv", "plain.html"))
    row = {
        "rules": top,
        "mine to TSV, s": run([*mine, table]).seconds,
        "to a report, s": run([*mine, report]).seconds,
        "MB": report.stat().st_size / 1e6,
        "open, s": opening(page, report),
        "sort, s": until_painted(page, page.click, "th.concept button"),
        "search, s": until_painted(page, page.fill, "#search", "kinase"),
        "find a gene, s": until_painted(page, page.fill, "#search", "NDUFA1"),
    }
    if top <= PLAIN_UP_TO:
        pd.read_csv(table, sep="\t").to_html(plain)
        row["open a plain table, s"] = opening(page, plain)
    return row


if __name__ == "__main__":
    need_shared_data()
    with tempfile.TemporaryDirectory() as folder, report_page() as (page, _):
        page.set_default_timeout(120_000)
        print_table([measure(page, Path(folder), top) for top in (10_000, 100_000)])
