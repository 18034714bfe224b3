"""`mine`, and the list of measures."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, fields, replace
from typing import TYPE_CHECKING, Any, Unpack

import pandas as pd

from ontobridge.api.options import Names, as_list, recorded
from ontobridge.api.reading import AnnotationSources, TaxonomySource, read_concepts
from ontobridge.api.rule_hierarchies import hierarchies_of_task
from ontobridge.api.task import TaskOptions, load_task
from ontobridge.api.writing import check_rules_path, write_rules
from ontobridge.exports.report import REPORT
from ontobridge.exports.report.rules import MOST_RULES, check_size
from ontobridge.loaders.files import PathLike
from ontobridge.toolkit.errors import OntobridgeError
from ontobridge.toolkit.mining.frames import rule_frames
from ontobridge.toolkit.mining.measures import MEASURES
from ontobridge.toolkit.mining.order import Records
from ontobridge.toolkit.mining.pruning import PRUNINGS
from ontobridge.toolkit.mining.search import Search
from ontobridge.toolkit.mining.selection import Selection
from ontobridge.toolkit.mining.spill import Spill
from ontobridge.toolkit.report import log, provenance

if TYPE_CHECKING:
    from ontobridge.api.store import Store


class MineOptions(TaskOptions, total=False):
    store: "Store | None"
    save: str | None
    measure: str
    top: int | None
    sort: bool
    prune: str | None
    prune_threshold: float | None
    min_count: int
    min_objects: int
    max_q: float | None
    q_values: bool
    collapse: bool
    per_antecedent: int | None
    antecedents: PathLike | Sequence[str] | None
    consequents: PathLike | Sequence[str] | None
    extra_measures: Names


def mine(
    left: TaxonomySource,
    right: TaxonomySource,
    a: AnnotationSources | None = None,
    b: AnnotationSources | None = None,
    *,
    output: PathLike | None = None,
    predicate: str | None = None,
    **options: Unpack[MineOptions],
) -> pd.DataFrame:
    """Rank the rules from concepts of `left` to concepts of `right`.

    Taxonomies and their annotations `a` and `b` are paths, DataFrames or what the readers give.
    With `store`, `left` and `right` are stored names and `save` names a run to write back.
    `output` also writes them to a file or a report, with `predicate` in the mapping formats.
    `result.attrs` records the inputs, what was left out of them, and the options.

    Which rules:
        measure: the ranking, `affinity` by default; see `measures()`.
        top: how many, 100 by default, or None for all. With None, `sort=False` skips sorting.
        prune, prune_threshold: `grp`, `gcc` or `aroma`, and the constant of the first two.
        min_count, min_objects: the least objects of a rule, and of each of its concepts.
        q_values, max_q: add Benjamini-Hochberg q-values; keep rules at or under a level.
        collapse: of nested rules on the very same objects, keep the most specific.
        per_antecedent: keep that many best rules of each antecedent.
        antecedents, consequents: mine only these concepts, as a list or a file.
        extra_measures: more measures to add as columns.

    Which data:
        left_root, right_root: mine only the branches under these concepts.
        left_evidence, left_qualifiers, right_...: codes to keep or, as `-IEA`, to drop.
        objects: count objects annotated on `both` sides, the default, or on `either`.
        background: count exactly these objects, as a list or a file.
        object_map: a two-column table that pairs the object ids of the two sides.
        left_object_column, left_concept_column, right_..., separator: see `read_annotations`.
        relations, language, break_cycles, encoding: see `read_taxonomy`.

    Where it runs, which never changes the result:
        threads: all cores, up to 16, by default.
        counts: `engine`, or `cypher` to have the store count.
        scheduler: the address of a Dask cluster to count on.
    """
    mining = Mining(left, right, a, b, {**options, "output": output, "predicate": predicate})
    rules = pd.concat(mining.frames(), ignore_index=True)
    if output is not None:
        mining.write([rules])
    return rules


def mine_batches(
    left: TaxonomySource,
    right: TaxonomySource,
    a: AnnotationSources | None = None,
    b: AnnotationSources | None = None,
    **options: Unpack[MineOptions],
) -> Iterator[pd.DataFrame]:
    """Like `mine`, in consecutive DataFrames, for more rules than fit in memory."""
    return Mining(left, right, a, b, dict(options)).frames()


def measures() -> pd.DataFrame:
    """The measures and the pruning methods, with the paper's abbreviations and the formulas."""
    rows = [(m.name, m.kind, ", ".join(m.aliases), m.definition) for m in MEASURES.values()]
    for method in PRUNINGS.values():
        rule = method.keeps_if.format(threshold=method.threshold)
        rows.append((method.name, "pruning", "", f"keeps a rule if {rule}"))
    return pd.DataFrame(rows, columns=["name", "kind", "aliases", "definition"])


