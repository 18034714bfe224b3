"""What is stored under which name.

Each node of ours has a unique `key`: `store`, `name:NAME` for a taxonomy or a run,
`GENERATION:ID` for a concept and `object:ID`. Each relationship of ours has its generation in
the property `ontobridge`.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

from ontobridge.cypher.connection import Database
from ontobridge.toolkit.errors import OntobridgeError, suggest

FORMAT = 1
LONGEST_NAME = 200

Kind = Literal["Taxonomy", "Run"]
Entry = dict[str, Any]  # the properties of a Taxonomy or Run node, and its `kind`

FORMAT_IN_USE = "MATCH (store:Ontobridge {key: 'store'}) RETURN store.format"
ENTRIES = """
MATCH (entry:Ontobridge) WHERE entry.key STARTS WITH 'name:'
RETURN entry {.*, obsolete: null, kind: CASE WHEN entry:Run THEN 'Run' ELSE 'Taxonomy' END}
"""


def prefix(taxonomy: Entry) -> str:
    """How the keys of its concepts begin."""
    return f"{taxonomy['generation']}:"


def check_format(database: Database) -> bool:
    """Refuse a format that we do not know. Returns whether the database was ever written to."""
    rows = database.run(FORMAT_IN_USE)
    if rows and rows[0][0] != FORMAT:
        raise OntobridgeError(
            f"a newer ontobridge wrote this database, in format {rows[0][0]}, and this one knows "
            f"format {FORMAT}",
            fix="Upgrade ontobridge.",
            source=database.place,
        )
    return bool(rows)


class Catalog:
    """The entries of a database at one moment."""

    def __init__(self, database: Database) -> None:
        check_format(database)
        self.entries: dict[str, Entry] = {entry["name"]: entry for [entry] in database.run(ENTRIES)}

    def find(self, name: str, kind: Kind | None = None) -> Entry:
        known = sorted(n for n, entry in self.entries.items() if kind in (None, entry["kind"]))
        if name in known:
            return self.entries[name]
        wanted = (kind or "taxonomy or run").lower()
        cause = f"there is no {wanted} named {name!r} in Neo4j"
        if name in self.entries:
            cause = f"{name!r} is a {self.entries[name]['kind'].lower()}, not a {wanted}"
        stored = f"Stored: {', '.join(known[:20])}{', ...' * (len(known) > 20)}. " if known else ""
        command = "mine --db LEFT RIGHT --save NAME" if kind == "Run" else "load NAME FILE"
        making = f"Make one with `ontobridge {command}`." if kind else ""
        raise OntobridgeError(cause, fix=f"{suggest(name, known) or stored}{making}".strip())

    def runs_on(self, taxonomy: str) -> list[Entry]:
        runs = (entry for entry in self.entries.values() if entry["kind"] == "Run")
        return [run for run in runs if taxonomy in (run["left"], run["right"])]

    def replaced_by(self, name: str, kind: Kind) -> Entry | None:
        """The entry that a write under this name replaces. Refuses a name that cannot be used."""
        if not (name.strip() and name.isprintable() and len(name) <= LONGEST_NAME):
            raise OntobridgeError(
                f"{name[:LONGEST_NAME]!r} cannot be a name",
                fix=f"Use 1 to {LONGEST_NAME} printable characters.",
            )
        entry = self.entries.get(name)
        if entry and entry["kind"] != kind:
            raise OntobridgeError(
                f"{name!r} is already the name of a {entry['kind'].lower()}",
                fix=f"Choose another name for this {kind.lower()}.",
            )
        return entry


@contextmanager
def unchanged(database: Database, *entries: Entry) -> Iterator[None]:
    """Refuse what was read if a writer replaced it meanwhile, as part of it may have gone."""
    yield
    now = Catalog(database).entries
    for entry in entries:
        current = now.get(entry["name"], {})
        if any(current.get(mark) != entry.get(mark) for mark in ("generation", "revision")):
            raise OntobridgeError(
                f"{entry['name']!r} was replaced or dropped while it was being read",
                fix="Try again.",
            )
