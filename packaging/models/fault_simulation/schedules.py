"""A zone's schedules at ten-minute steps, with the changes that act through them."""

from collections.abc import Mapping

import numpy as np

from engine.faults.levels import HEALTHY_DELAY_MINUTES, LIGHTING, THERMOSTAT
from engine.inputs.dates import DAYS_IN_MONTH
from engine.inputs.frames import Floats
from fault_simulation.buildings import Building, Spell, Zone

STEPS_PER_DAY = 144
# Changes that are none of the six faults, with the range that each is drawn from.
OTHER_CHANGES = {
    "more_people_pct": (15, 60),
    "more_plug_pct": (10, 50),
    "more_lights_pct": (-30, 25),
    "more_infiltration_pct": (20, 80),
    "units_late_h": (2, 6),
    "lights_late_h": (2, 5),
    "open_late_h": (2, 4),
}


def schedules(building: Building, zone: Zone, changes: Mapping[str, float]) -> dict[str, Floats]:
    """Each schedule by month (or one for the year), weekday and step."""

    def during(before_h: float, after_h: float, whole_day: bool = False) -> Floats:
        after_h += changes.get("open_late_h", 0)
        return np.array(
            [[_day(spells, before_h, after_h, whole_day) for spells in week] for week in zone.weeks]
        )

    present, opened = during(0, 0), during(0, 0, whole_day=True)
    delay_h = changes.get(LIGHTING, HEALTHY_DELAY_MINUTES) / 60
    lit = (1 - building.lights_on_timer) * during(0, delay_h) + building.lights_on_timer * opened
    if "lights_late_h" in changes:
        lit = np.maximum(lit, during(0, changes["lights_late_h"], whole_day=True) - opened)
    running = during(building.warm_up_h, changes.get("units_late_h", 0), whole_day=True)
    setback = building.setback_k * (1 - running)
    offset = changes.get(THERMOSTAT, 0)  # a sensor that reads high makes the room colder
    always = np.ones_like(present)
    return {
        "people": present,
        "lights": building.lights_standby + (1 - building.lights_standby) * lit,
        "plug": building.plug_standby + (1 - building.plug_standby) * (present + opened) / 2,
        "cooling": building.cooling_c + setback - offset,
        "heating": building.heating_c - np.minimum(setback, 8) - offset,
        "fan": {"cycling": np.zeros_like(always), "occupied": running, "always": always}[
            building.fan
        ],
        "exhaust": always if building.exhaust_always else opened,
    }


def _day(spells: tuple[Spell, ...], before_h: float, after_h: float, whole_day: bool) -> Floats:
    if whole_day and spells:
        spells = ((spells[0][0], spells[-1][1]),)
    on = np.zeros(STEPS_PER_DAY)
    for start, end in spells:
        on[max(round((start - before_h) * 6), 0) : round((end + after_h) * 6)] = 1
    return on


def compact(values: Floats) -> list[dict[str, str | float]]:
    """The fields of an EnergyPlus `Schedule:Compact`."""
    days = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
    if (values == values[0]).all():
        values = values[:1]
    fields: list[str | float] = []
    for month, week in enumerate(values, start=13 - len(values)):
        fields.append(f"Through: {month}/{DAYS_IN_MONTH[month - 1]}")
        alike: dict[bytes, list[int]] = {}
        for weekday, day in enumerate(week):
            alike.setdefault(day.tobytes(), []).append(weekday)
        for place, weekdays in enumerate(alike.values(), start=1):
            named = " ".join(days[weekday] for weekday in weekdays)
            fields.append(f"For: {'AllOtherDays' if place == len(alike) else named}")
            day = week[weekdays[0]]
            for end in [*(np.flatnonzero(np.diff(day)) + 1), STEPS_PER_DAY]:
                fields += [f"Until: {end // 6:02}:{end % 6}0", float(day[end - 1])]
    return [{"field": field} for field in fields]
