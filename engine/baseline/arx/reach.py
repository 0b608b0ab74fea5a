"""Notes on the parts of a record that the chosen model does not reach."""

import numpy as np

from engine.baseline.arx.grid import Grid
from engine.baseline.arx.model import Model
from engine.inputs.frames import Floats
from engine.inputs.words import listed

_BLANK_SHARE = 0.1
_BEYOND_SHARE, _MARGIN = 0.05, 0.25


def blanks(model: Model, grid: Grid, predicted: Floats, *, virtual: bool) -> list[str]:
    """Why the model has no value for much of a record that other channels cover."""
    covered = np.any([np.isfinite(grid.channels[name]) for name in grid.units], axis=0)
    names = dict.fromkeys(term.channel for term in model.trial.terms)
    lacking = [n for n in names if np.isnan(grid.channels[n][covered]).mean() > _BLANK_SHARE]
    if not lacking:
        return []
    cure = "Leave such channels out to cover more."
    if grid.target in lacking and not virtual:
        cure = "To fill the target's own gaps, make the model a virtual sensor."
    share = 100 * np.isnan(predicted[covered]).mean()
    return [f"{share:.0f} % of the record has no estimate, for lack of {listed(lacking)}. {cure}"]


def beyond_training(model: Model, grid: Grid) -> list[str]:
    """The inputs that often lie well outside what the training rows held."""
    shares = {}
    for name in dict.fromkeys(term.channel for term, _ in model.inputs if term.kind != "clock"):
        values = grid.channels[name]
        seen = values[: model.found.training.rows[-1] + 1][model.found.training.rows[0] :]
        low, high = np.nanmin(seen), np.nanmax(seen)
        beyond = np.abs(values - (low + high) / 2) > (0.5 + _MARGIN) * (high - low)
        shares[name] = beyond.sum() / np.isfinite(values).sum()
    often = [
        f"{name} ({100 * s:.0f} % of readings)" for name, s in shares.items() if s > _BEYOND_SHARE
    ]
    return [f"Far outside the values seen in training: {listed(often)}."] if often else []
