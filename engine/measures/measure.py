"""A measure: something to do at a house or a building, and the energy that it saves."""

from collections.abc import Mapping
from dataclasses import dataclass

from engine.inputs import units
from engine.inputs.fields import YES_OR_NO, Choice, Field, Option
from engine.inputs.numeric_fields import Amount, Number
from engine.inputs.problems import Row
from engine.inputs.schema import Schema
from engine.inputs.units import Quantity, Unit
from engine.measures.review import Item
from engine.site.fuels import FUELS
from engine.site.prices import PRICED

WHOLE = "whole"
END_USES = (
    Option(WHOLE, "The whole site"),
    Option("heating", "Heating"),
    Option("heating.air", "Heating: air leakage and ventilation"),
    Option("heating.ceiling", "Heating: ceiling or roof"),
    Option("heating.walls", "Heating: walls"),
    Option("heating.windows_doors", "Heating: windows and doors"),
    Option("heating.foundation", "Heating: foundation"),
    Option("cooling", "Cooling"),
    Option("fans", "Fans and pumps"),
    Option("hot_water", "Hot water"),
    Option("lighting", "Lighting"),
    Option("equipment", "Equipment"),
    Option("other", "Other uses"),
)
"""`heating.walls` is a part of `heating`, and every use is a part of the whole."""

Loads = Mapping[tuple[str, str], float]
"""A site's kWh a year by fuel and end use, as far as its analyses know them."""

_MONEY, _SAVED, _MORE = "Money", "Saved in a year", "Other fuels saved"
_MAIN_FUELS = ("electricity", "gas")


def _saved(code: str) -> Amount:
    fuel = FUELS[code]
    return Amount(
        f"{code}_kwh", fuel.label,
        "Saved in a year; negative if the measure uses more. Any unit may be typed, like 900 m³.",
        group=_SAVED if code in _MAIN_FUELS else _MORE, quantity=fuel.yearly_quantity, low=-1e11,
        high=1e11, decimals=0,
    )  # fmt: skip


def _dollars(name: str, label: str, about: str, low: float = 0) -> Amount:
    return Amount(
        name, label, about, group=_MONEY, quantity=units.MONEY, low=low, high=1e10, decimals=0
    )


def _end_of_range(end: str, words: str, low: float, high: float) -> Number:
    return Number(
        f"{end}_pct", f"At {words}", f"The {end} end of the saving's range, as a share of the "
        "figures above.", group=_SAVED, hint="No range", quantity=Quantity((Unit("%"),)), low=low,
        high=high, decimals=0,
    )  # fmt: skip


MEASURE = Schema("measure", (
    Field("name", "Measure", "As the report should call it.", needed=True),
    Field("description", "Description", "What is to be done."),
    Field("location", "Where", "The room, the equipment or the place of a leak."),
    Field("comfort", "Effect on comfort", "What the occupants will notice."),
    Choice("tier", "Kind", "Low-cost measures are paid from the operating budget.", hint="Not set",
           options=(Option("low_cost", "Low-cost", "no-cost"), Option("capital", "Capital"))),
    Choice("in_package", "In the package", "Choose No for an alternative to another measure, so "
           "that the total leaves it out.", hint="Yes", options=YES_OR_NO[:1]),
    _dollars("cost", "Cost", "Installed, before any incentive."),
    _dollars("incentive", "Incentive", "Grants and rebates."),
    Number("life_years", "Life", "How long the saving lasts. The net present value needs it.",
           group=_MONEY, quantity=Quantity((Unit("years", 1, "year|yr|y"),)), low=1, high=100,
           decimals=0),
    _dollars("other_saving", "Other saving a year", "Money that is not energy, such as upkeep. "
             "Negative for a running cost.", low=-1e10),
    *map(_saved, _MAIN_FUELS),
    Amount("demand_kw", "Demand", "The fall in the monthly peak, averaged over the year.",
           group=_SAVED, quantity=Quantity((Unit("kW"),)), low=-1e6, high=1e6, decimals=1),
    _end_of_range("low", "worst", -1_000, 100),
    _end_of_range("high", "best", 100, 10_000),
    Choice("end_use", "Acts on", "Measures that act on the same use overlap, and the package "
           "counts the overlap once.", group=_SAVED, hint="The whole site", options=END_USES[1:]),
    *(_saved(code) for code in PRICED if code not in _MAIN_FUELS),
    Field("source", "Basis of the saving", "The arithmetic or the source, for a reviewer.",
          group="Source"),
))  # fmt: skip


@dataclass(frozen=True)
class Measure(Item):
    @property
    def saved_kwh(self) -> dict[str, float]:
        """A year's, by fuel. A fuel that it uses more of is negative."""
        record = self.record
        return {code: kwh for code in PRICED if (kwh := record.number(f"{code}_kwh"))}

    @property
    def spread(self) -> tuple[float, float] | None:
        """The ends of the saving's range, as multiples of it."""
        low, high = (self.record.number(f"{end}_pct") for end in ("low", "high"))
        if low is None and high is None:
            return None
        return 1 if low is None else low / 100, 1 if high is None else high / 100

    @property
    def end_use(self) -> str:
        return self.record.text("end_use") or WHOLE

    @property
    def in_package(self) -> bool:
        return not self.dismissed and self.record.text("in_package") != "no"


def priced_as(fuel: str) -> str:
    """The fuel under which a measure lists this one: steam is district heat."""
    return next((code for code in PRICED if FUELS[code].family == FUELS[fuel].family), fuel)


def saving_cells(kwh: Mapping[str, float], ends: tuple[float, float] | None = None) -> Row:
    """For a proposal: its saving by fuel, and the ends of the range of their sum, in kWh."""
    listed: dict[str, float] = {}
    for fuel, saved in kwh.items():
        listed[priced_as(fuel)] = listed.get(priced_as(fuel), 0) + float(saved)
    cells: Row = {f"{fuel}_kwh": round(saved, 1) for fuel, saved in listed.items()}
    if ends and (total := sum(kwh.values())):
        low, high = sorted(round(100 * float(end) / total, 1) for end in ends)
        cells |= {"low_pct": min(low, 100.0), "high_pct": max(high, 100.0)}
    return cells
