"""Which columns of a taxonomy table hold the ids and the parents: those that link up."""

import re
from dataclasses import replace

from ontobridge.loaders.options import TaxonomyOptions
from ontobridge.loaders.tables.cells import Table, whole_numbers
from ontobridge.loaders.tables.content import (
    NEARLY_ALL,
    contenders,
    distinct_columns,
    filled,
    note_choice,
)
from ontobridge.loaders.tables.sheet import Sheet, folded
from ontobridge.loaders.taxonomies.linkage import Linkage, are_found, linked_values
from ontobridge.loaders.taxonomies.table_columns import (
    CODE,
    COLUMNS,
    ENDS,
    code_column,
    code_columns,
    ending_in,
    is_distinct,
    mostly,
    named_positions,
    unclear,
    with_label,
)

Pair = tuple[int, int]  # the columns of the ids and of the parents


def read_columns(sheet: Sheet, options: TaxonomyOptions) -> Table:
    """A table with a column of parents, or a flat vocabulary."""
    if len(sheet.header) == 1:
        named_positions(sheet, options)
        return sheet.read({"id": 0})
    if (bare := sheet.headed_by(lambda _: True)).guessed:
        sheet = sheet.headed_by(linked_values(bare).__contains__)
    found = named_positions(sheet, options)
    for at, name in enumerate(sheet.header):
        if at not in found.values() and re.fullmatch(r"(?:parent|broader)(?:id)?\d+", folded(name)):
            fix = "Give each parent a row, or list them in one cell as a|b."
            raise sheet.error(f"the parents are in several columns, such as {name!r}", fix)
    if found.keys() >= set(ENDS):
        if options.parent_column is None:
            found["parent"] = _parents_by_id(sheet, found)
        found = with_label(sheet, found) if sheet.guessed else found
        table = replace(sheet, report=sheet.report.copy()).read(found, unique=["label"])
        is_settled = options.id_column is not None or len(sheet.header) == 2
        if is_settled or are_found(table.columns["parent"], table.columns["id"]):
            return table
    if "parent" in found:
        ends = {"id": _id_column(sheet, found), "parent": found["parent"]}
    else:
        found.pop("parent_label", None)
        ends = _both_columns(sheet, found, is_id_given=options.id_column is not None)
    by_name = ends.items() <= found.items() or ends["id"] == found.get("label")
    kept = {role: at for role, at in found.items() if role == "label" or at not in ends.values()}
    if kept.get("label") == ends.get("parent", -1):
        del kept["label"]
    return sheet.read(kept | ends if by_name else with_label(sheet, kept | ends), unique=["label"])


def _parents_by_id(sheet: Sheet, found: dict[str, int]) -> int:
    """Of `parent` and `parent_id`, one may hold labels."""
    usual = sheet.find_each(["parent", *COLUMNS["parent"]])
    others = [at for at in usual if at not in found.values()]
    if not others:
        return found["parent"]
    cells = sheet.cells([found["id"], found["parent"], *others], whole=True)
    links = {at: Linkage.of(cells[found["id"]], cells[at]) for at in (found["parent"], *others)}
    best = next((at for at in others if links[at].holds()), None)
    if best is None or links[found["parent"]].fit.found:
        return found["parent"]
    note_choice(sheet, sheet.title(best), "parents", "its values are ids")
    return best


def _id_column(sheet: Sheet, found: dict[str, int]) -> int:
    """The column in which the parents are found."""
    others = [at for at in range(len(sheet.header)) if at != found["parent"]]
    cells, named = sheet.cells(None, whole=True), found.get("id", found.get("label"))
    parents = cells[found["parent"]]
    if not any(are_found(parents, cells[at]) for at in others):
        cells = {at: whole_numbers(column) for at, column in cells.items()}
    links = {at: Linkage.of(cells[at], parents) for at in others}
    fits = {
        at: link.fit
        for at, link in links.items()
        if at == named or (link.names_rows and ("id" not in found or link.is_no_chance))
    }
    best = distinct_columns(sheet, contenders(fits, [] if named is None else [named]))
    if not best and (named is not None or len(others) == 1):
        if named is not None and "id" not in found and _are_codes_elsewhere(sheet, found, others):
            raise unclear(sheet, "ids", {})
        return others[0] if named is None else named
    by_chance = [
        at for at in best if at != named and fits[at].counts_rows and not links[at].is_rooted
    ]
    if len(best) != 1 or by_chance:
        raise unclear(sheet, "ids", {sheet.title(at): fits[at] for at in best})
    if best != [named]:
        fit = fits[best[0]]
        reason = f"{fit.found:,} of {fit.of:,} parents are found there"
        note_choice(sheet, sheet.title(best[0]), "ids", reason)
    return best[0]


