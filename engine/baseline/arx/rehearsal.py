"""Checks that the search itself cannot flatter.

The trials' terms are found on all the training rows, which gives better models but an error on the
later rows that is too small. So the search is rehearsed on the earlier rows alone.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.baseline.arx.choice import LEAST_R2, NEGLIGIBLE_ERROR
from engine.baseline.arx.searches import Subset
from engine.baseline.arx.terms import table
from engine.baseline.arx.trials import Training, Trial
from engine.inputs.frames import Floats

_DAYS, _LEAST_STATIC_R2 = (5, 7, 14), (0.8, 0.5, LEAST_R2)
"""The shorter the record, the more a model without the target's own past must show."""
_LEAST_T = 3


@dataclass(frozen=True)
class Rehearsal:
    """Of a model whose terms and coefficients both came from the earlier training rows."""

    errors: Floats
    """On the later rows."""
    r2: float

    @property
    def rmse(self) -> float:
        return float(np.sqrt(np.mean(self.errors**2)))


def rehearse(training: Training, subsets: Sequence[Subset]) -> Rehearsal:
    """The earlier rows pick one subset of each size; the later rows pick only the size."""
    early, later, goal = training.early, training.later, len(training.terms) - 1
    models = {(*s, goal): early.only((*s, goal)).regression() for s in subsets}
    worst_first = sorted(models, key=lambda m: -early.only(m).squared_error(models[m]))
    best_of_size = {len(members): members for members in worst_first}
    members = min(best_of_size.values(), key=lambda m: later.only(m).squared_error(models[m]))
    rows, model = training.rows[early.count :], models[members]
    values = table([training.terms[i] for i in members], training.channels, rows)
    errors = values[-1] - model.slopes @ values[:-1] - model.intercept
    return Rehearsal(errors, float(1 - errors @ errors / later.products[-1, -1]))


def chance_fit(training: Training, trial: Trial, rehearsal: Rehearsal, days: float) -> str:
    """Why a model of a short record may fit by chance; empty if there is no sign of it."""
    lead, target = "in so short a record the fit may be chance:", training.terms[-1]
    own_past = any(term.channel == target.channel for term in trial.terms)
    least = LEAST_R2 if own_past else np.interp(days, _DAYS, _LEAST_STATIC_R2)
    if rehearsal.r2 < least and rehearsal.rmse > NEGLIGIBLE_ERROR * trial.spread:
        figures = f"R² {rehearsal.r2:.2f} on the later ones, and {least:.2f} is needed"
        return f"{lead} terms found on the earlier rows reach {figures}"
    if own_past:
        return ""
    # Unrelated series that drift can match in level, but not in their rises and falls.
    values = table([*trial.terms, target], training.channels, training.rows)
    changes = np.diff(values)[:, np.diff(training.rows) == 1]
    modelled, measured = trial.model.slopes @ changes[:-1], changes[-1]
    size = np.linalg.norm(modelled) * np.linalg.norm(measured)
    if modelled @ measured * np.sqrt(len(measured)) < _LEAST_T * size:
        return f"{lead} the best model follows the target's drift but not its rises and falls"
    return ""
