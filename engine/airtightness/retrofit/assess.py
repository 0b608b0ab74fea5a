"""Each package's outcome, for a table of houses."""

import numpy as np
import pandas as pd

from engine.airtightness.estimate.features import is_as_built
from engine.airtightness.estimate.peers import PERCENTILES
from engine.airtightness.model import Estimate
from engine.airtightness.retrofit.fields import FIELDS, INSULATED, MEASURES, PACKAGES, TARGET, WORK
from engine.airtightness.retrofit.model import (
    SMALLEST_GAIN_RSI,
    RetrofitModel,
    bundled_retrofit_model,
    measure_matrix,
    peer_keys,
)
from engine.inputs.frames import Flags, Floats, Remarks, any_given, figures_in, to_cells, to_frame
from engine.inputs.problems import Columns

ANY_RETROFIT = "retrofit_"
"""Starts the names of the results about similar houses, whatever their measures."""


def assess_retrofits(
    columns: Columns,
    houses: pd.DataFrame,
    before: Estimate,
    leakage_cost: Floats,
    energies: Columns,
    remarks: Remarks,
    model: RetrofitModel | None,
) -> Columns:
    """Result columns for the located houses with a figure and any entry about a retrofit.
    `energies` hold the packages' whole savings. A house without them counts its leakage alone."""
    asked = any_given(FIELDS, columns)
    if asked is None:
        return {}
    model = model or bundled_retrofit_model()
    packages = {k: p for k, p in PACKAGES.items() if any(f.name in columns for f in WORK[k])}
    read = [f.name for letter in packages for f in MEASURES[letter]]
    read += [prefix + name for prefix in packages.values() for name in ("cost", "other_saving")]
    planned = to_frame((f for f in FIELDS if f is TARGET or f.name in read), columns)
    asked &= ~np.isnan(before.ach50)
    remarks.add(
        asked & houses["abroad"].to_numpy(),
        "The gains of a retrofit are those of Canadian houses, and may not hold here.",
    )
    target = np.where(is_as_built(houses), np.nan, planned["target_ach50"])
    has_energy = ~np.isnan(figures_in(energies, "energy_gj", len(houses)))
    figures = _among_peers(
        model,
        ANY_RETROFIT,
        peer_keys(before.ach50, None),
        before.ach50,
        target,
        asked & ~is_as_built(houses),
    )
    for letter, prefix in packages.items():
        described = any_given(WORK[letter][1:], columns)  # all but the ACH50 afterwards
        rows = asked & (False if described is None else described)
        measures = measure_matrix(houses, planned, prefix)
        after, gains = np.full((2, 3, len(houses)), np.nan)
        if rows.any():
            start = Estimate(before.ach50[rows], before.low[rows], before.high[rows])
            shares = model.shares(houses[rows], start.ach50, measures[rows])
            found = model.after(start, shares)
            after[:, rows] = found.ach50, found.low, found.high
            gains[:, rows] = 1 - shares.ach50, 1 - shares.high, 1 - shares.low
        other = planned[f"{prefix}other_saving"].fillna(0).to_numpy()
        remarks.add(
            has_energy & (other > 0),
            f"Package {letter}'s other saving is left out: the estimate already counts what its "
            "insulation, windows and heating save.",
        )
        saving, least, most = np.where(
            has_energy, _whole_saving(energies, prefix, len(houses)), leakage_cost * gains
        )
        yearly = saving + np.where(has_energy, 0, other)
        figures |= dict(
            zip((f"{prefix}ach50_{end}" for end in ("estimate", "low", "high")), after, strict=True)
        )
        figures |= {
            f"{prefix}saving": saving,
            f"{prefix}saving_low": least,
            f"{prefix}saving_high": most,
        }
        figures[f"{prefix}payback_years"] = planned[f"{prefix}cost"].to_numpy() / np.where(
            yearly > 0, yearly, np.nan
        )
        figures |= _among_peers(
            model, prefix, peer_keys(before.ach50, measures), before.ach50, target, rows
        )
        for part in INSULATED:
            loss = houses[f"{part}_rsi"].to_numpy() - planned[f"{prefix}{part}_rsi"].to_numpy()
            remarks.add(
                rows & (loss.round(4) > SMALLEST_GAIN_RSI),
                f"Package {letter} has less {part} insulation than the house has now, so it "
                "counts as unchanged.",
            )
    results = {name: to_cells(values) for name, values in figures.items()}
    return results | {"retrofit_model": [model.id if row else None for row in asked]}


def _whole_saving(energies: Columns, prefix: str, count: int) -> Floats:
    """Rows of the money saved and of the ends of its range, which follow the energy's."""
    money, gj, low, high = (
        figures_in(energies, f"{prefix}saving{ending}", count)
        for ending in ("", "_gj", "_low_gj", "_high_gj")
    )
    ends = money * np.array([low, high]) / np.where(gj == 0, 1, gj)
    return np.vstack([money, np.sort(ends, axis=0)])


def _among_peers(
    model: RetrofitModel, prefix: str, keys: list[str], before: Floats, target: Floats, rows: Flags
) -> dict[str, Floats]:
    """What the best of similar retrofits reached, scaled to each house's own figure."""
    count, same, quarter, tenth, reached = np.full((5, len(keys)), np.nan)
    members: dict[str, list[int]] = {}
    for row in np.flatnonzero(rows).tolist():
        members.setdefault(keys[row], []).append(row)
    for key, at in members.items():
        group = model.peers(key)
        count[at], same[at] = group.count, group.key == key
        quarter[at], tenth[at] = np.outer(np.interp([25, 10], PERCENTILES, group.ach50), before[at])
        reached[at] = group.tighter_pct(target[at] / before[at])
    names = ("peers", "same_measures", "best_quarter", "best_tenth", "reached_pct")
    return {
        prefix + name: values
        for name, values in zip(names, (count, same, quarter, tenth, reached), strict=True)
    }
