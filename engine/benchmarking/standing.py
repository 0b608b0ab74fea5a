"""Where a building stands among its peers, and what reaching a target would save."""

import math
from typing import NamedTuple

import numpy as np

from engine.benchmarking.audit_fields import PEER_TARGETS, TARGET
from engine.benchmarking.energy.fields import EUI
from engine.benchmarking.survey.regression import BEST_QUARTER, ESTIMATE, LEVELS, MEDIAN
from engine.inputs.frames import Floats
from engine.inputs.problems import Row
from engine.inputs.records import Record
from engine.site.fuels import FUELS

_LEVELS_OF_TARGETS = dict(zip(PEER_TARGETS, (MEDIAN, BEST_QUARTER), strict=True))
_ANY_BUILDING_KWH_M2 = 200.0
"""Stands for the norm of a type that has no peers."""
_DOUBTFUL, _IMPOSSIBLE = (1 / 12, 7), (1 / 50, 25)
"""Of the expected EUI. ft² for m², or a month for a year, is a slip of 11 or 12 times. Beyond the
second pair only a wrong unit explains it."""
_A_THOUSANDFOLD_SLIP = 300


def is_whole(record: Record, remarks: list[str]) -> bool:
    """Whether no fuel is lost from the year."""
    if record.text("energy_doubt"):
        return False
    if record.text("factors") and record.number("electricity_year_kwh") is None:
        remarks.append("No electricity is given, so the EUI is likely short. It is not ranked.")
        return False
    return True


def is_believable(record: Record, expected: float, remarks: list[str]) -> bool:
    """Whether the EUI is near enough to the norm, or the auditor has checked it. If not, a remark
    names the likely cause."""
    site = record.number("site_eui_kwh_m2")
    if site is None:
        return False
    known = not math.isnan(expected)
    ratio = site / (expected if known else _ANY_BUILDING_KWH_M2)
    low, high = _DOUBTFUL if known else _IMPOSSIBLE
    if low < ratio < high or record.text("energy_checked") == "yes":
        return True
    size = f"{ratio:,.0f} times" if ratio > 1 else f"1/{1 / ratio:,.0f} of"
    remarks.append(
        f"The EUI is {size} the norm, so it is not ranked. {_likely_cause(record, ratio)} If it is "
        "right, set “Energy checked” to Yes on the Energy page."
    )
    return False


def _likely_cause(record: Record, ratio: float) -> str:
    if ratio > _A_THOUSANDFOLD_SLIP:
        return "Is the energy in Wh or Btu rather than kWh or kBtu, or the area in thousands?"
    if ratio > _IMPOSSIBLE[1]:
        years = {code: kwh for code in FUELS if (kwh := record.number(f"{code}_year_kwh"))}
        fuel = max(years, key=years.__getitem__, default="")
        what = FUELS[fuel].label.lower() if fuel else "energy"
        slip = "kBtu rather than therms" if fuel == "gas" else "a smaller unit than the one named"
        return f"Check the units: is the {what} in {slip}, or the area short of digits?"
    if ratio > 1:
        return "Is the area in m² rather than ft², or does a meter serve other buildings too?"
    if ratio > _IMPOSSIBLE[0]:
        return "Is the area in ft² rather than m², the energy a month's, or a meter missing?"
    return "Check the units: is the energy in MWh, GJ or therms rather than kWh or kBtu?"


def standing(record: Record, site_curve: Floats, source_curve: Floats) -> Row:
    """Ranked by source energy where both sides have it, so that no choice of fuel is favoured.
    A target keeps the building's mix of fuels, so every figure falls by the same share."""
    site, source = record.number("site_eui_kwh_m2"), record.number("peer_source_eui_kwh_m2")
    if site is None or np.isnan(site_curve[0]):
        return {}
    kind, own, curve = "site", site, site_curve
    if source and source > 0 and not np.isnan(source_curve[0]) and not record.text("compare_by"):
        kind, own, curve = "source", source, source_curve
    result: Row = {
        "percentile": 100 - 100 * float(np.interp(own, curve[:ESTIMATE], LEVELS)),
        "ranked_by": kind,
        "peer_curve": curve_cell(curve),
    }
    for target, level in _LEVELS_OF_TARGETS.items():
        gap = _gap(record, site, site * float(curve[level]) / own)
        result[f"{target}_eui_kwh_m2"] = gap.eui_kwh_m2
        result[f"{target}_saves_kwh"], result[f"{target}_saves_cost"] = gap.kwh, gap.cost
        result[f"{target}_saves_t"] = gap.tonnes
    return result


def curve_cell(curve: Floats) -> str:
    return " ".join(map(str, curve[:ESTIMATE].round(1).tolist()))


class Gap(NamedTuple):
    """A target's site EUI, and what reaching it would save in a year."""

    eui_kwh_m2: float
    kwh: float | None
    cost: float | None
    tonnes: float | None


def _gap(record: Record, site: float, target_eui: float) -> Gap:
    share = max(1 - target_eui / site, 0)
    kwh, cost = record.number("site_kwh"), record.number("cost")
    area, emissions = record.number("floor_area_m2"), record.number("emissions_kg_m2")
    tonnes = emissions * area / 1000 if area and emissions is not None else None
    return Gap(target_eui, kwh and share * kwh, cost and share * cost, tonnes and share * tonnes)


def target_of(record: Record) -> str:
    """As `TargetField` keeps it."""
    return record.text(TARGET.name) or "median"


def gap_to(record: Record, target: str) -> Gap | None:
    """Of a calculated building. None if its energy is unknown or in doubt, or the target is that
    of peers that it lacks."""
    site = record.number("site_eui_kwh_m2")
    if target in PEER_TARGETS:
        eui = record.number(f"{target}_eui_kwh_m2")
        saves = (record.number(f"{target}_saves_{name}") for name in ("kwh", "cost", "t"))
        return None if eui is None else Gap(eui, *saves)
    if not site or record.number("energy_unsure"):
        return None
    amount, symbol = target.split()
    unit = None if symbol == "%" else EUI.find(symbol)
    return _gap(
        record, site, unit.to_si(float(amount)) if unit else site * (1 - float(amount) / 100)
    )
