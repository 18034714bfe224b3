"""Which columns of a taxonomy table hold the ids, the parents and the labels."""

import re
from collections.abc import Collection
from dataclasses import replace

from ontobridge.loaders.options import TaxonomyOptions
from ontobridge.loaders.tables.content import (
    CLEARLY,
    NEARLY_ALL,
    Fit,
    contenders,
    counts_rows,
    distinct_columns,
    doubt,
    filled,
    note_choice,
    share_matching,
)
from ontobridge.loaders.tables.sheet import Names, Sheet, Table, folded, names, usual_among
from ontobridge.loaders.taxonomies.linkage import Linkage, are_found, linked_values
from ontobridge.toolkit.errors import OntobridgeError
from ontobridge.toolkit.options import option

COLUMNS = {
    "id": names("""child code concept_id child_id child_code term_id class_id category_id node_id
        identifier curie iri uri notation concept hyponym subclass narrower term class category
        node subject"""),
    "parent": names("""parent_id parents broader parent_ids parent_code parent_term parent_class
        parent_category parent_concept parent_node hypernym superclass subclass_of is_a
        broader_term object"""),
    "label": names("""name title preferred_label pref_label preferred_name child_label child_name
        term_name concept_name term description"""),
    "parent_label": ["parent_name"],
    "confidence": names("score weight probability"),
    "relation": names("predicate relationship"),
    "obsolete": names("is_obsolete deprecated"),
    "synonyms": names("synonym exact_synonyms alt_labels alt_label aliases"),
    "definition": names("def definitions gloss"),
}
Pair = tuple[int, int]  # the columns of the ids and of the parents

ENDS = ("id", "parent")
WHERE_TO_SAY = "convert, load and read_taxonomy take"

_CODE = r"^\S*\d\S*$"
_WORDS = r"(?:^|[\s(])\pL{2,}(?:$|[\s,;.)/'-])"


def usual_names(options: TaxonomyOptions) -> Names:
    given = usual_among(_given(options))
    return {role: [*given.get(role, ()), *usual] for role, usual in COLUMNS.items()}


def _given(options: TaxonomyOptions) -> dict[str, str]:
    given = {role: getattr(options, f"{role}_column") for role in (*ENDS, "label")}
    return {role: name for role, name in given.items() if name is not None}


def named_positions(
    sheet: Sheet, options: TaxonomyOptions, skip: Collection[str] = ()
) -> dict[str, int]:
    """The columns that the user gives, and those that have usual names."""
    if {"object", "concept"} <= set(map(folded, sheet.header)) and options.id_column is None:
        cause = "this table holds annotations, not a taxonomy"
        raise sheet.error(cause, "Check the order of the files.")
    given = {role: sheet.chosen(name) for role, name in _given(options).items() if role not in skip}
    if "id" in given and given["id"] == given.get("parent"):
        cause = f"{option('id_column')} and {option('parent_column')} are the same column"
        raise sheet.error(cause, "Give each its own.")
    usual = {role: others for role, others in COLUMNS.items() if role not in (*given, *skip)}
    found = {role: at for role, at in sheet.find_all(usual).items() if at not in given.values()}
    triple = sheet.find_each(["subject", "object"])
    if triple[1:] == [found.get("parent")] and "id" not in given:
        found["id"] = triple[0]  # An `id` beside these names the edge.
    return found | given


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
        found = with_label(sheet, found) if sheet.guessed else found
        table = replace(sheet, report=sheet.report.copy()).read(found, unique=["label"])
        is_settled = options.id_column is not None or len(sheet.header) == 2
        if is_settled or are_found(table.columns["parent"], table.columns["id"]):
            return table
    if "parent" in found:
        ends = {"id": _id_column(sheet, found), "parent": found["parent"]}
    else:
        ends = _both_columns(sheet, found, is_id_given=options.id_column is not None)
    by_name = ends.items() <= found.items() or ends["id"] == found.get("label")
    kept = {role: at for role, at in found.items() if role == "label" or at not in ends.values()}
    if kept.get("label") == ends.get("parent", -1):
        del kept["label"]
    if "parent" not in ends:
        kept.pop("parent_label", None)
    return sheet.read(kept | ends if by_name else with_label(sheet, kept | ends), unique=["label"])


