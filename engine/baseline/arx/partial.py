"""Forward selection by partial correlation: it finds inputs that are only useful together."""

from dataclasses import dataclass

import numpy as np

from engine.baseline.arx.searches import Subset
from engine.inputs.frames import Floats

_STARTS = 8
_ALIKE = 0.9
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
        asked = frozenset(members)
        if asked not in self.answers:  # paths soon run together
            vif, slopes, left = _on_members(self.actual, members)
            allowed = left >= 1 / self.most_vif
            allowed[-1] = False
            raised = vif[:, None] + slopes**2 / np.where(allowed, left, 1)
            allowed &= raised.max(axis=0) <= self.most_vif
            _, slopes, left = _on_members(self.scoring, members)
            shared = self.scoring[-1] - slopes[:, -1] @ self.scoring[members]
            gain = allowed * shared**2 / np.where(allowed, left, 1)
            # Of terms that give the same model, the first is the plainest.
            first = int((gain >= gain.max() * (1 - _TIE)).argmax())
            self.answers[asked] = first if gain[first] > _EXPLAINED else None
        return self.answers[asked]


def _on_members(correlations: Floats, members: list[int]) -> tuple[Floats, Floats, Floats]:
    """The members' VIFs; every variable's slopes on them, and the share that they leave of it."""
    rows = correlations[members]
    inverse = np.linalg.inv(rows[:, members]).astype(float)
    slopes = inverse @ rows
    return inverse.diagonal(), slopes, 1 - (slopes * rows).sum(axis=0)
