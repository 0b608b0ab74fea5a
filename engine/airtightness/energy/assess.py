"""Yearly energy, the packages' savings and the suggested measures, for a table of houses."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from engine.airtightness.energy import suggestions
from engine.airtightness.energy.balance import PARTS, Saving
from engine.airtightness.energy.fields import BILLED, HOT2000_RESULTS, saved_results
from engine.airtightness.energy.inputs import Planned
from engine.airtightness.energy.model import EnergyModel, HeatBalances, Ranged
from engine.airtightness.energy.network import Work
from engine.airtightness.energy.rates import Rates, fuel_columns
from engine.airtightness.model import Estimate
from engine.airtightness.retrofit.fields import FIELDS as RETROFIT_FIELDS
from engine.airtightness.retrofit.fields import PACKAGES, WORK
from engine.inputs.frames import Flags, Floats, Remarks, any_given, to_cells, to_frame
from engine.inputs.problems import Cell, Columns
from engine.site.fuels import KWH_PER_GJ
from engine.site.heating_price import HEATING_FUELS

Figures = dict[str, Floats]
MEASURES = (*PARTS, "heating")
"""The parts of a package. The last is its heating system with any heat pump."""
_BELIEVABLE_BILL = (0.2, 4.0)
"""A bill over the estimate. Beyond these it is likelier one month's, or in another unit."""


@dataclass(frozen=True)
class _Outcome:
    """A saving by fuel, in GJ a year. `new_fuel_gj` is more of the fuel that is changed to."""

    work: Work
    saving: Saving
    fuel_gj: Floats
    electricity_gj: Floats
    new_fuel_gj: Floats
    cost: Floats
    co2e_kg: Floats


def assess_energy(
    columns: Columns,
    houses: pd.DataFrame,
    now: Estimate,
    rates: Rates,
    remarks: Remarks,
    model: EnergyModel,
) -> Columns:
    """Result columns for the located houses that have a figure in `now`."""
    rows = np.flatnonzero(~np.isnan(now.ach50))
    if not len(rows):
        return {}

    def everyones(values: Floats) -> list[Cell]:
        every = np.full(len(houses), np.nan)
        every[rows] = values
        return to_cells(every)

    def remark(where: Flags, sentence: str) -> None:
        for row in rows[where].tolist():
            remarks.add_at(row, sentence)

    some = houses if len(rows) == len(houses) else houses.iloc[rows]
    now, rates = Estimate(now.ach50[rows], now.low[rows], now.high[rows]), rates.of_rows(rows)
    balances = HeatBalances(model, some, now.ach50, now.low == now.high)
    balances.use_efficiency(some["heating_efficiency_pct"].to_numpy())
    figures: Figures = {}
    if any_given(BILLED.values(), columns) is not None:
        billed = to_frame(BILLED.values(), columns).iloc[rows] / KWH_PER_GJ
        used, refused = _fit_to_bills(balances, billed)
        figures["fuel_billed"], figures["electricity_billed"] = np.where(np.isnan(used), np.nan, 1)
        for where, sentence in refused:
            remark(where, sentence)
    figures |= _present(balances, now, rates)
    planned = to_frame(RETROFIT_FIELDS[:1], columns)["target_ach50"].to_numpy()[rows]
    figures |= _suggested(balances, now, planned, rates)
    for letter, prefix in PACKAGES.items():
        if (taken := any_given(WORK[letter], columns)) is not None:
            entries = to_frame((one for one in WORK[letter] if one.name in columns), columns)
            work = {str(n).removeprefix(prefix): entries[n].to_numpy()[rows] for n in entries}
            package = _package(balances, work, rates)
            figures |= {prefix + n: np.where(taken[rows], v, np.nan) for n, v in package.items()}
    if HOT2000_RESULTS.name in columns:
        figures["h2k_cost"] = _hot2000_cost([columns[HOT2000_RESULTS.name][r] for r in rows], rates)
    results = {name: everyones(v) for name, v in figures.items() if not np.isnan(v).all()}
    return results | {
        "energy_model": [None if gj is None else model.id for gj in results["energy_gj"]]
    }


