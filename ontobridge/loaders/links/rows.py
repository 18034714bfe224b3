"""What every reader of links gives: rows with their ids as the file spells them."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ontobridge.toolkit.links.predicates import (
    DENIALS,
    NO_TERM,
    as_curie,
    as_iri,
    justification_of,
    predicate_of,
)
from ontobridge.toolkit.links.table import ACCEPTED, REJECTED, UNSURE, VERDICTS, LinkTable
from ontobridge.toolkit.report import LoadReport
from ontobridge.toolkit.rules import ENDS
from ontobridge.toolkit.sparse import Flags

_NOT = ("not", "sssom:negatedpredicate")
_VERDICT_WORDS = {
    **dict.fromkeys(("rejected", "reject", "no", "false", "wrong", "incorrect"), REJECTED),
    **dict.fromkeys(("unsure", "uncertain", "maybe", "?"), UNSURE),
}


class FileLinks(NamedTuple):
    table: LinkTable
    prefixes: Mapping[str, str]


def file_links(
    cells: pd.DataFrame, report: LoadReport, prefixes: Mapping[str, str] | None = None
) -> FileLinks:
    """Make sense of the cells that a file has beside the two ends.

    Texts: `predicate`, `modifier`, `justification`, `verdict` and `status`. Numbers: `agreement`,
    `score`, `n_ab` and `rank`. All are optional.
    """
    rows = cells[list(ENDS)].astype(str)
    rows["predicate"] = _each(cells, "predicate", lambda t: "" if t == "?" else predicate_of(t))
    rows["verdict"] = _verdicts(cells, rows["predicate"].isin(DENIALS).to_numpy())
    rows["justification"] = _each(cells, "justification", justification_of)
    for figure in cells.columns.intersection(["score", "n_ab", "rank"]):
        rows[figure] = cells[figure]
    no_concept = ["", NO_TERM, as_iri(NO_TERM)]
    unmapped = rows[list(ENDS)].isin(no_concept).any(axis=1).to_numpy()
    table = LinkTable(rows, report).leave_out(unmapped, "rows without both concepts")
    report.read["links"] = len(table.rows)
    given = _each(cells, "status", str.lower) == "known"
    report.notice("links were given to `match` as known", given.sum())
    return FileLinks(table, prefixes or {})


def _verdicts(cells: pd.DataFrame, denying: Flags) -> pd.Categorical:
    def say(column: str, verdict: str) -> Flags:
        # In a column of verdicts, an empty cell is a link that nobody has looked at.
        words = _VERDICT_WORDS | ({"": UNSURE} if column == "verdict" and column in cells else {})
        return _each(cells, column, lambda text: words.get(text.lower(), ACCEPTED)) == verdict

    agreement = cells["agreement"].to_numpy() if "agreement" in cells else np.ones(len(cells))
    negated = denying ^ _each(cells, "modifier", lambda text: as_curie(text).lower()).isin(_NOT)
    refused = say("verdict", REJECTED) | say("status", REJECTED) | (agreement < 0)
    unsure = say("verdict", UNSURE) | say("status", UNSURE) | (agreement == 0)
    unsure |= _each(cells, "predicate", str) == "?"
    # To disagree with a negation, or to negate a denial, does not yet assert a link.
    unsure |= negated & (agreement < 0) | denying & ~negated
    codes = np.select([unsure, negated | refused], list(map(VERDICTS.index, (UNSURE, REJECTED))))
    return pd.Categorical.from_codes(codes, VERDICTS)


def _each(cells: pd.DataFrame, column: str, change: Callable[[str], str]) -> pd.Categorical:
    """Change each distinct text once. A column that is absent is empty."""
    codes, texts = pd.factorize(cells[column]) if column in cells else (None, [""])
    changed = pd.Categorical(pd.Index(list(map(change, texts)), dtype=str))
    return changed.take(np.zeros(len(cells), np.int8) if codes is None else codes)


def from_records(records: Sequence[Mapping[str, object]]) -> pd.DataFrame:
    """Records of SSSOM slots as a table, which has its two ends even when it has no rows."""
    keys = dict.fromkeys(["subject_id", "object_id", *(key for one in records for key in one)])
    return pd.DataFrame({key: [one.get(key) for one in records] for key in keys}, dtype=object)
