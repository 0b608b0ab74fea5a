"""The searches for an ARX model's terms, on a correlation matrix.

GCS and GRASP look for the Pareto front of the two objectives of Antonucci and others (Energy and
Buildings 150, 2017). `overlap` (f1, minimised) is the sum of |r| over the pairs of a subset, and
`relevance` (f2, maximised) the sum of its members' |r| with the target.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.inputs.frames import Floats
from engine.progress import Progress, silent

Subset = tuple[int, ...]
_GCS_STARTS = 20
_WEIGHTS = np.append(0, np.geomspace(0.002, 4, 31))
"""On the overlap. Each leads to another part of the front, from all relevance to no overlap."""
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
        contribution = self._objectives.with_target[self.members] - self._weights * self._overlaps(
            self.members
        )
        weakest = contribution.argmin(axis=1)
        dropped = self.members[self._each, weakest]
        self.gains += self._weights * self._objectives.between[dropped]
        self.gains[self._each, dropped] = contribution[self._each, weakest]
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
    starts = np.argsort(-objectives.with_target, kind="stable")[:_GCS_STARTS]
    paths = _Paths(objectives, np.repeat(_WEIGHTS, len(starts)))
    paths.add(np.tile(starts, len(_WEIGHTS)))
    for _ in range(objectives.most_terms - 1):
        paths.add(paths.gains.argmax(axis=1))
    return paths.front()


def grasp(objectives: Objectives, progress: Progress = silent) -> list[Subset]:
    """Each step draws among the candidates within alpha of the best gain; swaps follow it
    (Feo and Resende, 1995)."""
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


# Forward selection by partial correlation: it finds inputs that are only useful together.

_STARTS = 8
_ALIKE = 0.9
"""Starts that are more correlated than this would take the same path."""
_EXPLAINED = 1e-10
_TIE = 1e-6


def partial_correlation(
    scoring: Floats, actual: Floats, most_terms: int, most_vif: float
) -> list[Subset]:
    """Every subset along paths from several unlike starts.

    Both are correlation matrices with the target last. `scoring` ranks the candidates, and
    `actual` keeps out those that would take a term's VIF past the limit.
    """
    starts: list[int] = []
    for candidate in np.argsort(-np.abs(scoring[-1, :-1]), kind="stable").tolist():
        if len(starts) < _STARTS and not (np.abs(scoring[candidate, starts]) > _ALIKE).any():
            starts.append(candidate)
    search = _Search(scoring, actual, most_vif, {})
    return list(dict.fromkeys(s for start in starts for s in search.path(start, most_terms)))


@dataclass(frozen=True)
class _Search:
    scoring: Floats
    actual: Floats
    most_vif: float
    answers: dict[frozenset[int], int | None]

    def path(self, start: int, most_terms: int) -> list[Subset]:
        members = [start]
        subsets: list[Subset] = [(start,)]
        while len(members) < most_terms and (pick := self.addition(members)) is not None:
            members.append(pick)
            for _ in range(len(members) if len(members) > 2 else 0):  # each is open to challenge
                oldest, *members = members
                better = self.addition(members)
                members.append(oldest if better is None else better)
            subsets.append(tuple(sorted(members)))
        return subsets

    def addition(self, members: list[int]) -> int | None:
        """The candidate that explains most of what the members leave."""
        key = frozenset(members)
        if key not in self.answers:  # paths soon run together
            vif, slopes, left = _on_members(self.actual, members)
            allowed = left >= 1 / self.most_vif
            allowed[-1] = False
            raised = vif[:, None] + slopes**2 / np.where(allowed, left, 1)
            allowed &= raised.max(axis=0) <= self.most_vif
            _, slopes, left = _on_members(self.scoring, members)
            shared = self.scoring[-1] - slopes[:, -1] @ self.scoring[members]
            gain = shared**2 / np.where(allowed, left, np.inf)
            # Of terms that give the same model, the first is the plainest.
            first = int((gain >= gain.max() * (1 - _TIE)).argmax())
            self.answers[key] = first if gain[first] > _EXPLAINED else None
        return self.answers[key]


def _on_members(correlations: Floats, members: list[int]) -> tuple[Floats, Floats, Floats]:
    """The members' VIFs; every variable's slopes on them, and the share that they leave of it."""
    rows = correlations[members]
    inverse = np.linalg.inv(rows[:, members]).astype(float)
    slopes = inverse @ rows
    return inverse.diagonal(), slopes, 1 - (slopes * rows).sum(axis=0)
