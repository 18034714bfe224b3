"""Make docs/images/report.png from the bundled example. Needs Chromium.

Usage: python -m scripts.draw_report
"""

import tempfile
from pathlib import Path

import ontobridge
from ontobridge import example
from tests.reports.viewer import report_page

PICTURE = Path(__file__).resolve().parents[1] / "docs" / "images" / "report.png"
SHOWN = "ribonuclease P RNA binding"  # near the top, and with a consequent of several parents


def photograph(report: Path) -> None:
    with report_page(viewport={"width": 1400, "height": 1080}) as (page, _):
        page.goto(report.as_uri())
        rows = page.locator("#rules tbody tr")
        for number, verdict in enumerate(["Accept", "Accept", "Unsure"]):
            rows.nth(number).get_by_role("button", name=verdict).click()
        rows.filter(has_text=SHOWN).first.get_by_role("link").click()
        page.locator("h1").click()  # so that no focus ring is in the picture
        page.mouse.move(0, 0)
        page.screenshot(path=PICTURE, caret="initial")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.html")
        files = example.TAXONOMY, example.TAXONOMY, example.ANNOTATIONS, example.ANNOTATIONS
        roots = {"left_root": example.FUNCTION, "right_root": example.COMPONENT}
        ontobridge.mine(*files, **roots, top=200, group=True, output=report)
        photograph(report)
