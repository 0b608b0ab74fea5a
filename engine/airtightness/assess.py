"""From entered houses to their figures. One path serves a form and a survey."""

import datetime as dt
from collections.abc import Sequence
from statistics import NormalDist

import numpy as np
import pandas as pd

from engine.airtightness import aging
from engine.airtightness.blower_door.analysis import assess_tests
from engine.airtightness.blower_door.fields import DEPRESSURISATION, PRESSURISATION
from engine.airtightness.blower_door.levels import LEVELS
from engine.airtightness.cost.assess import assess_cost
from engine.airtightness.energy.assess import assess_energy
from engine.airtightness.energy.fields import EFFICIENCY
from engine.airtightness.energy.model import EnergyModel, bundled_energy_model
from engine.airtightness.energy.rates import rates_of
from engine.airtightness.estimate import paper_regression
from engine.airtightness.estimate.features import is_as_built
from engine.airtightness.estimate.houses import prepare
from engine.airtightness.fields import HOUSE
from engine.airtightness.model import AirtightnessModel, Estimate, bundled_model
from engine.airtightness.retrofit.assess import assess_retrofits
from engine.airtightness.retrofit.model import RetrofitModel
from engine.inputs.frames import Flags, Floats, any_given, figures_in, look_up, to_cells, to_frame
from engine.inputs.problems import Cell, Columns, Row
from engine.inputs.records import Record
from engine.inputs.schema import to_rows
from engine.progress import Progress, silent
from engine.results.pending import all_at_once

PROJECTED_YEARS = (1, 5, 10, 25)
_ROWS_AT_ONCE = 10_000
_BEYOND_THE_DESCRIPTION = (
    EFFICIENCY,
    *(HOUSE[name] for name in ("test_guarded", "envelope_area_m2", "highest_ceiling_m")),
)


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
    energy: EnergyModel | None = None,
) -> Columns:
    """The result columns for checked input columns, row for row. Blank where there is no answer."""
    model, this_year = model or bundled_model(), this_year or dt.date.today().year
    count = len(next(iter(columns.values()), ()))
    results: Columns = {}
    for start in range(0, count, _ROWS_AT_ONCE):
        progress(start / count, "Estimating")
        part = {name: cells[start : start + _ROWS_AT_ONCE] for name, cells in columns.items()}
        for name, cells in _assess_part(part, model, this_year, retrofit, energy).items():
            if name not in results:  # an earlier part may have had no house with this result
                results[name] = [None] * count
            results[name][start : start + len(cells)] = cells
    return results


def _assess_part(
    columns: Columns,
    model: AirtightnessModel,
    this_year: int,
    retrofit: RetrofitModel | None,
    energy: EnergyModel | None,
) -> dict[str, Sequence[Cell]]:
    prepared = prepare(columns, model, this_year)
    houses, complete, remarks = prepared.houses, prepared.complete, prepared.remarks
    houses = pd.concat([houses, to_frame(_BEYOND_THE_DESCRIPTION, columns)], axis=1)
    houses["guarded"] = houses["test_guarded"] == "yes"
    volume = houses["volume_m3"].mask(houses["area_in_doubt"]).to_numpy()
    tests = assess_tests(columns, volume, remarks)
    fitted = figures_in(tests, "ach50", len(houses))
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
    exponent = figures_in(tests, "n", len(houses))
    exponent[np.isnan(figures_in(tests, "r", len(houses))) & _has_readings(columns)] = np.nan
    rates = rates_of(columns, houses)
    costs, airflow = assess_cost(
        columns, houses.assign(volume_m3=volume), start[0], exponent, rates
    )
    before = Estimate(*np.where(complete, start, np.nan))
    energies = assess_energy(
        columns,
        houses.assign(**airflow._asdict()),
        Estimate(*np.where(complete & _has_energy(houses, volume), start, np.nan)),
        rates,
        remarks,
        energy or bundled_energy_model(),
    )
    cost = figures_in(costs, "leakage_cost", len(houses))
    retrofits = assess_retrofits(columns, houses, before, cost, energies, remarks, retrofit)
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
        **energies,
        **retrofits,
        **_chances(columns, houses, Estimate(*np.where(np.isnan(measured), figures, np.nan))),
        "volume_used_m3": to_cells(np.where(_typed_volume(columns), np.nan, volume), 1),
        "remarks": remarks.lines(),
        "model": [model.id] * len(houses),
    }


def _has_readings(columns: Columns) -> Flags:
    """Without a fit to them, their exponent was assumed."""
    given = any_given((DEPRESSURISATION, PRESSURISATION), columns)
    return np.array(False) if given is None else given


def _typed_volume(columns: Columns) -> Flags:
    given = any_given([HOUSE["volume_m3"]], columns)
    return np.array(False) if given is None else given


def _has_energy(houses: pd.DataFrame, volume_m3: Floats) -> Flags:
    """The energy model knows Canada, and needs the five basic entries whichever model is in use."""
    words = [houses[name].to_numpy() != "" for name in ("province", "dwelling_type", "storeys")]
    return np.asarray(
        np.all(words, axis=0) & ~np.isnan(houses["year_built"].to_numpy() + volume_m3)
    )


def chance_within(limit: Floats, estimate: Estimate) -> Floats:
    """Of a test at or under the limit. Each side of the range is half of a log-normal curve."""
    gap = np.log(limit / estimate.ach50)
    reach = np.abs(np.log(np.where(gap > 0, estimate.high, estimate.low) / estimate.ach50))
    normal = NormalDist()
    scores = gap / reach * normal.inv_cdf(0.9)
    return np.array([np.nan if z != z else normal.cdf(z) for z in scores.tolist()])


def _chances(columns: Columns, houses: pd.DataFrame, untested: Estimate) -> Columns:
    """For a new house: of meeting its level, and its target."""
    if columns.keys().isdisjoint(("code_level", "target_ach50")):
        return {}
    given = to_frame((HOUSE["code_level"], HOUSE["target_ach50"]), columns)
    limits = {
        "level": look_up(
            given["code_level"], {code: one.limits[0] for code, one in LEVELS.items()}
        ),
        "target": given["target_ach50"].to_numpy(),
    }
    new = np.where(is_as_built(houses), 100, np.nan)
    return {
        f"{name}_chance_pct": to_cells(new * chance_within(limit, untested), 0)
        for name, limit in limits.items()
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
