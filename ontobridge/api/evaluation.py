"""Score a set of rules against the true links."""

import re
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

import pandas as pd

from ontobridge.api.options import as_list, for_taxonomies, is_given, recorded, refuse_unknown
from ontobridge.api.reading import AnnotationSources, TaxonomySource, read_links, read_taxonomy
from ontobridge.api.stored_hierarchy import rescored
from ontobridge.api.task import TaskOptions, load_task
from ontobridge.loaders.table import Source
from ontobridge.toolkit.errors import OntobridgeError
from ontobridge.toolkit.evaluation.matching import Closest, Links, match
from ontobridge.toolkit.evaluation.rulesets import Hits, RuleScores, Tie, check_cut
from ontobridge.toolkit.evaluation.truth import (
    ENDS,
    LinkTable,
    Numbering,
    TruthSummary,
    cooccur,
    ranking,
    select_truth,
)
from ontobridge.toolkit.report import LoadReport, log, provenance
from ontobridge.toolkit.sparse import Flags
from ontobridge.toolkit.taxonomy import Taxonomy

if TYPE_CHECKING:
    from ontobridge.api.store import Store

SIDES = ("left", "right")
ROOTS = ("left_root", "right_root")
# With the roots, these options decide which pairs co-occur.
FILTERS = (
    *(f"{side}_{tags}" for side in SIDES for tags in ("evidence", "qualifiers")),
    "background",
    "object_map",
)


@dataclass(frozen=True, eq=False)
class Evaluation:
    """The result of `evaluate`."""

    k: int
    top_k: RuleScores
    best_possible: RuleScores  # the shortest prefix of the ranking with the highest F1
    tie: Tie | None  # None if the cut at k splits no tie, or the rules have no scores
    truth: TruthSummary
    curve: pd.DataFrame  # a row for each rank that holds a true rule
    closest: pd.DataFrame  # each true link, and the closest rule in the top k
    provenance: dict[str, Any]

    def to_frame(self) -> pd.DataFrame:
        """A row for each of the two settings."""
        settings = {"top_k": self.top_k, "best_possible": self.best_possible}
        truth = {"true": self.truth.scored, "against": self.truth.against}
        frame = pd.DataFrame(
            {"setting": name, **asdict(row), **truth} for name, row in settings.items()
        )
        frame.attrs = self.provenance
        return frame

    def to_json(self) -> dict[str, Any]:
        """The scores of the top k at the top level, and the rest under their names."""
        return {
            "k": self.k,
            **asdict(self.top_k),
            "best_possible": asdict(self.best_possible),
            "tie": self.tie and asdict(self.tie),
            "truth": asdict(self.truth),
            "provenance": self.provenance,
        }


class _Setting(NamedTuple):
    taxonomies: tuple[Taxonomy, Taxonomy]
    cooccur: Callable[[Links], Flags] | None  # None without annotations
    reports: list[LoadReport]


def evaluate(
    rules: Source,
    truth: Source,
    *,
    left: TaxonomySource | None = None,
    right: TaxonomySource | None = None,
    a: AnnotationSources | None = None,
    b: AnnotationSources | None = None,
    top: int | None = None,
    against: str | None = None,
    store: "Store | None" = None,
    **task_options: Unpack[TaskOptions],
) -> Evaluation:
    """Score ranked rules against true links, exactly and with credit for near misses.

    Args:
        rules: a path or a DataFrame; with `store`, the name of a saved run. Rules are ranked by
            their `score`. The order of the rows ranks those without one.
        truth: a path or a DataFrame with the columns `antecedent` and `consequent`.
        left, right: the two taxonomies. A saved run knows its own.
        a, b: the annotations, which tell which true links co-occur and so could be found.
        top: k, by default the number of true links.
        against: score against the true links that are "co-occurring" (the default with
            annotations), between "known" concepts (the default without), or "all".
        task_options: as for `mine`. A saved run brings its roots and filters.
    """
    check_cut(top)
    options: dict[str, Any] = {"left": left, "right": right, **task_options}
    source, name, annotated = rules, "the rules", False
    if store is not None:
        source, name = store.rules(str(rules)), str(rules)
        options, annotated = _options_of_run(store, name, source.attrs["options"], options)
    setting = _setting(options, a, b, store, annotated=annotated)

    numbering, encoding = Numbering(*setting.taxonomies), options.get("encoding", "utf-8")
    found = link_table(source, name, numbering, encoding)
    given = link_table(truth, "the truth", numbering, encoding)
    true, summary = select_truth(given, numbering, against, setting.cooccur)
    ranked, scores = ranking(found, numbering)
    for table in (found, given):
        log.info("%s", table.report)
    k = top or true.size
    if ranked.size < k:
        log.warning(f"There are only {ranked.size:,} rules, fewer than k = {k:,}. All are scored.")

    hits = Hits.of(true.contain(ranked), true.size)
    taxonomies = numbering.taxonomies()
    prefixes = [ranked.take(slice(size)) for size in hits.sizes(k)]
    matches = match(*taxonomies, true, prefixes)
    if store is not None:
        # The database holds a whole taxonomy, in which a branch's concepts lie deeper.
        names = [None if options.get(f"{side}_root") else options[side] for side in SIDES]
        sides = list(zip(names, setting.taxonomies, strict=True))
        matches = list(map(partial(rescored, store, sides, true), prefixes, matches))
    reports = [*setting.reports, found.report, given.report]
    return Evaluation(
        k=k,
        top_k=hits.scores(matches[0]),
        best_possible=hits.scores(matches[1]),
        tie=None if scores is None else hits.tie(k, scores),
        truth=summary,
        curve=hits.curve(),
        closest=_closest(taxonomies, true, prefixes[0], matches[0].of_true),
        provenance=provenance(reports, recorded(options | {"top": k, "against": summary.against})),
    )


