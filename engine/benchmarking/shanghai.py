"""The regressions of Pan, Huang and Zheng, "Data processing and data mining on energy
consumption database of commercial buildings in Shanghai". Shares are from 0 to 1."""

import math

from engine.benchmarking.fields import PAPER_MJ_PER_KWH
from engine.benchmarking.mixes import Mix
from engine.benchmarking.uses import USES
from engine.inputs.problems import Row
from engine.inputs.records import Record
from engine.site.fuels import FUELS

USUAL_ERROR = 0.2
"""78 % of the paper's own buildings lay this close to its estimate."""
_WINDOW_U = {"single": 6.4, "multiple": 3.2}
_MJ_PER_KWH = 3.6
_SHARES = ("office_pct", "hotel_pct", "retail_pct")
_WHOLE = 1.0101
"""With room for shares that were rounded."""


def heating_capacity_kw(area_m2: float, window_u: float, retail: float) -> float:
    """Equation 1."""
    return math.exp(0.737 * math.log(area_m2) + 0.059 * window_u + 0.822 * retail)


def primary_eui_mj_m2(
    electricity_kwh: float, other_kwh: float, area_m2: float, mj_per_kwh: float = PAPER_MJ_PER_KWH
) -> float:
    """Equation 2. Fuels count at their heat content."""
    return (electricity_kwh * mj_per_kwh + other_kwh * _MJ_PER_KWH) / area_m2


def eui_mj_m2(hours_per_day: float, cooling_kw: float, office: float, hotel: float) -> float:
    """Equation 3. The sign that the paper lost is a plus: only that gives its Table 4."""
    return 36.704 * hours_per_day + 0.040 * cooling_kw + 710.7 * office + 1108.6 * hotel


def _shares(record: Record, mix: Mix) -> list[float]:
    """As they were given: the paper's buildings have floor area that is none of the three."""
    given = list(map(record.number, _SHARES))
    kinds = ("office",), ("lodging",), ("retail", "strip_mall", "enclosed_mall")
    return [
        sum(share for use, share in mix if USES[use].survey_type in types)
        if pct is None
        else pct / 100
        for pct, types in zip(given, kinds, strict=True)
    ]


def assess_shanghai(record: Record, mix: Mix) -> Row:
    """`record` holds the results of its energy."""
    hours, cooling = record.number("hvac_hours_per_day"), record.number("cooling_capacity_kw")
    if hours is None or cooling is None or record.problems.keys() & _SHARES:
        return {}
    office, hotel, retail = _shares(record, mix)
    if not 0 < office + hotel + retail <= _WHOLE:
        return {}
    factor = record.number("primary_mj_per_kwh") or PAPER_MJ_PER_KWH
    result: Row = {
        "shanghai_eui_mj_m2": eui_mj_m2(hours, cooling, office, hotel),
        "shanghai_office": office,
        "shanghai_hotel": hotel,
        "shanghai_factor": factor,
    }
    if area := record.number("floor_area_m2"):
        window = record.number("window_u_w_m2k") or _WINDOW_U.get(record.text("window_glass"))
        result["heating_capacity_kw"] = window and heating_capacity_kw(area, window, retail)
        if electricity := record.number("electricity_year_kwh"):
            other = sum(record.number(f"{code}_year_kwh") or 0 for code in FUELS) - electricity
            result["primary_eui_mj_m2"] = primary_eui_mj_m2(electricity, other, area, factor)
    return result