def _fit_to_bills(
    balances: HeatBalances, billed_gj: pd.DataFrame
) -> tuple[Floats, list[tuple[Flags, str]]]:
    """The fuel's and electricity's bills that were used, and why the others were not."""
    fuel, now = balances.houses["heating_fuel"].to_numpy(), balances.balance
    fuel_gj, others = np.full(len(fuel), np.nan), np.zeros(len(fuel), bool)
    for name, code in HEATING_FUELS.items():
        if name != "electricity":
            amount = billed_gj[BILLED[code].name].to_numpy()
            fuel_gj = np.where(fuel == name, amount, fuel_gj)
            others |= (fuel != name) & ~np.isnan(amount)
    electricity_gj = billed_gj[BILLED["electricity"].name].to_numpy()
    used, (least, most) = [], _BELIEVABLE_BILL
    refused = [
        ((fuel == "") & (others | ~np.isnan(electricity_gj)), "The bills need the heating fuel."),
        (others & (fuel != ""), "Only the heating fuel's and electricity's bills are used."),
    ]
    for gj, usual in ((fuel_gj, now.fuel_gj), (electricity_gj, now.electricity_gj)):
        odd = (fuel != "") & ((gj < least * usual) | (gj > most * usual))
        used.append(np.where(odd | (fuel == ""), np.nan, gj))
        sentence = (
            "A year's use is too far from what such a house uses, so it was left out. Is it for "
            "twelve months, and in the right unit?"
        )
        refused.append((odd, sentence))
    balances.use_bills(*used)
    return np.array(used), refused


def _ranged(stem: str, unit: str, figure: Ranged) -> Figures:
    return {
        f"{stem}_{unit}": figure.middle,
        f"{stem}_low_{unit}": figure.low,
        f"{stem}_high_{unit}": figure.high,
    }


def _present(balances: HeatBalances, ach50: Estimate, rates: Rates) -> Figures:
    """Without the heating fuel there is a total, but no split by fuel, cost or emissions."""
    now, losses, fuel = balances.balance, balances.losses_gj(), rates.heating_fuel
    known = balances.fuel_known
    figures = _ranged("energy", "gj", balances.energy_gj())
    figures |= _ranged("design_heat_loss", "kw", balances.design_heat_loss_kw())
    for at, part in enumerate(PARTS):
        one = Ranged(losses.middle[:, at], losses.low[:, at], losses.high[:, at])
        figures |= _ranged(f"loss_{part}", "gj", one)
    air_fuel, air_electricity = balances.air_loss()
    unsettled = np.where(balances.measured, np.nan, (ach50.high - ach50.low) / ach50.ach50)
    return figures | {
        "heat_demand_gj": now.demand_gj,
        "fuel_gj": now.fuel_gj * known,
        "electricity_gj": now.electricity_gj * known,
        "heating_fuel_gj": now.plant.fuel_for(now.demand_gj) * known,
        "heating_electricity_gj": now.plant.electricity_for(now.demand_gj) * known,
        "fuel_cost": rates.cost(fuel, np.where(now.fuel_gj > 0, now.fuel_gj, np.nan)),
        "electricity_cost": rates.cost(fuel, 0 * known, now.electricity_gj),
        "energy_co2e_kg": rates.co2e_kg(fuel, now.fuel_gj, now.electricity_gj) * known,
        "test_settles_gj": (air_fuel + air_electricity) * unsettled,
        "test_settles_cost": rates.cost(fuel, air_fuel, air_electricity) * unsettled * known,
    }


def _outcome(balances: HeatBalances, planned: Planned, rates: Rates) -> _Outcome:
    work, now, fuel = balances.work(planned), balances.balance, rates.heating_fuel
    saving = balances.saving(work)
    burnt_after = saving.plant.fuel_for(saving.demand_gj)
    switched = (work.new_heating > 0) & (work.same_fuel == 0)
    new_fuel_gj = np.where(switched, burnt_after, 0)
    fuel_gj = now.plant.fuel_for(now.demand_gj) - burnt_after + new_fuel_gj
    electricity_gj = saving.total_gj - fuel_gj + new_fuel_gj
    new_fuel = fuel_columns(planned["heating_fuel"]) if "heating_fuel" in planned else fuel
    known = balances.fuel_known
    cost, co2e_kg = (
        (worth(fuel, fuel_gj, electricity_gj) - worth(new_fuel, new_fuel_gj)) * known
        for worth in (rates.cost, rates.co2e_kg)
    )
    return _Outcome(work, saving, fuel_gj, electricity_gj, new_fuel_gj, cost, co2e_kg)


def _package(balances: HeatBalances, planned: Planned, rates: Rates) -> Figures:
    """Its total, and what each of its measures would save alone."""
    whole = _outcome(balances, planned, rates)
    uncertain, saving = whole.work.from_estimate, whole.saving
    total = balances.saving_range(
        saving.by_measure_gj, saving.total_gj, uncertain, whole.work.by_the_way
    )
    figures = _ranged("saving", "gj", total) | {"saving": whole.cost, "co2e_kg": whole.co2e_kg}
    figures |= _by_fuel("saving", whole)
    now = balances.balance
    heat = (now.plant.fuel_for(1.0), now.plant.electricity_for(1.0))
    known = balances.fuel_known
    per_gj = {
        "cost": rates.cost(rates.heating_fuel, *heat) / sum(heat) * known,
        "co2e_kg": rates.co2e_kg(rates.heating_fuel, *heat) / sum(heat) * known,
    }
    for at, measure in enumerate(MEASURES):
        alone = saving.by_measure_gj * (np.arange(len(MEASURES)) == at)
        if not alone.any():
            continue
        gj = balances.saving_range(alone, alone[:, at], uncertain * (measure == "air"))
        taken = np.where(np.abs(gj.middle) > 1e-6, 1, np.nan)
        figures |= {name: one * taken for name, one in _ranged(measure, "gj", gj).items()}
        figures |= {f"{measure}_{name}": gj.middle * taken * one for name, one in per_gj.items()}
    heating = {name: cells for name, cells in planned.items() if "heat" in name}
    if "heating_gj" not in figures:
        return figures
    plant = _outcome(balances, heating, rates)
    changed = figures["heating_gj"] * 0
    figures |= {name: one + changed for name, one in _by_fuel("heating", plant).items()}
    return figures | {
        "heating_cost": plant.cost + changed,
        "heating_co2e_kg": plant.co2e_kg + changed,
    }


