"""From the hours in which a rule is broken to a finding, with its dates, chart and waste."""

from dataclasses import dataclass, replace

import numpy as np

from engine.faults.checks import CHECKS
from engine.faults.finding import Excess, Finding, Plot, Status, stored
from engine.faults.levels import SEVERITIES
from engine.faults.trends.equipment import Unit
from engine.faults.trends.roles import ROLES
from engine.inputs.frames import Flags, Floats, spells
from engine.inputs.words import listed
from engine.site.series.channel import DAY, HOUR

AIR_KJ_PER_L_K = 1.2e-3
"""Air at room conditions: 1.2 kg/m³ and 1.0 kJ/(kg K)."""
COOLING_COP = 3.0  # a chiller with its pumps, or a packaged unit, over a season
HEATING_EFFICIENCY = {"electricity": 1.0, "district_heat": 1.0}
BURNER_EFFICIENCY = 0.8
WASTE_RANGE = (0.5, 1.5)
"""A judgement: sensors, airflow and plant efficiency are each uncertain by about a quarter."""

_FEWEST_HOURS_A_DAY = 1
_SHARE_OF_A_DAY = 0.3  # of the hours that could have shown it
_FEWEST_HOURS_IF_LIKELY = 2
_SHARE_OF_THE_DAYS, _DAYS_IN_A_ROW = 0.25, 3  # any real unit breaks some rule on some day
_FEWEST_DAYS_OF_A_HABIT = 3  # a way of running cannot be told from one day's needs
_SEVERE_SHARES = (0.25, 0.6)  # of the running hours, from where it is medium and high
_BIN_K = 2.8  # five degrees Fahrenheit, as in the usual bin method
_MOST_POINTS_PLOTTED = 144


@dataclass(frozen=True)
class Waste:
    """In kW for each step. The coils' are heat, before any plant's efficiency."""

    cooling: Floats | float = 0.0
    heating: Floats | float = 0.0
    electric: Floats | float = 0.0


@dataclass(frozen=True, eq=False)
class Symptom:
    check: str
    eligible: Flags
    """The steps that could have shown it."""
    likely: Flags
    """Those that break its rule by more than the sensors could err."""
    possible: Flags
    """Those that break it by less."""
    size: Floats
    shown: tuple[str, ...]
    """The roles to plot."""
    waste: Waste | None = None

    def without(self, steps: Flags) -> "Symptom":
        return replace(self, eligible=self.eligible & ~steps)


@dataclass(frozen=True)
class Plant:
    """What turns the air's heat into fuel, and some days into a year."""

    heating_fuel: str = ""
    cooling_fuel: str = "electricity"
    year_c: Floats | None = None
    """The mean outdoor temperature of each day of a typical year."""


