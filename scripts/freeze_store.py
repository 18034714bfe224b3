"""Have the installed release write a small database, and keep its files for the tests.

Usage: python scripts/freeze_store.py tests/data/store_1_0_0

The folder holds the inputs. It gains `database.tar.xz`, and `rules.json` with what that release
itself read back. Neither is ever renewed: a later release gets a folder of its own.
"""

import json
import os
import sys
import tarfile
import tempfile
from pathlib import Path

import ontobridge


def write() -> None:
    with ontobridge.connect() as store:
        for _ in range(2):  # The second time leaves the traces of a reload.
            store.load("old_animals", "animals.obo", "animals.gaf")
            store.load("old_homes", "homes.tsv", "residents.tsv")
        sides = "old_animals", "old_homes"
        ontobridge.mine(*sides, store=store, save="old_run", measure="jaccard", min_count=1)
        rules = store.rules("old_run")
    found = {"attrs": rules.attrs, "rules": rules.to_dict("records")}
    Path("rules.json").write_text(json.dumps(found, indent=1) + "\n")


def pack(data: Path) -> None:
    """The `system` database stays behind, since it holds the password."""
    with tarfile.open("database.tar.xz", "w:xz") as archive:
        for folder in ("databases/neo4j", "transactions/neo4j"):
            archive.add(data / folder, folder)


if __name__ == "__main__":
    os.chdir(sys.argv[1])
    with tempfile.TemporaryDirectory() as home:
        os.environ["ONTOBRIDGE_HOME"] = home
        try:
            ontobridge.start_server()
            write()
        finally:
            ontobridge.stop_server()
        pack(Path(home) / "neo4j" / "data")