def _by_fuel(stem: str, outcome: _Outcome) -> Figures:
    return {
        f"{stem}_fuel_gj": outcome.fuel_gj,
        f"{stem}_electricity_gj": outcome.electricity_gj,
        f"{stem}_new_fuel_gj": np.where(outcome.new_fuel_gj > 0, outcome.new_fuel_gj, np.nan),
    }


def _suggested(balances: HeatBalances, ach50: Estimate, target: Floats, rates: Rates) -> Figures:
    """Each that suits the house, and what they would save together."""
    houses, energy_gj = balances.houses, balances.balance.energy_gj
    figures: Figures = {}
    together: dict[str, Any] = {"ach50": ach50.ach50}  # none takes credit for tightening
    for name, (suits, planned) in suggestions.candidates(houses, balances.ach50, target).items():
        if not suits.any():
            continue
        one = _outcome(balances, {"ach50": ach50.ach50, **planned}, rates)
        if name == "air":
            gj = _sealing_range(balances, one.saving, ach50, target < ach50.ach50)
        else:
            gj = balances.saving_range(
                one.saving.by_measure_gj, one.saving.total_gj, np.zeros(len(suits))
            )
        keep = suits & suggestions.is_worthwhile(name, houses, gj.middle / energy_gj, one.cost)
        if name == "heating":
            keep &= np.isnan(figures.get("suggested_heat_pump_gj", energy_gj * np.nan))
        kept = _ranged(f"suggested_{name}", "gj", gj) | {f"suggested_{name}_cost": one.cost}
        if name == "air":
            kept["suggested_ach50"] = planned["ach50"]
        if name in ("heating", "heat_pump"):
            kept[f"suggested_{name}_fuel_gj"] = one.fuel_gj
        figures |= {key: np.where(keep, values, np.nan) for key, values in kept.items()}
        for key, value in planned.items():
            blank = "" if np.asarray(value).dtype.kind in "OU" else np.nan
            together[key] = np.where(keep, value, together.get(key, blank))
    whole = _outcome(balances, together, rates)
    ends = (
        np.nansum(
            [figures[n] for n in figures if n.endswith(f"{end}_gj")] or [0 * energy_gj], axis=0
        )
        for end in ("_low", "_high")
    )
    alone = np.maximum(np.abs(whole.saving.by_measure_gj).sum(axis=1), 1e-9)
    low, high = (whole.saving.total_gj * end / alone for end in ends)
    return figures | _ranged("at_stake", "gj", Ranged(whole.saving.total_gj, low, high)) | {
        "at_stake_cost": np.where(np.isnan(rates.heating_per_gj), np.nan, whole.cost)
    }  # fmt: skip


def _sealing_range(
    balances: HeatBalances, sealing: Saving, ach50: Estimate, to_target: Flags
) -> Ranged:
    """A share cut from an estimated ACH50 is as uncertain as the estimate, and a cut to a target
    far more so."""
    uncertain = (to_target & ~balances.measured).astype(float)
    gj = balances.saving_range(sealing.by_measure_gj, sealing.total_gj, uncertain)
    below, above = (
        np.hypot(end - gj.middle, np.where(to_target, 0, gj.middle * (start / ach50.ach50 - 1)))
        for end, start in ((gj.low, ach50.low), (gj.high, ach50.high))
    )
    return Ranged(gj.middle, np.maximum(gj.middle - below, 0), gj.middle + above)


def _hot2000_cost(cells: list[Cell], rates: Rates) -> Floats:
    """Of the energy that each house's file holds. NaN if a fuel in it has no price."""
    saved = [saved_results(cell) if isinstance(cell, str) else {} for cell in cells]
    gj = np.array([[one.get(f"{fuel}_gj", 0) for fuel in HEATING_FUELS] for one in saved])
    cost = np.where(gj > 0, gj * rates.per_gj[:, :-1], 0).sum(axis=1)
    return np.where(gj.any(axis=1), cost, np.nan)
