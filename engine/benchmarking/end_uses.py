"""Where a building's energy goes: each fuel's year shared among the end uses.

Electricity and the heating fuels are each split by a multinomial logit, so the parts add up to
the bills whatever the inputs. `packaging/models/end_uses.py` fits it to CBECS 2018.
"""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
from scipy.special import softmax

import resources
from engine.benchmarking.audit_fields import END_USES, OVERRIDE_FIELDS
from engine.benchmarking.mixes import Mix
from engine.benchmarking.survey.regression import Inputs, Terms, column, walk_through_terms
from engine.benchmarking.uses import MULTIFAMILY, USES
from engine.inputs.frames import Floats
from engine.inputs.problems import Row
from engine.inputs.records import Record
from engine.measures.measure import WHOLE, Loads, priced_as
from engine.site.fuels import FUELS

TABLE = resources.ROOT / "benchmarking" / "end_uses.json"
SURVEY_USES = {
    "heating": "heating", "cooling": "cooling", "ventilation": "fans", "water_heating": "hot_water",
    "lighting": "lighting", "cooking": "equipment", "refrigeration": "equipment",
    "office_equipment": "equipment", "computing": "equipment", "other": "other",
}  # fmt: skip
"""The survey's ten end uses, each with the one that it is reported under."""
ELECTRIC, FUEL, CHILLED = range(3)
"""The rows of a building's split. Steam and hot water count with the fuels."""
HEATING, COOLING = range(2)
"""The first two columns, of the ten and of the seven."""
FUEL_SERVES = ("heating", "hot_water", "equipment", "other")
TO_REPORTED = np.array([[use == to for use in END_USES] for to in SURVEY_USES.values()], float)
_ROW_OF_FAMILY = {"electricity": ELECTRIC, "solar": ELECTRIC, "district_cooling": CHILLED}
_ROWS = {code: _ROW_OF_FAMILY.get(fuel.family, FUEL) for code, fuel in FUELS.items()}
_YEARS = {f"{code}_year_kwh": code for code in FUELS}
RESULTS = [f"end_use_{use}_kwh" for use in END_USES]
_FUEL_RESULTS = [(at, f"{use}_fuel_kwh") for at, use in enumerate(END_USES) if use in FUEL_SERVES]
_OVERRIDES = [field.name for field in OVERRIDE_FIELDS.values()]
_CHILLER_COP = 4.0
"""Bought chilled water stands for this much less electricity than its heat."""
_RAKING_ROUNDS, _RAKED_WITHIN = 500, 0.005
_NEVER = -50
"""A logit whose share rounds to nothing."""


@cache
def _table() -> dict[str, Any]:
    return {name: np.array(cells) for name, cells in json.loads(TABLE.read_bytes()).items()}


def split_terms(buildings: Inputs, electric_kwh: Floats, fuel_kwh: Floats) -> Terms:
    """The walk-through's, and what the year of each fuel says. Unknown is NaN. The offsets keep
    the logarithm of zero finite."""
    area = column(buildings, "floor_area_m2")
    terms = walk_through_terms(buildings)
    electric, fuel = np.log(electric_kwh / area + 3), np.log(fuel_kwh / area + 3)
    return terms | {
        "electric intensity": electric,
        "fuel intensity": fuel,
        "fuel share": fuel_kwh / (electric_kwh + fuel_kwh),
        "any fuel": np.sign(fuel_kwh),
        "log cold": np.log(terms["cold"] + 0.05),
        "log warm": np.log(terms["warm"] + 0.05),
        "log cooled": np.log(terms["cooled"] + 0.05),
        "electric heat by fuel": terms["electric heat"] * fuel,
        "electric heat by intensity": terms["electric heat"] * electric,
    }


def design(terms: Terms, means: Floats, limits: Floats) -> Floats:
    """Each term's distance from its mean for the type, which a blank takes, and whether the
    heating fuel is unknown, since the bills must then speak for it."""
    deviations = np.clip(np.column_stack(list(terms.values())), *limits) - means
    unknown = np.isnan(terms["electric heat"])[:, None]
    told_by_bills = deviations[:, [list(terms).index(n) for n in ("fuel share", "any fuel")]]
    return np.asarray(np.nan_to_num(np.hstack([deviations, unknown, unknown * told_by_bills])))


