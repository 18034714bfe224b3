"""The small tables: a list of objects, a map between object ids, and a lexicon."""

import pandas as pd

from ontobridge.loaders.annotation_table import COLUMNS
from ontobridge.loaders.files import InputFile
from ontobridge.loaders.sheet import Names, names
from ontobridge.loaders.table import locate, open_sheet

OBJECTS = {"object": [*COLUMNS["object"], *names("objects genes ids x")]}
MAPPING = {"from": names("left source old"), "to": names("right target new")}
LEXICON = {
    "learned": names("learned_term term title from source"),
    "reference": names("reference_term concept value to target"),
}


def read_objects(source: InputFile | pd.DataFrame) -> list[str]:
    sheet = open_sheet(source, OBJECTS)
    ids = sheet.read({"object": sheet.find_all(OBJECTS).get("object", 0)}).texts("object")
    if not ids:
        raise sheet.error("the list is empty", "Give one object id on each line.")
    return list(dict.fromkeys(ids))


def read_mapping(source: InputFile | pd.DataFrame) -> list[tuple[str, str]]:
    return _pairs(source, MAPPING)


def read_lexicon(source: InputFile | pd.DataFrame) -> dict[str, list[str]]:
    return grouped(_pairs(source, LEXICON))


def grouped(pairs: list[tuple[str, str]]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for key, value in dict.fromkeys(pairs):
        groups.setdefault(key, []).append(value)
    return groups


def _pairs(source: InputFile | pd.DataFrame, columns: Names) -> list[tuple[str, str]]:
    sheet = open_sheet(source, columns)
    first, second = columns
    table = sheet.read(locate(sheet, columns, [first, second], in_order=True))
    pairs = zip(table.texts(first), table.texts(second), strict=True)
    if not (whole := list(dict.fromkeys(pair for pair in pairs if all(pair)))):
        raise sheet.error("no row has both columns filled", "Give one pair on each line.")
    return whole
