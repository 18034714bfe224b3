"""Tables in which a row spells out a concept's lineage: as a path, or with a column a level."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import pandas as pd

from ontobridge.loaders.io.files import InputFile
from ontobridge.loaders.options import TaxonomyOptions
from ontobridge.loaders.tables.content import (
    CLEARLY,
    filled,
    is_numeric,
    note_choice,
    share_matching,
)
from ontobridge.loaders.tables.sheet import MISSING, Sheet, Table, folded
from ontobridge.loaders.taxonomies.draft import Draft
from ontobridge.loaders.taxonomies.table_columns import code_columns, named_positions
from ontobridge.toolkit.annotations import Coded
from ontobridge.toolkit.options import option

Lineage = tuple[str, ...]  # the names from a root down to a concept

PATH_MARKS = (">", "»", "→", "::", "|", "\\", "/")
JOINT = " > "
_ID_AND_PATH = re.compile(r"(\S*[\d/]\S*)\s+[-–:]\s+(.+)")


class Level(NamedTuple):
    key: int
    label: int | None = None  # the names, where `key` holds codes


def has_bare_paths(source: InputFile | pd.DataFrame) -> bool:
    """Whether each line is one path, so that its commas are those of `Food, Drink > Tea`."""
    if not isinstance(source, InputFile):
        return False
    lines = [line for line in source.opening.split("\n") if line and not line.startswith("#")]
    is_table = any(re.search(r'[\t;|]|,\S|,$|^"', line) for line in lines[:-1] or lines)
    return not is_table and CLEARLY * sum(JOINT in line for line in lines) >= len(lines) > 0


def read_paths(sheet: Sheet, options: TaxonomyOptions) -> tuple[Table, Draft]:
    found = named_positions(sheet, options, skip=["parent"])
    at = _path_column(sheet, options)
    if options.id_column is None:
        found = {role: position for role, position in found.items() if position != at}
        coded = code_columns(sheet, set(range(len(sheet.header))) - {at, *found.values()})
        if "id" not in found and len(coded) == 1:
            found["id"] = coded[0]
            note_choice(sheet, sheet.title(coded[0]), "ids", "it holds codes")
    table = sheet.read(found | {"path": at})
    table = table.leave_out(table.equal("path", ""), "rows with no path")
    paths, ids = table.texts("path"), table.ids("id") if "id" in table else [""] * len(table)
    numbered = list(map(_ID_AND_PATH.fullmatch, paths))
    if "id" not in table and CLEARLY * sum(map(bool, numbered)) > len(paths):
        table = table.leave_out(pd.isna(numbered), "rows with no id")
        ids, paths = ([found[part] for found in numbered if found] for part in (1, 2))
    mark = next((mark for mark in PATH_MARKS if any(mark in path for path in paths)), ">")
    # With spaces around the mark, a bare one is part of a name: `Boats > Length >5 m`.
    spaced = CLEARLY * sum(f" {mark} " in p for p in paths) > sum(mark in p for p in paths)
    between = f" {mark} " if spaced else mark
    lineages = [tuple(filter(None, map(str.strip, path.split(between)))) for path in paths]
    written = dict(zip(lineages, paths, strict=True))
    given = _given_ids(sheet, lineages, ids)
    names = {
        each: given.get(each) or written.get(each) or between.join(each)
        for each in _with_ancestors(lineages)
    }
    draft = _drafted(table, lineages, names, {})
    draft.secondary = {path: given[each] for each, path in written.items() if each in given}
    return table, draft


def _path_column(sheet: Sheet, options: TaxonomyOptions) -> int:
    if options.parent_column is not None or len(sheet.header) == 1:
        return sheet.chosen(options.parent_column or 1)
    for mark in PATH_MARKS:
        marked = [
            at
            for at, cells in sheet.sample.items()
            if share_matching(filled(cells.values), re.escape(mark)) > 1 / CLEARLY**2
        ]
        if len(marked) == 1:
            return marked[0]
        if marked:
            break
    cause = f"cannot tell which column holds paths such as A > B > C: {sheet.outline()}"
    raise sheet.error(cause, f"Name it with {option('parent_column')}.")


def read_levels(sheet: Sheet, options: TaxonomyOptions) -> tuple[Table, Draft]:
    if sheet.guessed:  # A first row is data if its names come again.
        later = {cell for cells in sheet.sample.values() for cell in cells.decode()[1:].to_pylist()}
        sheet = sheet.headed_by(later.__contains__)
    found = named_positions(sheet, options, skip=["parent"])
    levels = _levels(sheet, options, found)
    if len(levels) < 2:
        cause = f"cannot tell which columns hold the levels: {sheet.outline()}"
        raise sheet.error(
            cause, f"List them from the top down: {option('parent_column', '1,2,3')}."
        )
    positions = {str(at): at for level in levels for at in level if at is not None}
    found = {role: at for role, at in found.items() if at not in positions.values()}
    shown = JOINT.join(sheet.title(level.key) for level in levels)
    sheet.report.notice("columns are read as levels", len(levels), [shown])
    table = sheet.read(found | positions)
    columns = {
        at: [c if c.lower() not in MISSING - {"none"} else "" for c in table.texts(name)]
        for name, at in positions.items()
    }
    lineages, labels, last = [], {}, [""] * len(levels)
    for number, row in enumerate(zip(*(columns[level.key] for level in levels), strict=True)):
        # In an outline, or under merged cells, a row leaves out what stands above it.
        start = next((depth for depth, cell in enumerate(row) if cell), 0)
        last = [*last[:start], *row[start:]]
        lineages.append(tuple(filter(None, last)))
        for depth, level in enumerate(levels):
            if level.label is not None and row[depth] and columns[level.label][number]:
                labels[tuple(filter(None, last[: depth + 1]))] = columns[level.label][number]
    # A level that is not divided further often repeats the code above it.
    labels = {_without_repeats(each): label for each, label in reversed(labels.items())}
    lineages = list(map(_without_repeats, lineages))
    everything = _with_ancestors(lineages)
    given = _given_ids(sheet, lineages, table.ids("id")) if "id" in table else {}
    uses = Counter(each[-1] for each in everything)
    names = {
        each: given.get(each) or (each[-1] if uses[each[-1]] == 1 else JOINT.join(each))
        for each in everything
    }
    shared = [names[each] for each in everything if uses[each[-1]] > 1 and each not in given]
    table.report.notice("concepts share a name, so their ids are paths", len(shared), shared)
    return table, _drafted(table, lineages, names, labels)


def _levels(sheet: Sheet, options: TaxonomyOptions, found: dict[str, int]) -> list[Level]:
    """The columns from left to right, but for ids, details and plain numbers."""
    if options.parent_column is not None:
        return [Level(sheet.chosen(name.strip())) for name in str(options.parent_column).split(",")]
    given = {role for role in ("id", "label") if getattr(options, f"{role}_column") is not None}
    # `Category`, `Class` and `Name` are usual names for levels too.
    taken = {
        at
        for role, at in found.items()
        if role in given
        or role not in ("id", "label")
        or folded(sheet.header[at]) in ("id", "code", "label", "description")
    }
    free = [
        at for at, cells in sheet.sample.items() if at not in taken and len(filled(cells.values))
    ]
    stems = {at: re.sub(r"\d+", "#", sheet.header[at].lower()) for at in free if not sheet.guessed}
    if (
        len(
            numbered := [
                at
                for at, stem in stems.items()
                if "#" in stem and Counter(stems.values())[stem] > 1
            ]
        )
        > 1
    ):
        free = numbered
    if free and "id" not in found and _numbers_rows(sheet, free):
        found["id"] = free.pop(0)
    levels: list[Level] = []
    for at in free:
        last = levels[-1] if levels else None
        if last and last.label is None and _is_name_of(sheet, at, last.key):
            levels[-1] = Level(last.key, at)
        elif last and last.label is None and _is_name_of(sheet, last.key, at):
            levels[-1] = Level(at, last.key)
        elif (
            not last
            or not is_numeric(filled(sheet.sample[at].values))
            or _is_coded(sheet, last.key)
        ):
            levels.append(Level(at))
    return levels


def _is_coded(sheet: Sheet, at: int) -> bool:
    return share_matching(filled(sheet.sample[at].values), r"^(?:\S*\d\S*|[A-Z]{1,3})$") == 1


def _numbers_rows(sheet: Sheet, free: list[int]) -> bool:
    """Whether the first column has a code for each row, and so cannot be the top level."""
    codes, values = sheet.sample[free[0]]
    return len(free) > 2 and _is_coded(sheet, free[0]) and len(filled(values)) == len(codes) > 1


def _is_name_of(sheet: Sheet, at: int, code_at: int) -> bool:
    """Whether each code has one text beside it. If it comes first, the header must pair them."""
    codes, names = (sheet.sample[position].decode().to_pylist() for position in (code_at, at))
    pairs = set(zip(codes, names, strict=True))
    alike = len(pairs) == len(set(codes)) and all(bool(code) == bool(name) for code, name in pairs)
    words = [set(re.findall(r"[a-z]+|\d+", sheet.header[p].lower())) for p in (at, code_at)]
    alike = alike and (at > code_at or bool(words[0] & words[1]))
    return alike and _is_coded(sheet, code_at) and not _is_coded(sheet, at)


def _without_repeats(lineage: Lineage) -> Lineage:
    return tuple(compress(lineage, map(str.__ne__, lineage, ("", *lineage))))


def _with_ancestors(lineages: Sequence[Lineage]) -> list[Lineage]:
    distinct = dict.fromkeys(lineages)
    return list(dict.fromkeys(each[: end + 1] for each in distinct for end in range(len(each))))


def _given_ids(sheet: Sheet, lineages: Sequence[Lineage], ids: Sequence[str]) -> dict[Lineage, str]:
    given: dict[Lineage, str] = {}
    for lineage, id_ in zip(lineages, ids, strict=True):
        if id_ and lineage and given.setdefault(lineage, id_) != id_:
            cause = f"{JOINT.join(lineage)!r} has two ids, {given[lineage]} and {id_}"
            raise sheet.error(
                cause, f"Give each path one id, or name the ids with {option('id_column')}."
            )
    return given


def _drafted(
    table: Table, lineages: Sequence[Lineage], ids: dict[Lineage, str], labels: dict[Lineage, str]
) -> Draft:
    """Also gives each row of the table the id of its deepest concept."""
    table.columns["id"] = Coded.of([ids.get(each, "") for each in lineages])
    draft = Draft(table.report)
    draft.labels = {id_: labels.get(each, each[-1]) for each, id_ in ids.items()}
    draft.edges = [(id_, ids[each[:-1]]) for each, id_ in ids.items() if len(each) > 1]
    return draft