def _are_codes_elsewhere(sheet: Sheet, found: dict[str, int], others: list[int]) -> bool:
    """Labels can stand in for ids, but not where the parents and another column hold codes."""
    is_coded = [mostly(sheet, found[role], CODE) for role in ("label", "parent")]
    return is_coded == [False, True] and bool(code_columns(sheet, others))


def _both_columns(sheet: Sheet, found: dict[str, int], *, is_id_given: bool) -> dict[str, int]:
    """Two columns of which one holds cells of the other, or else the ids of a flat vocabulary."""
    cells = sheet.cells(None, whole=True)
    taken = {at for role, at in found.items() if role != "id"}
    free = [at for at in cells if at not in taken and len(filled(cells[at].values))]
    named = found.get("id", found.get("label"))
    groups = [] if named is None else [[named]]
    if not is_id_given and not found.keys() >= {"id", "label"}:
        groups.append(free)
    hinted = [at for at in free if "parent" in folded(sheet.header[at])]
    doubtful: dict[Pair, Linkage] = {}
    for ids in groups:
        links = {(i, p): Linkage.of(cells[i], cells[p]) for i in ids for p in free if i != p}
        links = {pair: link for pair, link in links.items() if link.holds() and link.names_rows}
        if sure := [pair for pair in links if pair[1] in hinted]:
            links = {pair: links[pair] for pair in sure}
        else:
            links = _unnamed(links, has_labels="label" in found)
            sure = [p for p, link in links.items() if _is_sure(sheet, p, link, ids == [named])]
        if len(sure) == 1 and links.keys() <= {sure[0], sure[0][::-1]}:
            (id_at, parent_at), fit = sure[0], links[sure[0]].fit
            reason = f"{fit.found:,} of {fit.of:,} values are ids in {sheet.title(id_at)}"
            note_choice(sheet, sheet.title(parent_at), "parents", reason)
            return {"id": id_at, "parent": parent_at}
        doubtful |= links
    if doubtful or hinted:
        titles = {
            f"{sheet.title(p)} for the ids in {sheet.title(i)}": link.fit
            for (i, p), link in doubtful.items()
        }
        raise unclear(sheet, "parents", titles)
    return _flat(sheet, found)


def _unnamed(links: dict[Pair, Linkage], *, has_labels: bool) -> dict[Pair, Linkage]:
    """A table of ids and labels is a flat vocabulary, unless most of its rows say otherwise."""
    return {
        pair: link
        for pair, link in links.items()
        if not link.counts_up and (link.is_in_most_rows or not has_labels)
    }


def _is_sure(sheet: Sheet, pair: Pair, link: Linkage, is_id_known: bool) -> bool:
    """Any small numbers are found among row numbers, so those yield to a column of codes."""
    others = set(range(len(sheet.header))).difference(pair)
    if link.fit.counts_rows and not is_id_known and code_columns(sheet, others):
        return False
    return link.points_up(has_header=not sheet.guessed, is_id_known=is_id_known)


def _flat(sheet: Sheet, found: dict[str, int]) -> dict[str, int]:
    """Without a column of labels, the other columns may be parents that have no rows."""
    if "id" in found and all(at in found.values() for at, name in enumerate(sheet.header) if name):
        return {"id": found["id"]}
    if "label" in found:
        coded = [at for at in ending_in(sheet, "id", found) if is_distinct(sheet, at, NEARLY_ALL)]
        return {"id": found.get("id", coded[0] if len(coded) == 1 else found["label"])}
    id_at = code_column(sheet, found)
    label_at = with_label(sheet, found | {"id": id_at}).get("label")
    if label_at is not None:
        is_pair = len(sheet.header) == 2 and mostly(sheet, id_at, CODE)
        is_named = label_at in ending_in(sheet, "label", found)
        if is_named or (is_pair and is_distinct(sheet, label_at, NEARLY_ALL)):
            return {"id": id_at, "label": label_at}
    raise unclear(sheet, "parents", {})
