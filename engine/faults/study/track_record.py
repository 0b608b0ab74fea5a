"""How a user's model did on held-out days, and so what it is allowed to claim."""

import math
from dataclasses import dataclass

_Z = 1.28
"""One-sided, for 90 %."""
_FEWEST_DAYS_TO_CLEAR, _FOUND_TO_CLEAR = 3, 0.8


@dataclass(frozen=True)
class Tally:
    """One fault's held-out days."""

    found: int
    missed: int
    false: int
    quiet: int
    share: float
    """The fault is named on a day when this share of its hours is given to it."""

    @property
    def probability(self) -> float:
        """That the fault is there on a day when it is named (Laplace's rule of succession)."""
        return (self.found + 1) / (self.found + self.false + 2)

    @property
    def false_rate(self) -> float:
        return (self.false + 0.5) / (self.false + self.quiet + 1)

    def can_be_likely(self) -> bool:
        """Right clearly more often than wrong, by a score test, and on at least three days."""
        named = self.found + self.false
        return (
            self.found >= 3
            and self.found - self.false > _Z * math.sqrt(named)
            and self.probability >= 0.7
        )

    def can_be_cleared(self) -> bool:
        days = self.found + self.missed
        return days >= _FEWEST_DAYS_TO_CLEAR and self.found >= _FOUND_TO_CLEAR * days


@dataclass(frozen=True)
class TrackRecord:
    faults: dict[str, Tally]
    held_out_by: str
    weakness: str
    """Why nothing that the model says is likely or clear. Empty for a sound model."""
    severity_accuracy: float | None = None
    """The share of held-out faulty days that were graded rightly."""
