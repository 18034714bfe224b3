"""What a page calls the two sides."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from ontobridge.toolkit.rules import SIDES
from ontobridge.toolkit.taxonomy import Taxonomy


def side_names(options: Mapping[str, object], taxonomies: Sequence[Taxonomy] = ()) -> list[str]:
    """Their own names, as far as they have any. Two of one name are told apart by their files."""
    given = [_given_name(options, side) for side in SIDES]
    if not taxonomies:
        return given
    own = [
        _own_name(taxonomy, options.get(f"{side}_root"))
        for side, taxonomy in zip(SIDES, taxonomies, strict=True)
    ]
    if own[0] and own[0] == own[1] and given[0] != given[1]:
        return [f"{own[0]} ({name})" for name in given]
    return [own[0] or given[0], own[1] or given[1]]


def _own_name(taxonomy: Taxonomy, chosen_roots: object) -> str:
    """A branch goes by its root, and a table, which has no title, by the prefix of its ids."""
    roots = taxonomy.roots()
    if chosen_roots and len(roots) == 1 and taxonomy.labels[roots[0]]:
        return taxonomy.labels[roots[0]]
    name = taxonomy.title or _common_prefix(taxonomy.ids)
    if name.islower() and any(id_.startswith(f"{name.upper()}:") for id_ in taxonomy.ids):
        name = name.upper()  # An OBO file gives "go" for GO.
    return name and _under(name, chosen_roots)


def _common_prefix(ids: list[str]) -> str:
    """The ids are sorted, so the last one tells."""
    prefix = re.match(r"([A-Z][A-Za-z]+):", ids[0]) if ids else None
    return prefix[1] if prefix and ids[-1].startswith(prefix[0]) else ""


def _given_name(options: Mapping[str, object], side: str) -> str:
    """The file or the stored name. A taxonomy from memory is recorded as its `<type>`."""
    given = str(options.get(side, "<>"))
    name = f"the {side} taxonomy" if given.startswith("<") else Path(given).name
    return _under(name, options.get(f"{side}_root"))


def _under(name: str, roots: object) -> str:
    listed = ", ".join(map(str, roots)) if isinstance(roots, list) else roots
    return f"{name} under {listed}" if listed else name
