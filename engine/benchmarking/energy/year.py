"""One building's year of energy, from its bills, its totals by fuel or a reported figure."""

from dataclasses import dataclass, field
from functools import partial

from engine.benchmarking.energy.weather import likely_use
from engine.inputs.dates import date_of, period_in_words
from engine.inputs.problems import Problem, Row
from engine.inputs.records import Record
from engine.inputs.words import listed
from engine.results.wording import percent
from engine.site.billing_year import Year, year_of
from engine.site.emissions import US_SOURCE, factors_of
from engine.site.fuels import FUELS
from engine.site.ledger import ledger_of
from engine.site.places import Place
from engine.site.prices import typed_prices

_AGREES = 0.01
"""Totals by fuel this near the reported EUI are the same figure, with more digits."""
_ROUNDING_KWH_M2 = 1.4
"""Reports give an EUI to a hundredth of a GJ/m²."""
_DISAGREES, _MIX_HOLDS = 0.05, 0.15
"""Past the first the auditor is told. Past the second, the totals do not give the mix of fuels."""
_TOTALS = {f"{code}_kwh": code for code in FUELS}
_COSTS = {f"{code}_cost": code for code in FUELS}
_HEATED_BY = {
    "gas": ("gas", "propane", "oil"),  # a survey's “fossil fuel” is kept as gas
    "district": ("district_heat",), "oil": ("oil",), "propane": ("propane",),
}  # fmt: skip
"""The families of fuels that can stand behind each heating fuel."""


@dataclass
class Fuels:
    kwh: dict[str, float] = field(default_factory=dict)
    cost: dict[str, float] = field(default_factory=dict)
    year: Year | None = None
    """Of the bills, if they gave any of it."""


def _named(codes: list[str]) -> str:
    return listed([FUELS[code].label.lower() for code in codes])


def _fuels(values: Row, remarks: list[str]) -> Fuels:
    """Empty if any fuel's year is in doubt: a total that lacks one would flatter the building."""
    totals = {_TOTALS[name]: cell for name, cell in values.items() if name in _TOTALS}
    fuels = Fuels(
        {code: float(cell) for code, cell in totals.items() if isinstance(cell, float | int)},
        {_COSTS[n]: c for n, c in values.items() if n in _COSTS and isinstance(c, float)},
    )
    billed: list[str] = []
    if "bills" in values:
        book, asked = ledger_of(values), values.get("year")
        year = year_of(book, asked if isinstance(asked, int) else None, partial(likely_use, values))
        remarks += year.remarks
        if year.kwh:
            billed = list(year.kwh)
            if both := [code for code in billed if fuels.kwh.get(code)]:
                remarks.append(f"The bills take the place of the yearly {_named(both)}.")
            fuels = Fuels(fuels.kwh | year.kwh, fuels.cost | year.cost, year)
        elif book.unknown_fuels or any(meter.fuel not in fuels.kwh for meter in book.meters):
            return Fuels()
        elif book.meters:
            remarks.append("The yearly totals were used in place of the bills.")
    if bad := [code for code, c in totals.items() if type(c) is Problem and code not in billed]:
        remarks.append(f"No total by fuel until the {_named(bad)} is corrected or cleared.")
        return Fuels()
    alerts = {
        "short_year": "under 12 months of bills, or a gap",
        "overlapping_bills": "overlapping bills",
    }
    found = [words for name, words in alerts.items() if values.get(name) == "yes"]
    if found and not billed and fuels.kwh and not _reported(values, "site", 1):
        remarks.append(f"No yearly energy: Portfolio Manager found {listed(found)}.")
        return Fuels()
    exported = fuels.kwh.pop("export", 0)
    if "solar" in fuels.kwh:
        fuels.kwh["solar"] = max(fuels.kwh["solar"] - exported, 0)
    elif exported:
        remarks.append("Exports do not reduce what was bought, and are not counted.")
    fuels.kwh = {code: kwh for code, kwh in fuels.kwh.items() if kwh}
    return fuels


def _reported(values: Row, kind: str, area: float | None) -> float | None:
    """The EUI: from the reported energy if that agrees, since it has more digits."""
    eui, kwh = (Record(values).number(f"reported_{kind}_{end}") for end in ("eui_kwh_m2", "kwh"))
    worked_out = kwh / area if kwh and area else None
    return worked_out if worked_out and (not eui or _agree(worked_out, eui)) else eui or None


def _agree(ours: float, reported: float) -> bool:
    return abs(ours - reported) <= max(_AGREES * reported, _ROUNDING_KWH_M2)


def assess_energy(values: Row, place: Place, remarks: list[str]) -> tuple[Row, Year | None]:
    """The year's results, and the year of bills if they stand on one."""
    fuels = _fuels(values, remarks)
    result = _results(values, place, fuels, remarks)
    return result, fuels.year if result else None


