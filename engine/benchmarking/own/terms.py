"""From a building's entries to the numbers that a user's model takes. Unknown is NaN."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from engine.benchmarking.mixes import Mix
from engine.benchmarking.uses import MIXED, USES
from engine.inputs.frames import Floats

MIX, AREA = "mix", "floor_area_m2"
DENSITY_AREA_M2 = 100


@cache
def is_within(use: str, broader: str) -> bool:
    if MIXED in (use, broader):
        return use == broader
    return broader in (use, USES[use].survey_type) or use in USES[broader].parts


def kind_of(mix: Mix) -> str:
    """The broad type of the main use. Empty if no use is known."""
    main = mix[0][0] if mix else ""
    return main if main in ("", MIXED) else USES[main].survey_type or main


def kinds_of(buildings: pd.DataFrame) -> list[str]:
    return [kind_of(mix) for mix in buildings[MIX]]


@dataclass(frozen=True)
class Term:
    column: str
    level: str = ""
    """If given, the term is 1 for this word and 0 for another, or a use's share of the area."""
    vague: Sequence[str] = ()
    """Uses too broad to tell whether the level applies."""
    per_area: bool = False
    log_after: float | None = None
    """If given, it is added and the logarithm taken."""
    low: float = 0.0
    high: float = 1.0
    """A value beyond the limits counts as the nearer one."""
    blank: float | None = None
    """What a blank means, where it means something."""

    def numbers(self, buildings: pd.DataFrame) -> Floats:
        values = buildings[self.column].to_numpy(float)
        if self.per_area:
            values = values * DENSITY_AREA_M2 / buildings[AREA].to_numpy(float)
        if self.log_after is not None:
            values = np.log(np.maximum(values + self.log_after, np.finfo(float).tiny))
        return values

    def flags(self, distinct: Sequence[str | Mix]) -> Floats:
        return np.array([self._flag(entry) for entry in distinct], float)

    def _flag(self, entry: str | Mix) -> float:
        if isinstance(entry, str):
            return entry == self.level if entry else np.nan
        if not entry or any(use in self.vague for use, _ in entry):
            return np.nan
        return sum(share for use, share in entry if is_within(use, self.level))


def values_of(terms: Sequence[Term], buildings: pd.DataFrame) -> Floats:
    """A column for each term."""
    values = np.empty((len(buildings), len(terms)))
    coded: dict[str, tuple[np.ndarray, list[str | Mix]]] = {}
    for index, term in enumerate(terms):
        if not term.level:
            values[:, index] = np.clip(term.numbers(buildings), term.low, term.high)
            if term.blank is not None:
                values[np.isnan(values[:, index]), index] = term.blank
            continue
        if term.column not in coded:
            cells = buildings[term.column]
            found = pd.factorize(cells.map(tuple) if term.column == MIX else cells)
            coded[term.column] = found[0], list(found[1])
        codes, distinct = coded[term.column]
        values[:, index] = term.flags(distinct)[codes]
    return values
