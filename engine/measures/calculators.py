"""Seven calculators for a building's measures: their entries, formulas and arithmetic.

The formulas are the engineering identities of a Level 1 audit. The ranges are judgements, each
with its reason beside it: no public set of audited savings exists to measure them on.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from engine.inputs import units
from engine.inputs.fields import Choice, Field, Option
from engine.inputs.numeric_fields import Number, Share
from engine.inputs.problems import Row
from engine.inputs.records import Record
from engine.inputs.schema import Schema
from engine.inputs.units import Quantity, Unit, UnitSystem
from engine.measures.measure import Loads, Measure, saving_cells
from engine.results.wording import rounded
from engine.site.fuels import FUELS

WEEK_H, WEEKS = 168, 52
AIR_W_S_L_K = 1.2 * 1.006
"""Heat to warm a litre of air a second by one kelvin: 1.2 kg/m³ at 1.006 kJ/kg·K."""
FAN_LAW_EXPONENTS = (2.0, 2.5, 3.0)
"""Low, usual and high. The affinity laws give 3; a held duct or loop pressure gives less."""
DRIVE_EFFICIENCY = 0.97
"""Usual for a drive near its rated load."""
SETBACK_REALISED = (0.5, 0.75, 1.0)
"""Of the ideal saving. A building cools slowly, so it spends only part of the time set back."""
_COUNTED = (0.8, 1.2)
"""The range of a saving from counted or measured equipment, whose hours are the doubt."""
_FROM_AN_END_USE = (0.7, 1.3)
"""The range of a saving that is a share of an estimated end use."""
_HEAT_MADE_UP_PER_K_DAY, _MOST_HEAT_MADE_UP = 0.3 / 2_700, 0.5
"""Bonneville Power's 2012 factors have heating make up 16 to 43 % of a lighting saving, at about
2,700 heating degree-days (°C). We take 30 % there, and scale it with the climate."""
_USUAL_EFFICIENCY = 0.8
"""Of a fuel's heating, for that side effect of lighting alone."""
_SUPPLIED_AS_HEAT = ("electricity", "district_heat")


def lighting_kwh(fixtures: float, watts: tuple[float, float], hours: tuple[float, float]) -> float:
    """A year's. Each pair is today's, then the new; the hours are a week's."""
    return fixtures * (watts[0] * hours[0] - watts[1] * hours[1]) * WEEKS / 1000


def shorter_hours_kwh(kw: float, hours_now: float, hours_after: float) -> float:
    return kw * (hours_now - hours_after) * WEEKS


def setback_share(kelvin: float, weekly_hours: float, season_weeks: float, k_days: float) -> float:
    """Of the heating, by the degree-day method: the degree-days avoided over the year's."""
    return min(kelvin * weekly_hours * season_weeks / 24 / k_days, weekly_hours / WEEK_H)


def outdoor_air_kwh(flow_l_s: float, weekly_hours: float, k_days: float) -> float:
    """A year's heat to warm a flow of outdoor air, by the degree-day method."""
    return AIR_W_S_L_K * flow_l_s * 24 * k_days * weekly_hours / WEEK_H / 1000


def drive_share(speed: float, exponent: float) -> float:
    """Of a fan's or pump's energy at full speed, by the affinity laws."""
    return float(1 - speed**exponent / DRIVE_EFFICIENCY)


def efficiency_share(now: float, new: float) -> float:
    """Of the fuel, for the same heat."""
    return 1 - now / new


@dataclass(frozen=True)
class Building:
    """What a calculator knows of the site."""

    loads: Loads = field(default_factory=dict)
    heating_k_days: float | None = None
    weekly_hours: float | None = None

    @property
    def heating_fuel(self) -> str:
        heating = {fuel: kwh for (fuel, use), kwh in self.loads.items() if use == "heating"}
        return max(heating, key=heating.__getitem__, default="")


@dataclass(frozen=True)
class Worked:
    """A calculation's answer, or else what it still needs."""

    kwh: Mapping[str, float] = field(default_factory=dict)
    spread: tuple[float, float] = (1, 1)
    steps: tuple[tuple[str, str], ...] = ()
    """Each with what it finds, and its arithmetic."""
    needs: str = ""


class _Needs(Exception):
    """With what the auditor must still give."""