def _id_column(sheet: Sheet, found: dict[str, int]) -> int:
    """The column in which the parents are found."""
    others = [at for at in range(len(sheet.header)) if at != found["parent"]]
    cells, named = sheet.cells(None, whole=True), found.get("id", found.get("label"))
    links = {at: Linkage.of(cells[at], cells[found["parent"]]) for at in others}
    fits = {
        at: link.fit
        for at, link in links.items()
        if at == named or (link.names_rows and ("id" not in found or link.is_no_chance))
    }
    best = distinct_columns(sheet, contenders(fits, [] if named is None else [named]))
    if not best and (named is not None or len(others) == 1):
        return others[0] if named is None else named
    if len(best) != 1 or (
        best != [named] and fits[best[0]].counts_rows and not links[best[0]].is_rooted
    ):
        raise _doubt(sheet, "ids", {sheet.title(at): fits[at] for at in best})
    if best != [named]:
        fit = fits[best[0]]
        reason = f"{fit.found:,} of {fit.of:,} parents are found there"
        note_choice(sheet, sheet.title(best[0]), "ids", reason)
    return best[0]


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
        raise _doubt(sheet, "parents", titles)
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
        coded = [at for at in _ending_in(sheet, "id", found) if _is_distinct(sheet, at, NEARLY_ALL)]
        return {"id": found.get("id", coded[0] if len(coded) == 1 else found["label"])}
    id_at = code_column(sheet, found)
    label_at = with_label(replace(sheet, report=sheet.report.copy()), found | {"id": id_at}).get(
        "label"
    )
    worded = label_at in _ending_in(sheet, "label", found)
    if label_at is None or not (
        worded
        or (
            len(sheet.header) == 2
            and _is_distinct(sheet, label_at, NEARLY_ALL)
            and _holds(sheet, id_at, _CODE)
        )
    ):
        raise _doubt(sheet, "parents", {})
    return {"id": id_at, "label": label_at}


def code_positions(sheet: Sheet, options: TaxonomyOptions) -> dict[str, int]:
    """The columns of a table whose codes spell out its hierarchy. Row numbers spell out none."""
    found = named_positions(sheet, options, skip=["parent", "parent_label"])
    if options.id_column is None and "id" in found and len(sheet.header) > 1:
        others = set(range(len(sheet.header))).difference(found.values())
        is_code = _holds(sheet, found["id"], _CODE) and not counts_rows(sheet.sample[found["id"]])
        if not is_code and code_columns(sheet, others):
            found["number"] = found.pop("id")
    return with_label(sheet, found | {"id": code_column(sheet, found)})


def code_column(sheet: Sheet, found: dict[str, int]) -> int:
    """The ids of a table that has no parents to find them by."""
    if "id" in found or len(sheet.header) == 1:
        return found.get("id", 0)
    best = _ending_in(sheet, "id", found)
    if len(best) != 1:
        best = code_columns(sheet, best or set(range(len(sheet.header))).difference(found.values()))
    if len(best) != 1:
        raise _doubt(sheet, "ids", {})
    note_choice(sheet, sheet.title(best[0]), "ids", "it holds codes")
    return best[0]


def code_columns(sheet: Sheet, among: Collection[int]) -> list[int]:
    """Those with a code of its own for each row. Row numbers count only if there are no others."""
    coded = [
        at
        for at in sorted(among)
        if _holds(sheet, at, _CODE) and _is_distinct(sheet, at, 1 / CLEARLY)
    ]
    return [at for at in coded if not counts_rows(sheet.sample[at])] or coded


def with_label(sheet: Sheet, found: dict[str, int]) -> dict[str, int]:
    """Where the names did not give the ids, the labels are the column of distinct phrases."""
    if "label" in found:
        return found
    best = _ending_in(sheet, "label", found)
    if len(best) != 1:
        free = best or [at for at in range(len(sheet.header)) if at not in found.values()]
        concepts = len(sheet.sample[found["id"]].values)
        best = [
            at
            for at in free
            if _holds(sheet, at, _WORDS)
            and CLEARLY * len(filled(sheet.sample[at].values)) > concepts
        ]
    if len(best := distinct_columns(sheet, best)) > 1:
        shown = " or ".join(map(sheet.title, best))
        cause = f"cannot tell which column holds the labels. It may be {shown}"
        raise sheet.error(cause, f"Name it: {WHERE_TO_SAY} {option('label_column')}.")
    if not best:
        return found
    note_choice(sheet, sheet.title(best[0]), "labels", "it holds phrases")
    return found | {"label": best[0]}


def _ending_in(sheet: Sheet, role: str, found: dict[str, int]) -> list[int]:
    """Columns such as `2022 NAICS Code` and `atc_name`, whose last word is a usual name."""
    usual = {role, *COLUMNS[role]}

    def fits(name: str) -> bool:
        last = re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name)[-1:]
        ends = not usual.isdisjoint(map(str.lower, last)) or (
            role == "id" and folded(name).endswith("code")
        )
        return ends and "parent" not in folded(name)

    return [at for at, name in enumerate(sheet.header) if at not in found.values() and fits(name)]


def _holds(sheet: Sheet, at: int, pattern: str) -> bool:
    return CLEARLY * share_matching(filled(sheet.sample[at].values), pattern) > 1


def _is_distinct(sheet: Sheet, at: int, share: float) -> bool:
    codes, values = sheet.sample[at]
    return len(filled(values)) >= share * len(codes)


def _doubt(sheet: Sheet, role: str, candidates: dict[str, Fit]) -> OntobridgeError:
    fix = (
        f"Head the columns id and parent, or name them: {WHERE_TO_SAY} {option('id_column')} and "
        f"{option('parent_column')}. Where no column has the parents, they take "
        f"{option('hierarchy', 'prefix')}, {option('hierarchy', 'path')} or "
        f"{option('hierarchy', 'levels')}. A flat vocabulary has just id and label."
    )
    return doubt(sheet, role, candidates, fix)