def judged(unit: Unit, symptom: Symptom, plant: Plant) -> tuple[Finding, Flags]:
    """The finding, and the steps of the days on which it showed, however few."""
    check, nothing = CHECKS[symptom.check], np.zeros(len(unit.times), bool)
    could = unit.hours_by_day(symptom.eligible)
    tested = could >= _FEWEST_HOURS_A_DAY
    if not tested.any():
        why = _why_not(unit, symptom)
        return Finding(symptom.check, "not_checked", why, equipment=unit.name), nothing

    def faulty_days(steps: Flags) -> Flags:
        hours = unit.hours_by_day(steps)
        return (hours >= _FEWEST_HOURS_A_DAY) & (hours >= _SHARE_OF_A_DAY * could)

    clear = Finding(symptom.check, "clear", check.clear, equipment=unit.name)
    if not (broken := (symptom.likely | symptom.possible) & symptom.eligible).any():
        return clear, nothing
    broken, surely = unit.lasting(broken), unit.lasting(symptom.likely & symptom.eligible)
    days, sure_days = faulty_days(broken), faulty_days(surely)
    if not _persists(days[tested]):
        return clear, sure_days[unit.day]
    sure_hours = unit.hours_by_day(surely)[sure_days].sum() if _persists(sure_days[tested]) else 0
    habit = check.kind == "fault" or tested.sum() >= _FEWEST_DAYS_OF_A_HABIT
    status: Status = "likely" if sure_hours >= _FEWEST_HOURS_IF_LIKELY and habit else "possible"

    numbers = np.flatnonzero(days)
    during = (unit.day >= numbers[0]) & (unit.day <= numbers[-1])
    broken &= during
    first_day, hours = int(unit.wall[0] // DAY), unit.hours_by_day(broken)
    longest_lull = np.diff(np.flatnonzero(days[tested]), prepend=-1)[1:].max(initial=1) - 1
    share = broken.sum() / max(((unit.running | broken) & during).sum(), 1)
    finding = Finding(
        symptom.check,
        status,
        "",
        SEVERITIES[int(np.searchsorted(_SEVERE_SHARES, share))],
        span=(first_day + int(numbers[0]), first_day + int(numbers[-1]) + 1),
        ended=bool(tested[numbers[-1] + 1 :].sum() > max(longest_lull, 1)),
        equipment=unit.name,
        hours=round(float(hours.sum()), 1),
        size=float(np.median(np.nan_to_num(symptom.size[broken]))),
        plot=_plot(unit, symptom.shown, broken, int(hours.argmax())),
    )
    if symptom.waste:
        finding = _with_waste(finding, unit, symptom.waste, broken, during, plant)
    return finding, days[unit.day]


def _persists(days: Flags) -> bool:
    """On a fair share of the days that could show it, on several in a row, or on the last two."""
    in_a_row = np.convolve(days, np.ones(_DAYS_IN_A_ROW)).max() >= _DAYS_IN_A_ROW
    return bool(
        days.mean() >= _SHARE_OF_THE_DAYS or in_a_row or (len(days) > 1 and days[-2:].all())
    )


def _why_not(unit: Unit, symptom: Symptom) -> str:
    check = CHECKS[symptom.check]
    wanted = [need.split("|") for need in check.needs]
    lacking = [one[0] for one in wanted if not any(np.isfinite(unit[r]).any() for r in one)]
    if lacking:
        return f"It takes a trend of the {listed([ROLES[role].label.lower() for role in lacking])}."
    return f"It takes {check.hours_needed}."


def _plot(unit: Unit, roles: tuple[str, ...], broken: Flags, day: int) -> Plot:
    steps = np.flatnonzero(unit.day == day)
    hours = unit.wall[steps] % DAY / HOUR
    ends = np.append(hours, hours[-1] + unit.step_s / HOUR)
    roles = tuple(role for role in roles if role in unit)
    fine = all(ROLES[role].signal in ("command", "state") for role in roles)
    kept = slice(None, None, 1 if fine else -(-len(steps) // _MOST_POINTS_PLOTTED))
    return Plot(
        int(unit.wall[steps[0]] // DAY),
        stored(hours[kept]),
        {role: stored(unit[role][steps][kept]) for role in roles},
        ends[spells(broken[steps])].round(2).tolist(),
        unscaled=bool(unit.unscaled & set(roles)),
    )


def _with_waste(
    finding: Finding, unit: Unit, waste: Waste, broken: Flags, during: Flags, plant: Plant
) -> Finding:
    """Nothing is priced unless every part of the waste is known for most of its hours."""
    chilled = plant.cooling_fuel != "electricity"
    parts = (
        (plant.cooling_fuel, waste.cooling, 1 if chilled else COOLING_COP),
        (
            plant.heating_fuel,
            waste.heating,
            HEATING_EFFICIENCY.get(plant.heating_fuel, BURNER_EFFICIENCY),
        ),
        ("electricity", waste.electric, 1),
    )
    by_fuel: dict[str, float] = {}
    by_day = np.zeros(unit.day[-1] + 1)
    for fuel, heat_kw, efficiency in parts:
        kw = np.maximum(np.broadcast_to(heat_kw, broken.shape)[broken], 0) / efficiency
        if np.isfinite(kw).mean() < 0.5:
            return replace(finding, unmeasured=True)
        kwh = np.nan_to_num(kw, nan=float(np.nanmean(kw))) * unit.step_s / HOUR
        by_day += np.bincount(unit.day[broken], kwh, len(by_day))
        by_fuel[fuel] = by_fuel.get(fuel, 0) + float(kwh.sum())
    if (total := float(by_day.sum())) <= 0:
        return finding
    days = unit.hours_by_day(unit.logged & during) > 0
    times: float | None = 365 / int(days.sum())
    if CHECKS[finding.check].follows_weather:
        year = _in_a_year(by_day[days], unit.daily_mean(unit["outdoor_c"])[days], plant.year_c)
        times = year / total if year else None
    return replace(
        finding,
        excess=Excess(total, WASTE_RANGE[0] * total, WASTE_RANGE[1] * total, int(days.sum())),
        fuels={fuel: kwh / total for fuel, kwh in by_fuel.items() if kwh},
        times_a_year=times,
    )


def _in_a_year(kwh: Floats, outdoor_c: Floats, year_c: Floats | None) -> float:
    """Each day of a typical year wastes what the trended days of like weather did. A day unlike
    them all counts for nothing, so this errs low."""
    if year_c is None:
        return 0.0
    alike = np.abs(year_c[:, None] - outdoor_c) <= _BIN_K
    return float((alike @ kwh / np.maximum(alike.sum(axis=1), 1)).sum())