@dataclass(frozen=True)
class _Sheet:
    """One calculation's entries, and the means to write them in the auditor's units."""

    entered: Record
    building: Building
    system: UnitSystem

    def __call__(self, name: str, usual: float | None = None) -> float:
        value = self.entered.number(name) if name in self.entered.values else usual
        if value is None:
            raise _Needs(f"“{CALCULATION[name].label}”")
        return value

    def shown(self, name: str) -> str:
        unit, value = CALCULATION[name].unit(self.system), self(name)
        return (
            f"{rounded(unit.from_si(value), 4, 1).removesuffix('.0')} {unit.symbol}" if unit else ""
        )

    def energy(self, kwh: float, fuel: str = "electricity") -> str:
        unit = FUELS[fuel].yearly_quantity.shown_in(self.system)
        return f"{rounded(unit.from_si(kwh))} {unit.symbol}"

    def heating(self) -> tuple[str, float]:
        if not (fuel := self.building.heating_fuel):
            raise _Needs("a year of the building's heating fuel")
        return fuel, self.building.loads[fuel, "heating"]

    def served(self) -> tuple[str, float, tuple[str, str]]:
        """The heating fuel, what the plant or the zone uses of it, and that step."""
        (fuel, kwh), pct = self.heating(), self("served_pct", 100)
        step = f"{self.energy(kwh, fuel)} × {pct:g} % = {self.energy(kwh * pct / 100, fuel)}"
        return fuel, kwh * pct / 100, (f"Heating by {FUELS[fuel].label.lower()}", step)

    def k_days(self) -> tuple[float, str]:
        if not (k_days := self.building.heating_k_days):
            raise _Needs("the building's city or its degree-days")
        unit = _DEGREE_DAYS.shown_in(self.system)
        return k_days, f"{unit.from_si(k_days):,.0f} {unit.symbol}"


def _lighting(s: _Sheet) -> Worked:
    count, watts = s("fixtures"), (s("watts_now"), s("watts_new"))
    now = s("hours_now", s.building.weekly_hours)
    after = s("hours_after", now)
    saved = lighting_kwh(count, watts, (now, after))
    steps = [(
        "Lighting saved",
        f"{count:,.0f} × ({watts[0]:g} W × {now:g} h − {watts[1]:g} W × {after:g} h) × {WEEKS} "
        f"weeks = {s.energy(saved)}",
    )]  # fmt: skip
    kwh = {"electricity": saved}
    if fuel := s.building.heating_fuel:
        k_days = s.building.heating_k_days
        usual = k_days and round(100 * min(_HEAT_MADE_UP_PER_K_DAY * k_days, _MOST_HEAT_MADE_UP))
        pct = s("heat_made_up_pct", usual)
        efficiency = 1 if fuel in _SUPPLIED_AS_HEAT else _USUAL_EFFICIENCY
        if extra := saved * pct / 100 / efficiency:
            kwh[fuel] = kwh.get(fuel, 0) - extra
            arithmetic = f"{s.energy(saved)} × {pct:g} % ÷ {100 * efficiency:g} % efficiency"
            steps.append(("Heating to make up", f"{arithmetic} = {s.energy(extra, fuel)}"))
    return Worked(kwh, _COUNTED, tuple(steps))


def _schedule(s: _Sheet) -> Worked:
    kw, now, after = s("motor_kw"), s("hours_now"), s("hours_after")
    saved = shorter_hours_kwh(kw, now, after)
    step = f"{s.shown('motor_kw')} × ({now:g} h − {after:g} h) × {WEEKS} weeks = {s.energy(saved)}"
    return Worked({"electricity": saved}, _COUNTED, (("Fan energy saved", step),))


def _setback(s: _Sheet) -> Worked:
    kelvin, hours, weeks = s("setback_k"), s("setback_hours"), s("season_weeks")
    (fuel, used, first), (k_days, climate) = s.served(), s.k_days()
    share, (low, usual, high) = setback_share(kelvin, hours, weeks, k_days), SETBACK_REALISED
    saved = used * share * usual
    ideal = f"{s.shown('setback_k')} × {hours:g} h × {weeks:g} weeks ÷ 24 ÷ {climate}"
    if share == hours / WEEK_H:
        ideal = f"No heating while set back: {hours:g} h ÷ {WEEK_H} h"
    realised = f"{s.energy(used, fuel)} × {100 * share:.1f} % × {100 * usual:g} % realised"
    steps = (
        first,
        ("Ideal saving", f"{ideal} = {100 * share:.1f} %"),
        ("Saved", f"{realised} = {s.energy(saved, fuel)}"),
    )
    return Worked({fuel: saved}, (low / usual, high / usual), steps)


