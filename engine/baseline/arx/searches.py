"""Searches for the Pareto front of the paper's two objectives, on a correlation matrix.

`overlap` (f1, minimised) is the sum of |r| over the pairs of a subset; `relevance` (f2, maximised)
is the sum of its members' |r| with the target.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.inputs.frames import Floats
from engine.progress import Progress, silent

Subset = tuple[int, ...]
_STARTS = 20
_WEIGHTS = np.append(0, np.geomspace(0.002, 4, 31))
_GRASP_ROUNDS = 500
_GRASP_ALPHA = 0.1
_GRASP_SWAPS = 3


@dataclass(frozen=True)
class Objectives:
    with_target: Floats
    """Each candidate's |r| with the target."""
    between: Floats
    """|r| between candidates, with zeros on the diagonal."""
    most_terms: int

    @classmethod
    def of(cls, correlations: Floats, most_terms: int) -> "Objectives":
        """The target is the matrix's last row and column."""
        between = np.abs(correlations[:-1, :-1])
        np.fill_diagonal(between, 0)
        return cls(np.abs(correlations[-1, :-1]), between, min(most_terms, len(between)))

    def point(self, subset: Subset) -> tuple[float, float]:
        """Overlap and relevance."""
        members = np.array(subset)
        overlap = self.between[members[:, None], members].sum() / 2
        return float(overlap), float(self.with_target[members].sum())

    def front(self, subsets: Iterable[Subset]) -> list[Subset]:
        listed = list(subsets)
        overlap, relevance = np.array([self.point(subset) for subset in listed]).T
        return [listed[i] for i in non_dominated(overlap, relevance)]

    def hypervolume(self, subsets: Iterable[Subset], worst_overlap: float | None = None) -> float:
        """The area that a front dominates, by default up to the greatest overlap possible."""
        if worst_overlap is None:
            worst_overlap = max(1, self.most_terms * (self.most_terms - 1) / 2)
        overlap, relevance = np.array([self.point(s) for s in self.front(subsets)]).T
        return float(np.diff(np.minimum(overlap, worst_overlap), append=worst_overlap) @ relevance)


def non_dominated(overlap: Floats, relevance: Floats) -> NDArray[np.intp]:
    """Positions of the front's points, each once, by rising overlap."""
    overlap, relevance = overlap.round(10), relevance.round(10)  # sums in another order are equal
    order = np.lexsort((-relevance, overlap))
    best = np.maximum.accumulate(relevance[order])
    return order[np.diff(best, prepend=-np.inf) > 0]


class _Paths:
    """Subsets that grow side by side, each towards the most `relevance - weight * overlap`."""

    def __init__(self, objectives: Objectives, weights: Floats) -> None:
        self._objectives, self._weights = objectives, weights[:, None]
        self.members = np.empty((len(weights), 0), dtype=np.intp)
        self.gains = np.tile(objectives.with_target, (len(weights), 1))
        """What each candidate would add to each path; minus infinity for its members."""
        self._each = np.arange(len(weights))
        self._seen: list[NDArray[np.intp]] = []

    def add(self, picks: NDArray[np.intp]) -> None:
        self.gains -= self._weights * self._objectives.between[picks]
        self.gains[self._each, picks] = -np.inf
        self.members = np.column_stack([self.members, picks])
        self._seen.append(self.members)

    def swap_weakest(self) -> None:
        """Drop the member that adds least, then add the best candidate, which may be the same."""
        worth = self._objectives.with_target[self.members] - self._weights * self._overlaps(
            self.members
        )
        weakest = worth.argmin(axis=1)
        dropped = self.members[self._each, weakest]
        self.gains += self._weights * self._objectives.between[dropped]
        self.gains[self._each, dropped] = worth[self._each, weakest]
        stays = np.arange(self.members.shape[1]) != weakest[:, None]
        self.members = self.members[stays].reshape(len(self._each), -1)
        self.add(self.gains.argmax(axis=1))

    def _overlaps(self, members: NDArray[np.intp]) -> Floats:
        sums: Floats = self._objectives.between[members[:, :, None], members[:, None, :]].sum(2)
        return sums

    def front(self) -> list[Subset]:
        overlap = np.concatenate([self._overlaps(m).sum(axis=1) / 2 for m in self._seen])
        relevance = np.concatenate([self._objectives.with_target[m].sum(1) for m in self._seen])
        places = (divmod(int(i), len(self._each)) for i in non_dominated(overlap, relevance))
        return [tuple(sorted(self._seen[step][path].tolist())) for step, path in places]


def gcs(objectives: Objectives) -> list[Subset]:
    """Greedy Correlation Screening. A reconstruction: the paper's own rule was not available."""
    starts = np.argsort(-objectives.with_target, kind="stable")[:_STARTS]
    paths = _Paths(objectives, np.repeat(_WEIGHTS, len(starts)))
    paths.add(np.tile(starts, len(_WEIGHTS)))
    for _ in range(objectives.most_terms - 1):
        paths.add(paths.gains.argmax(axis=1))
    return paths.front()


def grasp(objectives: Objectives, progress: Progress = silent) -> list[Subset]:
    """Each step draws among the candidates within alpha of the best gain; swaps follow it."""
    random = np.random.default_rng(1)
    paths = _Paths(objectives, random.choice(_WEIGHTS, _GRASP_ROUNDS))
    for size in range(objectives.most_terms):
        progress(size / objectives.most_terms, "Searching with GRASP")
        best = paths.gains.max(axis=1, keepdims=True)
        worst = paths.gains.min(axis=1, keepdims=True, initial=np.inf, where=paths.gains > -np.inf)
        short_list = paths.gains >= best - _GRASP_ALPHA * (best - worst)
        paths.add((short_list * (1 + random.random(short_list.shape))).argmax(axis=1))
        for _ in range(min(size, _GRASP_SWAPS)):
            paths.swap_weakest()
    return paths.front()