def absent_uses(terms: Terms) -> Floats:
    """To add to the logits: what a building does not have uses nothing."""
    logits = np.zeros((len(terms["heated"]), 1, len(SURVEY_USES)))
    logits[terms["heated"] == 0, :, HEATING] = logits[terms["cooled"] == 0, :, COOLING] = _NEVER
    return logits


def survey_shares(table: Mapping[str, Any], weights: Floats, terms: Terms) -> Floats:
    """Of electricity and of fuel, among the ten uses. `weights` has each building's share of the
    table's types."""
    inputs = design(terms, weights @ np.array(table["means"]), np.array(table["limits"]))
    logits = weights @ np.array(table["levels"]) + inputs @ np.array(table["slopes"])
    logits = logits.reshape(len(inputs), 2, -1) + absent_uses(terms)
    return np.asarray(softmax(logits, axis=2))


def _type_weights(mixes: Sequence[Mix]) -> Floats:
    """A row of NaN where the survey has no such buildings. Housing is split like lodging."""
    places = {kind: at for at, kind in enumerate(_table()["types"].tolist())}
    weights = np.zeros((len(mixes), len(places)))
    for row, mix in enumerate(mixes):
        for use, share in mix:
            kind = "lodging" if use == MULTIFAMILY else USES[use].survey_type
            weights[row, places.get(kind, slice(None))] += share if kind in places else np.nan
    return np.where(weights.any(axis=1, keepdims=True), weights, np.nan)


def years_by_fuel(record: Record) -> dict[str, float]:
    """In kWh."""
    result = record.result or {}
    years = ((code, record.number(name)) for name, code in _YEARS.items() if name in result)
    return {code: kwh for code, kwh in years if kwh and kwh > 0}


def estimated(records: Sequence[Record], mixes: Sequence[Mix], buildings: Inputs) -> Floats:
    """For each building, kWh in three rows by seven uses. NaN without its type or its fuels."""
    supplied, floors = np.zeros((len(records), 3)), np.zeros((len(records), 2, 2))
    for at, record in enumerate(records):
        for code, kwh in years_by_fuel(record).items():
            supplied[at, row := _ROWS[code]] += kwh
            if row == CHILLED or not record.text("weather_splits"):
                continue
            floors[at, row, HEATING] += record.number(f"{code}_weather_heating_kwh") or 0
            if row == ELECTRIC:
                floors[at, row, COOLING] += record.number(f"{code}_weather_cooling_kwh") or 0
    supplied[supplied[:, ELECTRIC] == 0] = np.nan
    # The survey's buildings make their own chilled water, so this one is split as if it did too.
    for_chillers = supplied[:, CHILLED] / _CHILLER_COP
    terms = split_terms(buildings, supplied[:, ELECTRIC] + for_chillers, supplied[:, FUEL])
    shares = survey_shares(_table(), _type_weights(mixes), terms) @ TO_REPORTED
    cooling = shares[:, ELECTRIC, COOLING] * (supplied[:, ELECTRIC] + for_chillers) - for_chillers
    others = shares[:, ELECTRIC] * (np.arange(len(END_USES)) != COOLING)
    cooling_share = (np.maximum(cooling, 0) / supplied[:, ELECTRIC])[:, None]
    shares[:, ELECTRIC] = (1 - cooling_share) * others / others.sum(axis=1, keepdims=True)
    shares[:, ELECTRIC, [COOLING]] = cooling_share
    with np.errstate(invalid="ignore"):
        shares = above_floors(shares, np.nan_to_num(floors / supplied[:, :CHILLED, None]))
    chilled = np.zeros((len(records), 1, len(END_USES)))
    chilled[:, 0, COOLING] = 1
    return np.concatenate([shares, chilled], axis=1) * supplied[:, :, None]