def _ventilation(s: _Sheet) -> Worked:
    flow, hours = s("outdoor_air_l_s"), s("hours_now")
    cut, efficiency = s("air_cut_pct"), s("efficiency_now_pct")
    (fuel, _), (k_days, climate) = s.heating(), s.k_days()
    heat = outdoor_air_kwh(flow, hours, k_days)
    saved = heat * cut / efficiency
    warmed = f"{s.shown('outdoor_air_l_s')} over {climate}, for {hours:g} of {WEEK_H} hours"
    avoided = f"{s.energy(heat, fuel)} × {cut:g} % ÷ {efficiency:g} % efficiency"
    steps = (
        ("Heat for the outdoor air", f"{warmed} = {s.energy(heat, fuel)}"),
        ("Saved", f"{avoided} = {s.energy(saved, fuel)}"),
    )
    return Worked({fuel: saved}, _FROM_AN_END_USE, steps)


def _drive(s: _Sheet) -> Worked:
    kw, hours, speed = s("motor_kw"), s("hours_now"), s("speed_pct") / 100
    used = kw * hours * WEEKS
    low, usual, high = (drive_share(speed, exponent) for exponent in FAN_LAW_EXPONENTS)
    law = f"(1 − {speed:g}^{FAN_LAW_EXPONENTS[1]} ÷ {DRIVE_EFFICIENCY})"
    steps = (
        ("At full speed", f"{s.shown('motor_kw')} × {hours:g} h × {WEEKS} = {s.energy(used)}"),
        ("Saved", f"{s.energy(used)} × {law} = {s.energy(used * usual)}"),
    )
    spread = (low / usual, high / usual) if usual > 0 else (1, 1)
    return Worked({"electricity": used * usual}, spread, steps)


def _boiler(s: _Sheet) -> Worked:
    now, new = s("efficiency_now_pct"), s("efficiency_new_pct")
    fuel, used, first = s.served()
    saved = used * efficiency_share(now, new)
    step = f"{s.energy(used, fuel)} × (1 − {now:g} % ÷ {new:g} %) = {s.energy(saved, fuel)}"
    return Worked({fuel: saved}, _FROM_AN_END_USE, (first, ("Saved", step)))


def _heat_pump(s: _Sheet) -> Worked:
    efficiency, cop = s("efficiency_now_pct"), s("cop")
    fuel, used, first = s.served()
    added = used * efficiency / 100 / cop
    kwh = {fuel: used}
    kwh["electricity"] = kwh.get("electricity", 0) - added
    step = f"{s.energy(used, fuel)} × {efficiency:g} % ÷ {cop:g} = {s.energy(added)}"
    # It cannot displace more than all the heating, which bounds the range above.
    spread = _FROM_AN_END_USE[0], min(_FROM_AN_END_USE[1], s.heating()[1] / used if used else 1)
    return Worked(kwh, spread, (first, ("The heat pump's electricity", step)))


@dataclass(frozen=True)
class Calculator:
    label: str
    measure: str
    """What its measure is called until the auditor names it."""
    tier: str
    end_use: str
    entries: str
    work: Callable[[_Sheet], Worked]


CALCULATORS = {
    "lighting": Calculator(
        "Lighting", "Upgrade the lighting", "capital", "lighting",
        "fixtures watts_now watts_new hours_now hours_after heat_made_up_pct", _lighting,
    ),
    "schedule": Calculator(
        "Fan schedule", "Run the fans for fewer hours", "low_cost", "fans",
        "motor_kw hours_now hours_after", _schedule,
    ),
    "setback": Calculator(
        "Night setback", "Set the heating back when the building is empty", "low_cost", "heating",
        "setback_k setback_hours season_weeks served_pct", _setback,
    ),
    "ventilation": Calculator(
        "Ventilation", "Heat less outdoor air", "capital", "heating",
        "outdoor_air_l_s hours_now air_cut_pct efficiency_now_pct", _ventilation,
    ),
    "drive": Calculator(
        "Variable-speed drive", "Fit a variable-speed drive", "capital", "fans",
        "motor_kw hours_now speed_pct", _drive,
    ),
    "boiler": Calculator(
        "Boiler", "Replace the boiler", "capital", "heating",
        "efficiency_now_pct efficiency_new_pct served_pct", _boiler,
    ),
    "heat_pump": Calculator(
        "Heat pump", "Heat with a heat pump", "capital", "heating",
        "efficiency_now_pct cop served_pct", _heat_pump,
    ),
}  # fmt: skip
_WATTS = Quantity((Unit("W"),))
_MOTOR = Quantity((Unit("kW"), Unit("kW"), Unit("hp", 0.7457)))
_DEGREES = Quantity((Unit("°C", 1, "K"), Unit("°F", 5 / 9)))
_DEGREE_DAYS = Quantity((Unit("°C·days"), Unit("°F·days", 5 / 9)))


