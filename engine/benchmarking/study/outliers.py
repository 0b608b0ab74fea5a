"""The paper's test of extraordinary points: Cook's distance and deleted studentized residuals."""

from dataclasses import dataclass

import numpy as np

from engine.benchmarking.energy.fields import EUI
from engine.benchmarking.study.design import Design
from engine.benchmarking.study.least_squares import Influence, influence
from engine.benchmarking.study.sample import Prepared
from engine.benchmarking.study.selection import Selector
from engine.inputs.frames import Rows
from engine.inputs.units import UnitSystem
from engine.learning.study import Suspect

MOST_COOK, MOST_DELETED = 0.5, 3
_BUILDINGS_FOR_A_TERM = 5


@dataclass(frozen=True)
class Outliers:
    influence: Influence
    rows: Rows
    """Places in the sample, the farthest out first."""


def find_outliers(prepared: Prepared, design: Design) -> Outliers:
    """Unweighted, since an error is one whatever the building's weight."""
    sample = prepared.sample
    logs = np.log(sample.eui)
    selector = Selector(design.whole, logs, np.ones(len(logs)), sample.distinct)
    terms = selector.fullest(sample.distinct // _BUILDINGS_FOR_A_TERM)
    found = influence(design.whole[:, terms], logs)
    rows = np.flatnonzero((found.cook > MOST_COOK) | (np.abs(found.deleted) > MOST_DELETED))
    return Outliers(found, rows[np.argsort(-np.abs(found.deleted[rows]), kind="stable")])


def suspects(prepared: Prepared, outliers: Outliers, system: UnitSystem) -> list[Suspect]:
    sample, found, unit = prepared.sample, outliers.influence, EUI.shown_in(system)
    names = prepared.names()
    return [
        Suspect(
            int(sample.buildings.index[row]),
            names[row],
            f"{unit.from_si(sample.eui[row]):,.1f} {unit.symbol}, where buildings like it use "
            f"about {unit.from_si(np.exp(found.without[row])):,.0f} (deleted residual "
            f"{found.deleted[row]:+.1f}, Cook's distance {found.cook[row]:.2f}).",
        )
        for row in outliers.rows.tolist()
    ]
