"""The small tables: a list of objects or concepts, a map between object ids, and a lexicon."""

import pandas as pd

from ontobridge.loaders.annotation_columns import COLUMNS
from ontobridge.loaders.files import InputFile
from ontobridge.loaders.sheet import Names, Table, names
from ontobridge.loaders.table import locate, open_sheet
from ontobridge.toolkit.errors import OntobridgeError

OBJECTS = {"object": [*COLUMNS["object"], *names("objects genes ids x")]}
CONCEPTS = {"concept": [*COLUMNS["concept"], *names("id ids antecedent consequent label x")]}
MAPPING = {"from": names("left source old"), "to": names("right target new")}
LEXICON = {
    "learned": names("learned_term term title from source"),
    "reference": names("reference_term concept value to target"),
}


def read_objects(source: InputFile | pd.DataFrame) -> list[str]:
    sheet = open_sheet(source, OBJECTS)
    table = sheet.read({"object": sheet.find_all(OBJECTS).get("object", 0)})
    table.restore_whole_numbers("object")
    if not (ids := list(filter(None, table.texts("object")))):
        raise sheet.error("the list is empty", "Give one object id on each line.")
    return list(dict.fromkeys(ids))


def read_concepts(source: InputFile | pd.DataFrame) -> list[str]:
    sheet = open_sheet(source, CONCEPTS)
    table = sheet.read({"concept": sheet.find_all(CONCEPTS).get("concept", 0)})
    return list(dict.fromkeys(filter(None, table.ids("concept"))))


def read_mapping(source: InputFile | pd.DataFrame) -> list[tuple[str, str]]:
    """R writes NA for an id that has no counterpart, and other tools a dash."""
    table = _two_columns(source, MAPPING)
    for name in MAPPING:
        table.restore_whole_numbers(name)
    return _pairs(table, MAPPING, gaps=("", "-", "NA", "#N/A", "NaN"))


def read_lexicon(source: InputFile | pd.DataFrame) -> dict[str, list[str]]:
    return grouped(_pairs(_two_columns(source, LEXICON), LEXICON, gaps=("",)))


def grouped(pairs: list[tuple[str, str]]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for key, value in dict.fromkeys(pairs):
        groups.setdefault(key, []).append(value)
    return groups


def _two_columns(source: InputFile | pd.DataFrame, columns: Names) -> Table:
    sheet = open_sheet(source, columns)
    return sheet.read(locate(sheet, columns, list(columns), in_order=True))


def _pairs(table: Table, columns: Names, gaps: tuple[str, ...]) -> list[tuple[str, str]]:
    rows = zip(*map(table.texts, columns), strict=True)
    pairs = list(dict.fromkeys((a, b) for a, b in rows if a not in gaps and b not in gaps))
    if not pairs:
        fix = "Give one pair on each line."
        raise OntobridgeError("no row has both columns filled", fix=fix, source=table.report.source)
    return pairs