def _hours(name: str, label: str, about: str) -> Number:
    return Number(name, label, about, low=0, high=WEEK_H, decimals=1, too_high="Is it a year's?")


def _for_its_calculators(entry: Field) -> Field:
    users = [code for code, one in CALCULATORS.items() if entry.name in one.entries.split()]
    return replace(entry, applies=lambda row: row.get("calculator") in users)


CALCULATION = Schema("calculation", (
    Field("name", "Measure", "As the report should call it."),
    Choice("calculator", "Calculator", "What the measure changes.", needed=True,
           options=tuple(Option(code, one.label) for code, one in CALCULATORS.items())),
    *map(_for_its_calculators, (
        Number("fixtures", "Fixtures", "How many are changed.", low=0, high=1e6, decimals=0),
        Number("watts_now", "Each, today", "With its ballast.", quantity=_WATTS, low=0, high=5e3),
        Number("watts_new", "Each, after", "With its driver.", quantity=_WATTS, low=0, high=5e3),
        Number("motor_kw", "Power drawn", "By the motors together, at full speed. It is usually "
               "less than their nameplates say.", quantity=_MOTOR, low=0, high=1e5, decimals=1),
        Number("outdoor_air_l_s", "Outdoor air", "Brought in while the fans run.",
               quantity=units.FLOW, low=0, high=5e6, decimals=0),
        _hours("hours_now", "Hours a week", "Today. For lighting, the building's if blank."),
        _hours("hours_after", "Hours after", "A week's. For lighting, today's if blank."),
        Share("heat_made_up_pct", "Heat made up", "The share of the saving that the heating must "
              "replace. Type 0 for outdoor lights.", hint="By climate"),
        Number("setback_k", "Set back by", "Below today's temperature in those hours.",
               quantity=_DEGREES, low=0, high=15, decimals=1),
        _hours("setback_hours", "Hours set back", "A week's."),
        Number("season_weeks", "Heating season", "In weeks.", low=0, high=WEEKS, decimals=0),
        Share("air_cut_pct", "Cut or recovered", "The share of that air no longer brought in, or "
              "the share of its heat that is recovered."),
        Share("speed_pct", "Average speed", "With the drive, of full speed.", low=20),
        Share("efficiency_now_pct", "Efficiency today", "Of the heating, over a season. 100 % for "
              "electric resistance.", low=30),
        Share("efficiency_new_pct", "Efficiency after", "Over a season.", low=30),
        Number("cop", "Seasonal COP", "Heat delivered for each unit of electricity.", low=1,
               high=7),
        Share("served_pct", "Share of the heating", "How much of the building's heating it "
              "concerns.", hint="100"),
    )),
))  # fmt: skip


def worked(entries: Row, building: Building, system: UnitSystem) -> Worked:
    if not (calculator := CALCULATORS.get(Record(entries).text("calculator"))):
        return Worked(needs="a calculator")
    try:
        return calculator.work(_Sheet(Record(entries), building, system))
    except _Needs as lacking:
        return Worked(needs=str(lacking))


def measure_of(key: str, entries: Row, answer: Worked) -> Measure | None:
    """It is listed as soon as its calculator is chosen, and has a saving once that is worked."""
    entered = Record(entries)
    if not (calculator := CALCULATORS.get(entered.text("calculator"))):
        return None
    proposed: Row = {
        "name": entered.text("name") or calculator.measure,
        "tier": calculator.tier,
        "end_use": calculator.end_use,
    }
    if answer.kwh:
        total = sum(answer.kwh.values())
        proposed |= saving_cells(answer.kwh, (total * answer.spread[0], total * answer.spread[1]))
        proposed["source"] = " ".join(f"{what}: {how}." for what, how in answer.steps)
    return Measure(f"calculator:{key}", proposed)
