"""`explain`."""

from typing import TYPE_CHECKING, Unpack

from ontobridge.api.options import recorded
from ontobridge.api.reading import AnnotationSources, TaxonomySource
from ontobridge.api.task import TaskOptions, load_task
from ontobridge.toolkit.errors import OntobridgeError
from ontobridge.toolkit.mining.explanation import Explanation, explain_rule
from ontobridge.toolkit.report import provenance

if TYPE_CHECKING:
    from ontobridge.api.store import Store


def explain(
    left: TaxonomySource,
    right: TaxonomySource,
    a: AnnotationSources | None = None,
    b: AnnotationSources | None = None,
    *,
    antecedent: str,
    consequent: str,
    store: "Store | None" = None,
    **options: Unpack[TaskOptions],
) -> Explanation:
    """One rule's 2x2 table, measures, parent rule, pruning verdicts and supporting objects.

    The two concepts are ids or labels. The data is given as to `mine`.
    """
    if options.get("counts") == "cypher":
        cause = "explain lists objects, and --counts cypher fetches none"
        raise OntobridgeError(cause, fix="Use --counts engine.")
    task = load_task(left, right, a, b, store=store, **options)
    used = recorded({"left": left, "right": right, **options})
    return explain_rule(task, antecedent, consequent, provenance(task.reports, used))
