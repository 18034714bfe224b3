"""Rewrite the tables of docs/reference/measures.md from the registries."""

import re
from pathlib import Path

import ontobridge

PAGE = Path(__file__).resolve().parents[1] / "docs/reference/measures.md"


def with_current_tables(text):
    def table(match):
        rows = ontobridge.measures().groupby("kind").get_group(match[1])
        aliases = bool(rows.aliases.any())
        lines = [["name", *["abbreviation"] * aliases, "definition"], ["---"] * (2 + aliases)]
        lines += [
            [f"`{row.name}`", *[row.aliases] * aliases, row.definition] for row in rows.itertuples()
        ]
        body = "".join(f"| {' | '.join(line)} |\n" for line in lines)
        return f"<!-- table: {match[1]} -->\n{body}<!-- end -->"

    return re.sub(r"<!-- table: (\w+) -->.*?<!-- end -->", table, text, flags=re.DOTALL)


if __name__ == "__main__":
    PAGE.write_text(with_current_tables(PAGE.read_text("utf-8")), "utf-8")
