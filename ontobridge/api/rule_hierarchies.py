"""The two hierarchies that a report shows its rules in."""

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ontobridge.api.task import TaskOptions, load_task
from ontobridge.exports.report.rules import ENDS, Hierarchy
from ontobridge.toolkit.errors import OntobridgeError
from ontobridge.toolkit.mining.task import Task
from ontobridge.toolkit.report import log

if TYPE_CHECKING:
    from ontobridge.api.store import Store


def hierarchies_of_task(task: Task) -> list[Hierarchy]:
    return [Hierarchy(task.left, task.counts.n_a), Hierarchy(task.right, task.counts.n_b)]


def stored_hierarchies(store: "Store", rules: pd.DataFrame) -> Iterator[Hierarchy]:
    """Read only when asked for. Counts are made anew, and kept if they are those of the rules."""
    options = rules.attrs.get("options", {})
    if not options.keys() >= ENDS.keys():
        fix = "Give rules from `store.rules`, or leave out the store."
        raise OntobridgeError("these rules do not say which taxonomies they link", fix=fix)
    counting = {name: options[name] for name in TaskOptions.__annotations__ if name in options}
    with suppress(OntobridgeError):  # The annotations, or a file that the run named, may be gone.
        task = load_task(options["left"], options["right"], store=store, **counting)
        counted = hierarchies_of_task(task)
        if all(map(_has_counts, counted, [rules] * 2, ENDS.values(), ("n_a", "n_b"))):
            yield from counted
            return
    log.warning("The store cannot repeat the counts of these rules, so the hierarchies show none.")
    yield from (Hierarchy(store.taxonomy(options[side])) for side in ENDS)


def _has_counts(hierarchy: Hierarchy, rules: pd.DataFrame, end: str, count: str) -> bool:
    concepts = hierarchy.taxonomy.numbers(rules[end])
    sizes = np.append(np.asarray(hierarchy.sizes), -1)[concepts]  # -1 for an unknown concept
    return count in rules and np.array_equal(sizes, rules[count])
