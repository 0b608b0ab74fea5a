"""Each package's outcome, for a table of houses."""

import numpy as np
import pandas as pd

from engine.airtightness.estimate.peers import PERCENTILES
from engine.airtightness.model import Estimate
from engine.airtightness.retrofit.fields import FIELDS, INSULATED, MEASURES, PACKAGES
from engine.airtightness.retrofit.model import (
    SMALLEST_GAIN_RSI,
    RetrofitModel,
    bundled_retrofit_model,
    measure_matrix,
    peer_keys,
)
from engine.inputs.frames import Flags, Floats, Remarks, any_given, to_cells, to_frame
from engine.inputs.problems import Columns

ANY_RETROFIT = "retrofit_"
"""Starts the names of the results about similar houses, whatever their measures."""


def assess_retrofits(
    columns: Columns,
    houses: pd.DataFrame,
    before: Estimate,
    leakage_cost: Floats,
    remarks: Remarks,
    model: RetrofitModel | None,
) -> Columns:
    """Result columns for the located houses with a figure and any entry about a retrofit."""
    asked = any_given(FIELDS, columns)
    if asked is None:
        return {}
    model, planned = model or bundled_retrofit_model(), to_frame(FIELDS, columns)
    asked &= ~np.isnan(before.ach50)
    remarks.add(
        asked & houses["abroad"].to_numpy(),
        "The gains of a retrofit are those of Canadian houses, and may not hold here.",
    )
    target = planned["target_ach50"].to_numpy()
    figures = _among_peers(
        model, ANY_RETROFIT, peer_keys(before.ach50, None), before.ach50, target, asked
    )
    for letter, prefix in PACKAGES.items():
        rows = any_given(MEASURES[letter], columns)
        if rows is None:
            continue
        rows &= asked
        measures = measure_matrix(houses, planned, prefix)
        after, gains = np.full((2, 3, len(houses)), np.nan)
        if rows.any():
            start = Estimate(before.ach50[rows], before.low[rows], before.high[rows])
            shares = model.shares(houses[rows], start.ach50, measures[rows])
            found = model.after(start, shares)
            after[:, rows] = found.ach50, found.low, found.high
            gains[:, rows] = 1 - shares.ach50, 1 - shares.high, 1 - shares.low
        saving, least, most = leakage_cost * gains
        yearly = saving + planned[f"{prefix}other_saving"].fillna(0).to_numpy()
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
