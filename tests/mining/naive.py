"""Rules by sets and exact fractions, straight from the definitions, sharing no code with ours."""

import math
import random
from decimal import Decimal
from fractions import Fraction
from functools import cache

import networkx as nx
import pandas as pd
from scipy.stats import poisson


def over(x, y):
    return x / y if y else math.copysign(math.inf, x) if x else math.nan


def flat_scores(n, n_a, n_b, n_ab):
    A, B, AB = Fraction(n_a, n), Fraction(n_b, n), Fraction(n_ab, n)
    Ab, aB, ab = A - AB, B - AB, 1 - A - B + AB
    cnf, lev, jaccard, root = AB / A, AB - A * B, AB / (A + B - AB), math.sqrt
    phi = over(lev, root(A * B * (1 - A) * (1 - B)))
    kappa = over(2 * lev, (1 - A) * B + A * (1 - B))
    chance = A * B + (1 - A) * (1 - B)

    def times_log(share, expected):
        if not share:
            return 0
        ratio = share / expected
        logarithm = (Decimal(ratio.numerator) / ratio.denominator).ln()
        return logarithm * share.numerator / share.denominator

    return {
        "support": AB,
        "confidence": cnf,
        "sebag": over(AB, Ab),
        "jaccard": jaccard,
        "cosine": AB / root(A * B),
        "all-confidence": AB / max(A, B),
        "kulczynski": (AB / A + AB / B) / 2,
        "lift": cnf / B,
        "conviction": over(A * (1 - B), Ab),
        "certainty-factor": (cnf - B) / (1 - B if cnf > B else B),
        "loevinger": over(lev, A * (1 - B)),
        "piatetsky-shapiro": n * lev,
        "bayes-factor": over(AB * (1 - B), Ab * B),
        "centered-confidence": cnf - B,
        "klosgen": root(AB) * (cnf - B),
        "odds-ratio": over(AB * ab, Ab * aB),
        "yule-q": over(AB * ab - Ab * aB, AB * ab + Ab * aB),
        "yule-y": over(root(AB * ab) - root(Ab * aB), root(AB * ab) + root(Ab * aB)),
        "kappa": kappa,
        "j-measure": times_log(AB, A * B) + times_log(Ab, A * (1 - B)),
        "least-contradiction": (AB - Ab) / B,
        "gini": (AB**2 + Ab**2) / A
        + ((aB**2 + ab**2) / (1 - A) if A < 1 else 0)
        - B**2
        - (1 - B) ** 2,
        "collective-strength": over((AB + ab) * (1 - chance), chance * (Ab + aB)),
        "laplace": Fraction(n_ab + 1, n_a + 2),
        "zhang": over(lev, max(AB * (1 - B), Ab * B)),
        "phi": phi,
        "phi-confidence": phi * cnf,
        "phi-jaccard": phi * jaccard,
        "phi-all-confidence": phi * AB / max(A, B),
        "phi-kappa": phi * (kappa + 1) / 2,
    }


@cache
def intensity(n, n_a, n_b, n_ab):
    more = poisson.sf(n_a - n_ab, n_a * (n - n_b) / n)
    return -(math.log1p(-more) if more < 0.5 else poisson.logcdf(n_a - n_ab, n_a * (n - n_b) / n))


def rounded(score):
    return float(f"{float(score):.12g}")


class Side:
    def __init__(self, parents, direct):
        self.parents, self.direct = parents, direct
        graph = nx.DiGraph(parents)
        self.above = {c: nx.descendants(graph, c) | {c} for c in graph}
        self.below = {c: nx.ancestors(graph, c) | {c} for c in graph}
        self.objects = {c: {o for o in direct if direct[o] & self.below[c]} for c in graph}
        self.used = sorted(c for c in graph if self.objects[c])

    def frames(self):
        edges = [(c, p) for c in self.parents for p in self.parents[c] or [""]]
        rows = [(o, c) for o in self.direct for c in sorted(self.direct[o])]
        return pd.DataFrame(edges, columns=["id", "parent"]), pd.DataFrame(
            rows, columns=["object", "concept"]
        )

    def weight(self, concept):
        size = len(self.objects[concept])
        children = [c for c in self.parents if concept in self.parents[c]]
        largest = max((len(self.objects[child]) for child in children), default=0)
        return (1 - largest / size / 2) / math.sqrt(size + 1)


