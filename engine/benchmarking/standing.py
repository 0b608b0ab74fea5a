"""Where a building stands among its peers, and what reaching them would save."""

import numpy as np

from engine.benchmarking.survey.regression import BEST_QUARTER, ESTIMATE, LEVELS, MEDIAN
from engine.inputs.frames import Floats
from engine.inputs.problems import Row
from engine.inputs.records import Record
from engine.site.fuels import FUELS

TARGETS = {"median": MEDIAN, "best_quarter": BEST_QUARTER}
_ANY_BUILDING_KWH_M2 = 200.0
_DOUBTFUL, _IMPOSSIBLE = (1 / 12, 7), (1 / 50, 25)
"""Of the expected EUI."""


def is_believable(record: Record, expected: float, remarks: list[str]) -> bool:
    """Whether the energy can be a whole building's year. If in doubt, a remark names the cause."""
    site = record.number("site_eui_kwh_m2")
    if site is None:
        return False
    known = expected == expected
    ratio = site / (expected if known else _ANY_BUILDING_KWH_M2)
    possible = _IMPOSSIBLE[0] < ratio < _IMPOSSIBLE[1]
    if not possible or (known and not _DOUBTFUL[0] < ratio < _DOUBTFUL[1]):
        size = f"{ratio:,.0f} times" if ratio > 1 else f"1/{1 / ratio:,.0f} of"
        unranked = "" if possible else " It is not ranked."
        remarks.append(f"The EUI is {size} the norm. {_likely_cause(record, ratio)}{unranked}")
    if record.text("factors") and record.number("electricity_year_kwh") is None:
        remarks.append("No electricity is given, so the EUI is likely short. It is not ranked.")
        return False
    return possible


def _main_fuel(record: Record) -> str:
    """Empty when only a total is known."""
    years = {code: kwh for code in FUELS if (kwh := record.number(f"{code}_year_kwh"))}
    return max(years, key=years.__getitem__, default="")


def _likely_cause(record: Record, ratio: float) -> str:
    if ratio > 300:
        return "Is the energy in Wh or Btu rather than kWh or kBtu, or the area in thousands?"
    if ratio > _IMPOSSIBLE[1]:
        fuel = _main_fuel(record)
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
    by_source = source is not None and source > 0 and not np.isnan(source_curve[0])
    own, curve = (source, source_curve) if source and by_source else (site, site_curve)
    result: Row = {
        "percentile": 100 - 100 * float(np.interp(own, curve[:ESTIMATE], LEVELS)),
        "ranked_by": "source" if by_source else "site",
        "peer_curve": curve_cell(curve),
    }
    area, emissions = record.number("floor_area_m2"), record.number("emissions_kg_m2")
    wholes = {
        "kwh": record.number("site_kwh"),
        "cost": record.number("cost"),
        "t": emissions * area / 1000 if area and emissions is not None else None,
    }
    for target, level in TARGETS.items():
        kept = float(curve[level]) / own
        result[f"{target}_eui_kwh_m2"] = site * kept
        for name, whole in wholes.items():
            result[f"{target}_saves_{name}"] = None if whole is None else whole * max(1 - kept, 0)
    return result


def curve_cell(curve: Floats) -> str:
    return " ".join(map(str, curve[:ESTIMATE].round(1).tolist()))
