"""Make docs/images/graph.png from the bundled example. Needs Chromium.

Usage: python -m scripts.draw_graph
"""

import os
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean
from urllib.parse import quote

import ontobridge
from ontobridge.api.server import private_connection
from ontobridge.api.store import graph_of, open_private_store
from tests.server.chromium import browser_page, draw, log_in

PICTURE = Path(__file__).resolve().parents[1] / "docs" / "images" / "graph.png"
# The best rules near the roots, each with one way up: more would make the captions too small.
QUERY = """MATCH (a)-[rule:GAR {run: 'demo'}]->(b)
UNWIND [a, b] AS concept
MATCH path = SHORTEST 1 (concept)-[:IS_A]->{1,4}(root WHERE NOT (root)-[:IS_A]->())
WITH rule, collect(path) AS paths WHERE size(paths) = 2
RETURN rule, paths ORDER BY rule.rank LIMIT 4"""
COLUMN, ROW = 150, 135
PIN = """(nodes, places) => nodes.forEach(
    ({__data__: node}) => [node.fx, node.fy] = places[node.propertyMap.id])"""


def places() -> dict[str, tuple[float, float]]:
    """A row for each rule, with its concepts in the middle and their ancestors further out."""
    with open_private_store() as store:
        records = graph_of(store).database.run(QUERY)
    records.sort(key=lambda record: record["paths"][1].nodes[-2]["id"])  # so that no lines cross
    wanted = defaultdict(list)
    for side, sign in enumerate((-1, 1)):
        longest = max(len(paths[side]) for _, paths in records)
        for row, (_, paths) in enumerate(records):
            for steps, concept in enumerate(paths[side].nodes):
                distance = 0.8 + steps * longest / len(paths[side])
                wanted[concept["id"]].append((sign * distance, row))
    return {
        concept: (COLUMN * max((x for x, _ in spots), key=abs), ROW * mean(y for _, y in spots))
        for concept, spots in wanted.items()
    }


def photograph() -> None:
    link = f"{ontobridge.server_status().browser_url}?cmd=edit&arg={quote(QUERY)}"
    screen = {"viewport": {"width": 1400, "height": 620}, "device_scale_factor": 1.5}
    with browser_page(**screen) as (page, _):
        log_in(page, link, private_connection()[2])
        draw(page)
        frame = page.get_by_test_id("frame").first
        frame.get_by_title("Fullscreen").click()
        frame.get_by_title("Collapse the node properties display").click()
        page.wait_for_timeout(2000)
        # Nodes go to where they are pinned only while one is being dragged.
        frame.locator("g.node").first.hover()
        page.mouse.down()
        page.mouse.move(700, 300, steps=5)
        frame.locator("g.node").evaluate_all(PIN, places())
        page.wait_for_timeout(500)
        page.mouse.up()
        frame.get_by_label("zoom-to-fit").click()
        page.mouse.move(0, 0)
        page.wait_for_timeout(1000)
        page.screenshot(path=PICTURE)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["ONTOBRIDGE_HOME"] = home
        try:
            ontobridge.demo()
            photograph()
        finally:
            ontobridge.stop_server()