def link_table(source: Source, name: str, known: Numbering, encoding: str) -> LinkTable:
    """`name` stands for a DataFrame in messages."""
    table = LinkTable(*read_links(source, encoding=encoding, known=known))
    if isinstance(source, pd.DataFrame):
        table.report.source = name
    return table


def _options_of_run(
    store: "Store", run: str, saved: dict[str, Any], given: dict[str, Any]
) -> tuple[dict[str, Any], bool]:
    """A run's options beneath the given ones, and whether its sides are annotated."""
    options = {name: saved[name] for name in (*SIDES, *ROOTS, *FILTERS) if name in saved}
    options |= {name: value for name, value in given.items() if is_given(value)}
    for name, what in (("object_map", "an object map"), ("background", "a background")):
        if isinstance(options.get(name), str) and re.fullmatch(r"<\w+>", options[name]):
            cause = f"this run was mined with {what} that was not a file"
            raise OntobridgeError(cause, fix="Give it again.", source=run)
    counts = store.list().set_index("name")["annotations"].fillna(0)
    annotated = all(counts.get(options[side], 0) for side in SIDES)
    if not annotated:  # The run was mined from files, and its filters went with those.
        options |= {name: given.get(name) for name in FILTERS}
    return options, annotated


def _setting(
    options: dict[str, Any], a: Any, b: Any, store: "Store | None", *, annotated: bool
) -> _Setting:
    if any(options[side] is None for side in SIDES):
        fix = "Give --left and --right, or --db to score a saved run."
        raise OntobridgeError("rules are scored within their two taxonomies", fix=fix)
    # A filter without annotations is a mistake, which `load_task` explains.
    if annotated or any(map(is_given, (a, b, *map(options.get, FILTERS)))):
        task = load_task(a=a, b=b, store=store, **options)
        return _Setting((task.left, task.right), partial(cooccur, task), list(task.reports))
    refuse_unknown(options, [*SIDES, *TaskOptions.__annotations__])
    from_file: Callable[..., Taxonomy] = partial(read_taxonomy, **for_taxonomies(options))
    read = store.taxonomy if store else from_file
    wholes = [read(options[side]) for side in SIDES]
    left, right = (
        whole.branch(roots) if (roots := as_list(options.get(f"{side}_root"))) else whole
        for side, whole in zip(SIDES, wholes, strict=True)
    )
    return _Setting((left, right), None, [whole.report for whole in wholes])


def _closest(
    taxonomies: tuple[Taxonomy, Taxonomy], true: Links, found: Links, closest: Closest
) -> pd.DataFrame:
    def described(links: Links, prefix: str) -> pd.DataFrame:
        columns = {}
        for end, taxonomy, concepts in zip(ENDS, taxonomies, links, strict=True):
            columns[prefix + end] = [taxonomy.ids[concept] for concept in concepts]
            columns[f"{prefix}{end}_label"] = [taxonomy.labels[concept] for concept in concepts]
        return pd.DataFrame(columns)

    related = pd.Series(closest.partners >= 0)
    partners = described(found.take(closest.partners), "found_").where(related, "", axis=0)
    return pd.concat([described(true, ""), partners], axis=1).assign(
        found_rank=pd.Series(closest.partners + 1, dtype="Int64").where(related),
        ma=closest.ma(),
        antecedent_cla=closest.antecedent_cla,
        consequent_cla=closest.consequent_cla,
    )