def above_floors(shares: Floats, floors: Floats) -> Floats:
    """Heating and cooling raised to the part of the bills that follows the weather, which they
    cannot be less than. Whatever is above a floor gives way in proportion."""
    least = np.zeros(shares.shape)
    least[..., : floors.shape[-1]] = floors
    least /= np.maximum(least.sum(axis=-1, keepdims=True), 1)
    spare = np.maximum(shares - least, 0)
    room = 1 - least.sum(axis=-1, keepdims=True)
    return np.asarray(least + spare * room / np.maximum(spare.sum(axis=-1, keepdims=True), 1e-12))


def with_overrides(kwh: Floats, shares: Floats) -> Floats | None:
    """One building's split with the given shares of its energy (NaN where none is given), by
    iterative proportional fitting. Each fuel keeps its total. None if the fuels cannot give it."""
    given, supplied = ~np.isnan(shares), kwh.sum(axis=1, keepdims=True)
    wanted, tiny = shares[given] * supplied.sum(), 1e-12 * supplied.sum()
    fitted = kwh + 1e3 * tiny * np.array([
        [True] * len(END_USES),
        [use in FUEL_SERVES for use in END_USES],
        [use == "cooling" for use in END_USES],
    ])  # fmt: skip
    for _ in range(_RAKING_ROUNDS):
        fitted[:, given] *= wanted / (fitted[:, given].sum(axis=0) + tiny)
        fitted *= supplied / (fitted.sum(axis=1, keepdims=True) + tiny)
        missed = np.abs(fitted[:, given].sum(axis=0) - wanted).max() / supplied.sum()
        if missed < 1e-9:
            break
    whole = np.allclose(fitted.sum(axis=1, keepdims=True), supplied)
    return fitted if whole and missed < _RAKED_WITHIN else None


def end_use_cells(record: Record, kwh: Floats, remarks: list[str]) -> Row:
    """The results, from one building's part of `estimated`."""
    if np.isnan(kwh[ELECTRIC, HEATING]):
        return {}
    if not record.values.keys().isdisjoint(_OVERRIDES):
        if record.problems.keys() & _OVERRIDES:
            return {}
        fitted = with_overrides(kwh, np.array(list(map(record.number, _OVERRIDES)), float) / 100)
        if fitted is None:
            remarks.append(
                "No end uses: the shares that you typed do not fit the bills. Together they cannot "
                "pass 100 %, and only electricity runs fans and lights."
            )
            return {}
        kwh = fitted
    rows = kwh.tolist()
    totals = [electric + fuel + chilled for electric, fuel, chilled in zip(*rows, strict=True)]
    scale = (record.number("site_kwh") or sum(totals)) / sum(totals)  # a reported total leads
    cells: Row = {name: scale * total for name, total in zip(RESULTS, totals, strict=True)}
    if any(rows[FUEL]):
        cells |= {name: scale * rows[FUEL][at] for at, name in _FUEL_RESULTS}
    return cells


def totals_of(record: Record) -> dict[str, float]:
    """A calculated building's kWh by end use. Empty if it has none."""
    found = zip(END_USES, map(record.number, RESULTS), strict=True)
    return {use: kwh for use, kwh in found if kwh is not None}


def loads_of(record: Record) -> Loads:
    """By fuel, whole and by end use. Solar counts with electricity, and several heating fuels
    share their uses alike."""
    years: dict[str, float] = {}
    for code, kwh in years_by_fuel(record).items():
        fuel = "electricity" if _ROWS[code] == ELECTRIC else priced_as(code)
        years[fuel] = years.get(fuel, 0) + kwh
    loads = {(fuel, WHOLE): kwh for fuel, kwh in years.items()}
    if not (totals := totals_of(record)):
        return loads
    scale = sum(years.values()) / sum(totals.values())
    burnt = {use: scale * (record.number(f"{use}_fuel_kwh") or 0) for use in END_USES}
    chilled = {"cooling": years.get("chilled_water", 0)}
    electric = {use: scale * kwh - burnt[use] - chilled.get(use, 0) for use, kwh in totals.items()}
    for fuel, kwh in years.items():
        row = (electric, burnt, chilled)[_ROWS[fuel]]
        parts = {use: kwh * part / sum(row.values()) for use, part in row.items()}
        loads |= {(fuel, use): part for use, part in parts.items() if part >= 1}
    return loads