class Mining:
    """One run. Making it reads, counts and saves; its rules can then be read once."""

    def __init__(self, left: Any, right: Any, a: Any, b: Any, options: dict[str, Any]) -> None:
        store, save = options.pop("store", None), options.pop("save", None)
        self.output, self.predicate = options.pop("output", None), options.pop("predicate", None)
        self._as_report = False
        if self.output is not None:
            self._as_report = check_rules_path(self.output, predicate=self.predicate) == REPORT
        elif self.predicate is not None:
            fix = "Add -o with a file that ends in .sssom.tsv or .rdf."
            raise OntobridgeError("--predicate is for mapping files", fix=fix)
        if save is not None and store is None:
            fix = "Load both taxonomies with `ontobridge load`, and add --db."
            raise OntobridgeError("--save writes rules between stored concepts", fix=fix)
        self.selection = _selection(options)
        if save is not None and not self.selection.sort:
            raise OntobridgeError("saved rules need their ranks", fix="Drop --unsorted.")
        if self._as_report:
            check_size(self.selection.top or 0)
        self.task = load_task(left, right, a, b, store=store, **options)
        used = {"left": left, "right": right, **asdict(self.selection), **options}
        self.provenance = provenance(self.task.reports, recorded(used))
        self._batches: Iterable[Records] = self._search()
        if save is not None:
            self._batches = Spill(self._batches)
            store.save(save, self._frames())

    def _search(self) -> Iterable[Records]:
        if not self._as_report or self.selection.top is not None:
            return Search(self.task, self.selection).batches()
        # One rule too many is enough to refuse, and far quicker to find than all of them.
        enough = replace(self.selection, top=MOST_RULES + 1, sort=True)
        batches = list(Search(self.task, enough).batches())
        check_size(sum(map(len, batches)))
        return batches

    def _frames(self) -> Iterator[pd.DataFrame]:
        for frame in rule_frames(self.task, self._batches, ranked=self.selection.sort):
            frame.attrs = self.provenance
            yield frame

    def frames(self) -> Iterator[pd.DataFrame]:
        total = 0
        for frame in self._frames():
            total += len(frame)
            yield frame
        order = f"ranked by {self.selection.measure}" if self.selection.sort else "unsorted"
        log.info("%s %s, %s", f"{total:,}", "rule" if total == 1 else "rules", order)

    def write(self, frames: Iterable[pd.DataFrame]) -> None:
        hierarchies = hierarchies_of_task(self.task)
        write_rules(frames, self.output, predicate=self.predicate, hierarchies=hierarchies)


def _selection(options: dict[str, Any]) -> Selection:
    """Take the options of a `Selection` out of `options`."""
    chosen = {f.name: options.pop(f.name) for f in fields(Selection) if f.name in options}
    chosen["extra_measures"] = as_list(chosen.get("extra_measures"))
    for name in ("antecedents", "consequents"):
        if isinstance(listed := chosen.get(name), str | os.PathLike | pd.DataFrame):
            chosen[name] = read_concepts(listed, encoding=options.get("encoding", "utf-8"))
        elif listed is not None:
            chosen[name] = as_list(listed)
    return Selection(**chosen)
