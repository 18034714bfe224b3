"""Copy the Browser guide into the manual, and Browser's style into compose.yaml."""

import re
import textwrap
from pathlib import Path

from ontobridge.server import browser

ROOT = Path(__file__).resolve().parents[1]


def with_guide(page: str) -> str:
    sections = "".join(
        f"## {title}\n\n{textwrap.fill(text, 100)}\n\n```cypher\n{query}\n```\n\n"
        for title, text, query in browser.guide().values()
    )
    before, marker, _ = page.partition("<!-- The rest is written by scripts/copy_guide.py. -->\n\n")
    return before + marker + sections.rstrip() + "\n"


def with_style(compose: str) -> str:
    return re.sub(r"(?<=post__connect__cmd: ).*", f"'{browser.style_command()}'", compose)


UPDATES = {
    ROOT / "docs" / "reference" / "browser-guide.md": with_guide,
    ROOT / "compose.yaml": with_style,
}

if __name__ == "__main__":
    for path, update in UPDATES.items():
        path.write_text(update(path.read_text()))
