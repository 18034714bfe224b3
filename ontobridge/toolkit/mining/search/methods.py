"""Every measure and pruning method on one set of counts, for comparing them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ontobridge.toolkit.errors import OntobridgeError
from ontobridge.toolkit.mining.scoring.measures import MEASURES
from ontobridge.toolkit.mining.scoring.order import rank_order, significant
from ontobridge.toolkit.mining.scoring.pairs import Pairs
from ontobridge.toolkit.mining.scoring.pruning import PRUNINGS
from ontobridge.toolkit.mining.scoring.task import Task
from ontobridge.toolkit.options import option
from ontobridge.toolkit.parallel import threaded_map
from ontobridge.toolkit.sparse import Floats, Ints

MOST_RULES = 30_000_000  # Ranking them all takes about 150 bytes a rule.


@dataclass(frozen=True)
class AllRules:
    """Every rule of a task, in the order of the two ids."""

    task: Task
    antecedents: Ints
    consequents: Ints
    n_ab: Ints
    _blocks: list[Pairs]

    def rankings(self) -> Iterator[tuple[str, Ints, Floats]]:
        """For each method: its name, its rules in rank order, and their scores."""
        everything = np.arange(len(self.n_ab))
        for name, measure in MEASURES.items():
            if measure.kind != "aroma":
                yield name, *self._ranked(name, everything)
        for name, pruning in PRUNINGS.items():
            verdicts = [pruning.judge(block, pruning.threshold or 0).kept for block in self._blocks]
            yield name, *self._ranked(pruning.ranked_by, everything[np.concatenate(verdicts)])

    def _ranked(self, measure: str, rules: Ints) -> tuple[Ints, Floats]:
        by_block = [significant(MEASURES[measure].score(block)) for block in self._blocks]
        scores = np.concatenate(by_block)[rules]
        order = rank_order(
            scores, self.n_ab[rules], self.antecedents[rules], self.consequents[rules]
        )
        return rules[order], scores[order]


def rank_by_every_method(task: Task) -> AllRules:
    blocks, total = [], 0
    counted = threaded_map(task.counts.pairs, task.counts.blocks(task.antecedents), task.threads)
    for grouped in counted:
        pairs = Pairs.of_antecedents(task, grouped)
        blocks.append(pairs.take(np.lexsort((pairs.consequents, pairs.antecedents))))
        if (total := total + len(pairs)) > MOST_RULES:
            raise OntobridgeError(
                f"this task has more than {MOST_RULES:,} rules, too many to rank by every method",
                fix=f"Narrow it with {option('left_root')} and {option('right_root')}, or use "
                "`mine` and `evaluate`.",
            )
    blocks = blocks or [Pairs(task, *np.empty((3, 0), np.int32))]
    columns = zip(
        *((block.antecedents, block.consequents, block.ab) for block in blocks), strict=True
    )
    antecedents, consequents, n_ab = map(np.concatenate, columns)
    return AllRules(task, antecedents, consequents, n_ab, blocks)
