"""From files or from Neo4j to a counted task."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, TypedDict, Unpack

import pandas as pd
import pyarrow as pa

from ontobridge.api.options import Names, as_list, for_taxonomies, is_given, refuse_unknown
from ontobridge.api.reading import (
    AnnotationSources,
    TaxonomySource,
    read_annotations,
    read_mapping,
    read_objects,
    read_taxonomy,
)
from ontobridge.loaders.files import PathLike
from ontobridge.toolkit import progress
from ontobridge.toolkit.annotations import Annotations
from ontobridge.toolkit.errors import OntobridgeError
from ontobridge.toolkit.mining.counts import Counts
from ontobridge.toolkit.mining.objects import Objects, join, translate
from ontobridge.toolkit.mining.task import Task, barred_pairs
from ontobridge.toolkit.parallel import default_threads, interruptibly
from ontobridge.toolkit.report import LoadReport, log
from ontobridge.toolkit.taxonomy import Taxonomy

if TYPE_CHECKING:
    from ontobridge.api.store import Store
    from ontobridge.cypher.scope import Scope


_TAGS = ("evidence", "qualifiers")


class TaskOptions(TypedDict, total=False):
    """What is read and which objects count. `ontobridge.mine` documents each."""

    left_root: Names | None
    right_root: Names | None
    left_evidence: Names
    right_evidence: Names
    left_qualifiers: Names
    right_qualifiers: Names
    left_object_column: str | None
    right_object_column: str | None
    left_concept_column: str | None
    right_concept_column: str | None
    separator: str | None
    objects: Literal["both", "either"]
    background: PathLike | Sequence[str] | None
    object_map: PathLike | pd.DataFrame | None
    relations: Names
    language: str
    break_cycles: bool
    encoding: str
    counts: Literal["engine", "cypher"]
    scheduler: str | None
    threads: int | None


@dataclass(frozen=True)
class _Side:
    """One taxonomy, whole and cut to its roots, with the options that begin with its name."""

    whole: Taxonomy
    mined: Taxonomy
    evidence: list[str]
    qualifiers: list[str]

    @staticmethod
    def of(name: str, whole: Taxonomy, options: dict[str, Any]) -> "_Side":
        roots = as_list(options.get(f"{name}_root"))
        filters = (as_list(options.get(f"{name}_{tag}")) for tag in _TAGS)
        return _Side(whole, whole.branch(roots) if roots else whole, *filters)

    def prepare(self, raw: Annotations) -> Annotations:
        kept = raw.resolve(self.whole).filter(evidence=self.evidence, qualifiers=self.qualifiers)
        if self.mined is self.whole:
            return kept
        outside = kept.concepts.where(lambda concept: concept not in self.mined.index)
        if outside.all():
            raise OntobridgeError(
                "no annotation lies under the chosen root",
                fix="Choose another root, or other annotations.",
                source=raw.report.source or None,
            )
        return kept.leave_out(outside, "rows outside the chosen roots").resolve(self.mined)


def load_task(
    left: TaxonomySource,
    right: TaxonomySource,
    a: AnnotationSources | None = None,
    b: AnnotationSources | None = None,
    *,
    store: "Store | None" = None,
    **task_options: Unpack[TaskOptions],
) -> Task:
    options: dict[str, Any] = {"encoding": "utf-8", **task_options}
    _check(options, [is_given(a), is_given(b)], stored=store is not None)
    threads = options.get("threads") or default_threads()
    lists = []
    for name, read in (("background", read_objects), ("object_map", read_mapping)):
        if options.get(name) is not None:
            options[name], report = read(options[name], encoding=options["encoding"])
            lists.append(_logged(report))
    with progress.step("Reading"):
        taxonomies, annotations = (
            _from_store(store, str(left), str(right), options)
            if store
            else _from_files([left, right], [a, b], options)
        )
    sides = _Side.of("left", taxonomies[0], options), _Side.of("right", taxonomies[1], options)
    mined = sides[0].mined, sides[1].mined
    barred = barred_pairs(*mined, one_taxonomy=taxonomies[0].same_graph(taxonomies[1]))
    reports = list({id(taxonomy): taxonomy.report for taxonomy in taxonomies}.values()) + lists
    if store and not annotations:
        tally = store._graph.tally(str(left), str(right), _scope(sides, options))
        reports.append(_logged(LoadReport("both sides", read={"objects": tally.n})))
        return Task(*mined, Counts.of_tally(tally, barred), None, reports, threads)
    with progress.step("Joining on objects"):
        objects, joined = interruptibly(partial(_join, sides, annotations, options))
    # The rows of large files take as much memory as the index that is built next.
    annotations.clear()
    pa.default_memory_pool().release_unused()
    with progress.step("Counting"):
        if scheduler := options.get("scheduler"):
            from ontobridge.cluster.counting import count_on_cluster

            counts = count_on_cluster(scheduler, *mined, objects, barred)
        else:
            sides_of_objects = (objects.left, mined[0].parents), (objects.right, mined[1].parents)
            counts = Counts.of_annotations(*sides_of_objects, barred, threads)
    return Task(*mined, counts, objects, reports + joined, threads)


def _join(
    sides: tuple[_Side, _Side], annotations: list[Annotations], options: dict[str, Any]
) -> tuple[Objects, list[LoadReport]]:
    a, b = (side.prepare(raw) for side, raw in zip(sides, annotations, strict=True))
    if (object_map := options.get("object_map")) is not None:
        a = translate(a, b, object_map)
    reports = [_logged(a.report), _logged(b.report)]
    either = options.get("objects") == "either"
    objects, joined = join(a, b, either=either, background=options.get("background"))
    return objects, [*reports, _logged(joined)]


def _scope(sides: tuple[_Side, _Side], options: dict[str, Any]) -> "Scope":
    from ontobridge.cypher.scope import Scope, Side

    left, right = (Side(side.mined, side.evidence, side.qualifiers) for side in sides)
    background = options.get("background")
    return Scope(left, right, options.get("objects", "both") if background is None else background)


def _logged(report: LoadReport) -> LoadReport:
    log.info("%s", report)
    return report


def _from_files(
    taxonomies: list[Any], annotations: list[Any], options: dict[str, Any]
) -> tuple[list[Taxonomy], list[Annotations]]:
    read = partial(read_taxonomy, **for_taxonomies(options))

    def annotations_of(side: str, source: Any) -> Annotations:
        return read_annotations(
            source,
            object_column=options.get(f"{side}_object_column"),
            concept_column=options.get(f"{side}_concept_column"),
            separator=options.get("separator"),
            encoding=options["encoding"],
        )

    # Tables are parsed outside the GIL, so they load while the taxonomies do.
    pool = ThreadPoolExecutor(1)
    try:
        tables = pool.map(annotations_of, ("left", "right"), annotations)
        return _both(read, *taxonomies), list(tables)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _from_store(
    store: "Store", left: str, right: str, options: dict[str, Any]
) -> tuple[list[Taxonomy], list[Annotations]]:
    taxonomies = _both(store.taxonomy, left, right)
    if options.get("counts") == "cypher":
        return taxonomies, []
    filtered = any(is_given(options[name]) for name in options if name.endswith(_TAGS))
    return taxonomies, _both(partial(store._graph.annotations, tags=filtered), left, right)


def _both(read: Callable[[Any], Any], left: Any, right: Any) -> list[Any]:
    first = read(left)
    same = left is right or (isinstance(left, str | os.PathLike) and str(left) == str(right))
    return [first, first if same else read(right)]


def _check(options: dict[str, Any], annotated: list[bool], *, stored: bool) -> None:
    refuse_unknown(options, TaskOptions.__annotations__)
    for name, choices in (("objects", ("both", "either")), ("counts", ("engine", "cypher"))):
        if options.get(name, choices[0]) not in choices:
            cause = f"--{name} cannot be {options[name]!r}"
            raise OntobridgeError(cause, fix=f"Choose {' or '.join(choices)}.")
    for_files = ("relations", "break_cycles", "separator")
    reads_files = any(
        value for name, value in options.items() if name in for_files or "column" in name
    )
    in_cypher = options.get("counts") == "cypher"
    mistakes = [
        (
            not stored and not all(annotated),
            "both sides need annotations",
            "Give -a FILE for the left and -b FILE for the right (one file may be both), or --db.",
        ),
        (
            stored and (any(annotated) or reads_files),
            "--db reads no files, so -a, -b and the options for files do nothing",
            "Give them to `ontobridge load`.",
        ),
        ((options.get("threads") or 0) < 0, "--threads is negative", "Give 1 or more."),
        (in_cypher and not stored, "--counts cypher counts in the database", "Add --db."),
        (
            in_cypher and (options.get("object_map") is not None or options.get("scheduler")),
            "--counts cypher works with neither --object-map nor --scheduler",
            "Use --counts engine.",
        ),
    ]
    for made, cause, fix in mistakes:
        if made:
            raise OntobridgeError(cause, fix=fix)