def _results(values: Row, place: Place, fuels: Fuels, remarks: list[str]) -> Row:
    """`peer_source_eui_kwh_m2` is weighed as the US peers are."""
    area, total = Record(values).number("floor_area_m2"), sum(fuels.kwh.values())
    typed = typed_prices(values, place.country)
    costs = {
        code: kwh * price.per_kwh for code, kwh in fuels.kwh.items() if (price := typed.get(code))
    }
    fuels.cost = costs | fuels.cost
    if fuels.kwh and total <= 0:
        remarks.append(
            "No EUI: exports outweigh the use. Add the on-site solar that was generated."
        )
    site = total / area if area and total > 0 else None
    reported = None if fuels.year else _reported(values, "site", area)
    result: Row = {"energy_basis": "Yearly totals", "energy_estimated": 0}
    if fuels.year:
        result |= _of_bills(fuels.year)
    if reported and not (site and _agree(site, reported)):
        result["energy_basis"] = "As reported"
        if site and abs(site / reported - 1) > _DISAGREES:
            mix_holds = abs(site / reported - 1) <= _MIX_HOLDS
            remarks.append(
                f"The fuels add up to {percent(site / reported)} of the reported site energy. The "
                f"reported figure was used{'' if mix_holds else ', and the fuels were not'}."
            )
            fuels, total = (fuels, total) if mix_holds else (Fuels(), 0)
        site = reported
    if not site and total <= 0:
        return {}
    result |= {"site_eui_kwh_m2": site, "site_kwh": site * area if site and area else total or None}
    own_source = False
    if total > 0:
        by_fuel, own_source = _by_fuel(values, place, fuels, site / total if site else None)
        result |= by_fuel
        result |= _lost_fuel(values, fuels, remarks)
    source = None if fuels.year or own_source else _reported(values, "source", area)
    if source:
        result |= {"source_eui_kwh_m2": source, "source_reported": 1}
        if total <= 0 and place.country in ("US", ""):
            result["peer_source_eui_kwh_m2"] = source
    return result | _cost(values, fuels, area)


def _of_bills(year: Year) -> Row:
    return {
        "energy_basis": f"Bills, {period_in_words(year.start, year.end)}",
        "energy_estimated": int(year.estimated),
        "year_start": date_of(year.start).isoformat(),
        "year_end": date_of(year.end - 1).isoformat(),
    }


def _lost_fuel(values: Row, fuels: Fuels, remarks: list[str]) -> Row:
    """`energy_doubt`, if the walk-through found a fuel that the energy lacks."""
    given = {FUELS[code].family for code in fuels.kwh}
    needed = _HEATED_BY.get(str(values.get("main_heating_fuel")), ())
    if values.get("uses_gas") == "yes" and "gas" not in given and values.get("gas_kwh") != 0:
        needed = ("gas",)
    if not needed or not given.isdisjoint(needed):
        return {}
    lost = next(fuel for fuel in FUELS.values() if fuel.family == needed[0]).label.lower()
    remarks.append(
        f"The building uses {lost}, and none is given, so its energy is short and it is not "
        "ranked. Add that fuel's bills or its yearly use."
    )
    return {"energy_doubt": "lost_fuel"}


def _by_fuel(values: Row, place: Place, fuels: Fuels, per_m2: float | None) -> tuple[Row, bool]:
    families = {code: FUELS[code].family for code in fuels.kwh}
    factors, own_source = factors_of(values, place, list(families.values()))
    result: Row = {"factors": factors.origin}
    for code, family in families.items():
        result |= {
            f"{code}_year_kwh": fuels.kwh[code],
            f"{code}_year_cost": fuels.cost.get(code),
            f"{family}_source_used": factors.source[family],
            f"{family}_g_kwh_used": factors.g_kwh.get(family),
        }

    def weighed(table: dict[str, float]) -> float | None:
        if not per_m2 or any(family not in table for family in families.values()):
            return None
        return per_m2 * sum(table[families[code]] * kwh for code, kwh in fuels.kwh.items())

    grams = weighed(factors.g_kwh)
    return result | {
        "source_eui_kwh_m2": weighed(factors.source),
        "peer_source_eui_kwh_m2": weighed(US_SOURCE),
        "emissions_kg_m2": None if grams is None else grams / 1000,
    }, own_source


def _cost(values: Row, fuels: Fuels, area: float | None) -> Row:
    bought = [code for code in fuels.kwh if code != "solar"]
    priced = [code for code in fuels.kwh if code in fuels.cost]
    unpriced = [code for code in bought if code not in priced]
    cost = Record(values).number("energy_cost") if unpriced or not priced else None
    if cost is None and not priced:
        return {}
    lacking = _named(unpriced) if unpriced and cost is None else None
    cost = sum(fuels.cost[code] for code in priced) if cost is None else cost
    return {"cost": cost, "cost_per_m2": cost / area if area else None, "unpriced": lacking}
