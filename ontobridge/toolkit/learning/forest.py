"""A hierarchy that grows one edge at a time and never gets a cycle."""

from collections import Counter, defaultdict


class Forest:
    def __init__(self) -> None:
        self._parents: defaultdict[str, list[str]] = defaultdict(list)
        self._below: Counter[str] = Counter()

    def lineage(self, concept: str) -> set[str]:
        """The concept and its ancestors."""
        found, queue = {concept}, [concept]
        for each in queue:
            queue.extend(new := set(self._parents.get(each, ())) - found)
            found |= new
        return found

    def allows(self, child: str, parent: str) -> bool:
        return child not in self.lineage(parent)

    def is_root(self, concept: str) -> bool:
        return not self._parents.get(concept)

    def size(self, concept: str) -> int:
        """The concept and those below it, of which one with several parents may count twice."""
        return self._below[concept] + 1

    def add(self, child: str, parent: str) -> None:
        self._below.update(dict.fromkeys(self._gainers(child, parent), self.size(child)))
        self._parents[child].append(parent)

    def remove(self, child: str, parent: str) -> None:
        self._parents[child].remove(parent)
        self._below.subtract(dict.fromkeys(self._gainers(child, parent), self.size(child)))

    def _gainers(self, child: str, parent: str) -> set[str]:
        return self.lineage(parent) - self.lineage(child)
