"""From entered houses to their figures. One path serves a form and a survey."""

import datetime as dt
from collections.abc import Sequence

import numpy as np
import pandas as pd

from engine.airtightness import aging
from engine.airtightness.blower_door.analysis import assess_tests
from engine.airtightness.cost.assess import assess_cost
from engine.airtightness.estimate import paper_regression
from engine.airtightness.estimate.houses import prepare
from engine.airtightness.fields import HOUSE
from engine.airtightness.model import AirtightnessModel, Estimate, bundled_model
from engine.airtightness.retrofit.assess import assess_retrofits
from engine.airtightness.retrofit.model import RetrofitModel
from engine.inputs.frames import Floats, to_cells
from engine.inputs.problems import Cell, Columns, Row
from engine.inputs.records import Record
from engine.inputs.schema import to_rows
from engine.progress import Progress, silent
from engine.results.pending import all_at_once

PROJECTED_YEARS = (1, 5, 10, 25)
_ROWS_AT_ONCE = 10_000


def calculated(
    records: Sequence[Record], progress: Progress = silent, model: AirtightnessModel | None = None
) -> tuple[Record, ...]:
    def results_for(rows: list[Row]) -> list[Row]:
        return to_rows(assess(HOUSE.to_columns(rows), model, progress=progress))

    return all_at_once(records, results_for)


def assess(
    columns: Columns,
    model: AirtightnessModel | None = None,
    this_year: int | None = None,
    progress: Progress = silent,
    retrofit: RetrofitModel | None = None,
) -> Columns:
    """The result columns for checked input columns, row for row. Blank where there is no answer."""
    model, this_year = model or bundled_model(), this_year or dt.date.today().year
    count = len(next(iter(columns.values()), ()))
    results: Columns = {}
    for start in range(0, count, _ROWS_AT_ONCE):
        progress(start / count, "Estimating")
        part = {name: cells[start : start + _ROWS_AT_ONCE] for name, cells in columns.items()}
        for name, cells in _assess_part(part, model, this_year, retrofit).items():
            results.setdefault(name, []).extend(cells)
    return results


def _assess_part(
    columns: Columns, model: AirtightnessModel, this_year: int, retrofit: RetrofitModel | None
) -> dict[str, Sequence[Cell]]:
    prepared = prepare(columns, model, this_year)
    houses, complete, remarks = prepared.houses, prepared.complete, prepared.remarks
    tests = assess_tests(columns, houses["volume_m3"].to_numpy(), remarks)
    fitted = _numbers(tests, "ach50", len(houses))
    measured = np.where(np.isnan(fitted), houses["ach50"].to_numpy(), fitted)
    future = ~np.isnan(measured) & (houses["test_year"].to_numpy() > this_year)
    remarks.add(
        future,
        "No answer: the test is dated in the future. Check the year of the figure and the year "
        "built.",
    )
    if future.any():
        houses.loc[future, "test_year"] = np.nan
        complete, measured = complete & ~future, np.where(future, np.nan, measured)
    figures = np.full((3, len(houses)), np.nan)
    if complete.any():
        found = model.estimate(houses if complete.all() else houses[complete])
        figures[:, complete] = np.round([found.ach50, found.low, found.high], 3)
    start = np.where(np.isnan(measured), figures, measured)
    exponent = _numbers(tests, "n", len(houses))
    exponent[np.isnan(_numbers(tests, "r", len(houses))) & ~np.isnan(fitted)] = np.nan  # assumed
    costs = assess_cost(columns, houses, start[0], exponent)
    before = Estimate(*np.where(complete, start, np.nan))
    cost = _numbers(costs, "leakage_cost", len(houses))
    retrofits = assess_retrofits(columns, houses, before, cost, remarks, retrofit)
    paper, paper_notes = paper_regression.cross_check(houses)
    return {
        **{
            f"ach50_{end}": to_cells(row)
            for end, row in zip(("estimate", "low", "high"), figures, strict=True)
        },
        "ach50_paper_regression": to_cells(np.where(complete, paper, np.nan)),
        "paper_regression_note": paper_notes,
        **_over_time(houses, start[0], model),
        **tests,
        **costs,
        **retrofits,
        "remarks": remarks.lines(),
        "model": [model.id] * len(houses),
    }


def _over_time(
    houses: pd.DataFrame, ach50: Floats, model: AirtightnessModel
) -> dict[str, Sequence[Cell]]:
    """The results that need the house's age: its projections, and its place among its peers."""
    years = houses["test_year"].to_numpy()
    age = years - houses["year_built"].to_numpy()
    present = np.where(np.isnan(age), np.nan, ach50)
    peers, tighter_pct = model.peers.place(houses, present)
    curve = model.curve
    return {
        **{
            f"ach50_in_{n}y": to_cells(present * aging.growth(age, n, curve))
            for n in PROJECTED_YEARS
        },
        "ach50_as_built": to_cells(aging.as_built_ach50(present, age, curve)),
        **({} if curve is aging.PUBLISHED else {"aging_curve": [str(curve)] * len(houses)}),
        "year": [None if year != year else int(year) for year in years.tolist()],
        "peer_group": peers,
        "tighter_peers_pct": to_cells(tighter_pct, 1),
    }


def _numbers(results: Columns, name: str, count: int) -> Floats:
    return np.array(results[name], float) if name in results else np.full(count, np.nan)
