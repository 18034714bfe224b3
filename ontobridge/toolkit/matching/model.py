"""From evidence to the probability of each link, in two rounds.

The first judges each pair alone. The second sets it against its rivals and among its relatives.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit

from ontobridge.toolkit.matching.evidence import Evidence
from ontobridge.toolkit.matching.logistic import Features
from ontobridge.toolkit.matching.pairs import Pairs, largest, rest_of
from ontobridge.toolkit.matching.structure import Agreement, agreement
from ontobridge.toolkit.sparse import Floats

STEEPNESS = 4  # A name that is half alike is far less than half as good.
FEW_LINKS = 5  # What is estimated from so few links stays half-way to its neutral value.
MOST_LIKENESS = 0.5  # The data that the weights were fitted on goes no further.
LEAST_RIVAL = -2.0  # Rivals with lower log-odds hardly count.
DEEPER = 0.3  # log-odds that decide between a concept and its only child


@dataclass(frozen=True)
class Alone:
    """The first round, and what the data as a whole shows about the two taxonomies."""

    evidence: Evidence

    @cached_property
    def _names(self) -> Floats:
        return self.evidence.names.similarity**STEEPNESS

    @cached_property
    def name_share(self) -> float:
        """The names' share of the links that names and objects each offer."""
        evidence = self.evidence
        worded = self._names
        if evidence.embedding is not None:
            worded = np.maximum(worded, evidence.embedding**STEEPNESS)
        shared = (evidence.objects.strength + evidence.objects.votes) / 2
        by_names, by_objects = (largest(x, evidence.pairs.a).sum() for x in (worded**2, shared**2))
        return float(by_names / (by_names + by_objects)) if by_names else 0.0

    @property
    def name_worth(self) -> float:
        """Where names offer far fewer links than objects, those few are often coincidence."""
        return float(np.sqrt(min(1, self.name_share / max(1 - self.name_share, 1e-9))))

    @cached_property
    def likeness(self) -> float:
        """The share of the smaller side whose very name is on the other.

        Where it is high, the two describe the same things, so that links are one to one.
        """
        evidence = self.evidence
        twins = evidence.pairs.take(evidence.names.identical)
        named = min(len(np.unique(side)) for side in twins)
        return min(named / min(len(evidence.left), len(evidence.right)), MOST_LIKENESS)

    def features(self) -> Features:
        evidence, ones = self.evidence, np.ones(self.evidence.pairs.size)
        features = {
            "base": ones,
            "name_share": ones * self.name_share,
            "names": self._names * self.name_worth,
            "text": evidence.text * self.name_worth,
            "strength": evidence.objects.strength,
            "votes": np.sqrt(evidence.objects.votes),
        }
        if evidence.embedding is not None:
            features["embeddings"] = evidence.embedding**STEEPNESS * self.name_worth
        return features


@dataclass(frozen=True)
class Together:
    """The second round, on the log-odds of the first."""

    first: Alone
    odds: Floats
    accepted: Pairs

    @cached_property
    def agreement(self) -> Agreement:
        evidence = self.first.evidence
        (a, b), odds = evidence.pairs, np.exp(self.odds)
        probability = odds / (1 + odds + rest_of(odds, a) + rest_of(odds, b))
        probability[np.isin(a, self.accepted.a)] = 0
        probability[evidence.pairs.among(self.accepted)] = 1
        return agreement(evidence.left, evidence.right, evidence.pairs, probability)

    def features(self) -> Features:
        (a, b), likeness = self.first.evidence.pairs, self.first.likeness
        ones, rivalry = np.ones(len(a)), np.exp(self.odds - LEAST_RIVAL)
        return {
            "base": ones,
            "alone": self.odds,
            "level": self._level(),
            "likeness": ones * likeness,
            "left_rivals": np.log1p(rest_of(rivalry, a)),
            # Squared, only the best rival counts: many weak ones are no claim on a concept.
            "right_rivals": likeness * np.log1p(rest_of(rivalry**2, b)) / 2,
            **self.agreement._asdict(),
        }

    def _level(self) -> Floats:
        """How much rarer than usual it is here that the best links join concepts of these levels.

        Two classifications link leaf to leaf. Between two ontologies, the level says little.
        """
        evidence = self.first.evidence
        pairs = evidence.pairs
        children = evidence.left.n_children[pairs.a], evidence.right.n_children[pairs.b]
        depth = sum(1.0 * (count == 0) - (count == 1) for count in children)
        best = pairs.mutual_best(np.exp(self.odds + DEEPER * depth))
        votes = np.where(pairs.among(self.accepted), 1, best * expit(self.odds) ** 2)
        kinds = 2 * (children[0] == 0) + (children[1] == 0)
        usual = np.bincount(kinds, minlength=4).reshape(2, 2) + 1.0
        usual /= usual.sum(axis=1, keepdims=True)
        lift = np.bincount(kinds, votes, 4).reshape(2, 2) / usual + FEW_LINKS
        return np.log(lift / lift.max(axis=1, keepdims=True)).ravel()[kinds]