class Case:
    """A random task. Where the seed is a multiple of 4, both sides are one taxonomy."""

    def __init__(self, seed):
        chance = random.Random(seed)
        self.n = chance.choice([7, 25, 60])
        self.one_taxonomy = seed % 4 == 0

        def hierarchy(prefix):
            names = [f"{prefix}{number}" for number in range(chance.randint(8, 22))]
            chance.shuffle(names)
            counts = [0, 1, 1, 1, 2, 3]
            return {
                c: chance.sample(names[:i], min(i, chance.choice(counts)))
                for i, c in enumerate(names)
            }

        def side(parents):
            picks = (chance.sample(list(parents), chance.randint(1, 2)) for _ in range(self.n))
            return Side(parents, {f"o{number}": set(pick) for number, pick in enumerate(picks)})

        # Odd seeds reuse names in two different taxonomies.
        self.left = side(hierarchy("a"))
        self.right = side(self.left.parents if self.one_taxonomy else hierarchy("ba"[seed % 2]))
        self.pairs = [
            (a, b)
            for a in self.left.used
            for b in self.right.used
            if not (self.one_taxonomy and b in self.left.above[a])
        ]
        self.rules = [pair for pair in self.pairs if self.support(*pair)]
        self.strengths = {rule: self.strength(*rule) for rule in self.rules}
        self.scores = {rule: self.score(*rule) for rule in self.rules}

    def inputs(self):
        (left, a), (right, b) = self.left.frames(), self.right.frames()
        return left, right, a, b

    def support(self, a, b):
        return self.left.objects[a] & self.right.objects[b]

    def table(self, a, b):
        return (
            self.n,
            len(self.left.objects[a]),
            len(self.right.objects[b]),
            len(self.support(a, b)),
        )

    def strength(self, a, b):
        n, n_a, n_b, n_ab = self.table(a, b)
        return (n_ab - Fraction(n_a * n_b, n)) * self.left.weight(a) * self.right.weight(b)

    def expected(self, side, concept, others):
        parents = [side.objects[parent] for parent in side.parents[concept]]
        shares = [Fraction(len(objects & others), len(objects)) for objects in parents]
        return min(shares, default=Fraction(len(others), self.n))

    def score(self, a, b):
        _, n_a, n_b, _ = table = self.table(a, b)
        scores = flat_scores(*table)
        cnf, jaccard, acnf = scores["confidence"], scores["jaccard"], scores["all-confidence"]
        expected = self.expected(self.left, a, self.right.objects[b])
        mirror = expected if n_a >= n_b else self.expected(self.right, b, self.left.objects[a])
        jaccard_dif = jaccard * (jaccard - expected * n_a / (n_a + n_b - expected * n_a))
        own = self.strengths[a, b]
        best_a = max(value for rule, value in self.strengths.items() if rule[0] == a)
        best_b = max(value for rule, value in self.strengths.items() if rule[1] == b)
        return scores | {
            "interest": cnf / (cnf + expected),
            "confidence-dif": cnf * (cnf - expected),
            "jaccard-dif": jaccard_dif,
            "all-confidence-dif": acnf * (acnf - mirror),
            "phi-jaccard-dif": scores["phi"] * (jaccard_dif + 1) / 2,
            "implication-intensity": intensity(*table),
            "affinity": own**3 / best_a / best_b if own > 0 else own,
        }

    def ranked(self, measure, rules=None):
        def key(rule):
            score = rounded(self.scores[rule][measure])
            return (
                math.isnan(score),
                0 if math.isnan(score) else -score,
                -len(self.support(*rule)),
                rule,
            )

        return sorted(self.rules if rules is None else rules, key=key)

    def keeps(self, method, a, b):
        cnf = self.scores[a, b]["confidence"]
        if method == "grp":
            return cnf > Fraction(11, 10) * self.expected(self.left, a, self.right.objects[b])
        below = self.right.below[b]
        if method == "gcc":
            rivals = [self.scores[a, d]["confidence"] for d in below - {b} if (a, d) in self.scores]
            return cnf >= Fraction(3, 10) >= max(rivals, default=0)
        rivals = [(g, d) for g in self.left.above[a] for d in below if (g, d) in self.scores]
        best = max(self.scores[rule]["implication-intensity"] for rule in rivals)
        return rounded(best) <= rounded(self.scores[a, b]["implication-intensity"])

    def collapsed(self, rules):
        """The most specific rules, each with the number of rules that it stands for."""

        def covers(general, specific):
            return (
                general[0] in self.left.above[specific[0]]
                and general[1] in self.right.above[specific[1]]
                and self.support(*general) == self.support(*specific)
            )

        kept = [rule for rule in rules if sum(covers(rule, other) for other in rules) == 1]
        return {rule: sum(covers(other, rule) for other in rules) for rule in kept}


case = cache(Case)
