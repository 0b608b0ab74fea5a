"""Ways of running that waste energy though nothing is broken, and the checks of boxes and plant.

The limits are PNNL's re-tuning defaults (PNNL-27338) and those of the Open Control Library. No
labelled data were at hand to test them.
"""

from collections.abc import Sequence

import numpy as np

from engine.faults.trends.air_handlers import (
    BALANCE_K,
    FREE_COOLING_BELOW_C,
    SENSOR_K,
    AirHandler,
)
from engine.faults.trends.equipment import FULL, OPEN, STEP_S, Unit
from engine.faults.trends.symptoms import AIR_KJ_PER_L_K, Symptom, Waste
from engine.inputs.frames import Flags, Floats
from engine.site.opening_hours import ALLOWED_AFTER_H, ALLOWED_BEFORE_H, Opening
from engine.site.series.channel import DAY, HOUR

_LEAST_RESET_K = 1.1
_LEAST_PRESSURE_RESET = 0.15  # of the set point: PNNL's quarter inch at the usual inch and a half
_WEATHER_FOR_A_RESET_K = 10.0  # a range of outdoor air over which any reset would have acted
_PRESSURE_AFTER_RESET = 0.85  # on average; a judgement, half of what trim and respond often gives
_USUAL_MINIMUM, _EXCESS = 0.2, 0.2  # of outdoor air
_SUMMER_C, _BOILER_LOCKOUT_C = 21.0, 16.0
_MOST_STARTS_AN_HOUR = {"boiler_on": 4, "compressor_on": 6}
_LEAST_DIFFERENCE_K = {"hot": 5.6, "chilled": 2.8}  # half of the usual design
_STARVED = 0.7  # of the airflow's set point, as in Guideline 36's alarm
_DUCT_GAIN_K = 3.0  # what the supply air may pick up on its way to a box
_HOT_WATER_C, _CHILLED_WATER_C = 40, 12
_MONDAY_S = 4 * DAY  # the first of 1970
_FAN = ("fan_on", "fan_speed_cmd", "occupied")


def of_an_air_handler(handler: AirHandler, hours: Sequence[Opening]) -> list[Symptom]:
    unit = handler.unit
    cycling = [_short_cycling(unit, "compressor_on")] if "compressor_on" in unit else []
    return [
        *cycling,
        _after_hours(handler, hours),
        _excess_outdoor_air(handler),
        _no_reset(unit, "no_supply_reset", "supply_sp_c", unit.running, _LEAST_RESET_K),
        _no_pressure_reset(unit),
    ]


def of_a_zone(unit: Unit, handler: Unit | None) -> list[Symptom]:
    """`handler` serves it, where the building has only one."""
    served, primary_c = unit.running, unit.unknown
    if handler:
        at = np.clip(np.searchsorted(handler.times, unit.times), 0, len(handler.times) - 1)
        near = np.abs(handler.times[at] - unit.times) <= handler.step_s
        served = handler.running[at] & near & unit.logged
        primary_c = np.where(near, handler["supply_c"][at], np.nan)
    valve, damper, flow = unit["heat_valve_cmd"], unit["zone_damper_cmd"], unit["supply_flow_l_s"]
    reheat_k = unit["supply_c"] - primary_c - _DUCT_GAIN_K
    kw = AIR_KJ_PER_L_K * unit.in_si("supply_flow_l_s") * reheat_k
    never = np.zeros_like(served)
    # At a trickle the air takes the temperature of the ceiling space.
    shut = served & unit.settled(valve <= OPEN) & np.isfinite(reheat_k) & ~unit.no_airflow
    passing = (reheat_k > BALANCE_K) & (unit["supply_c"] > unit["zone_c"] + SENSOR_K)
    too_warm = unit["zone_c"] - unit.first("zone_cool_sp_c", "zone_sp_c") > SENSOR_K
    starved = flow < _STARVED * unit["supply_flow_sp_l_s"]
    wide, reheating = damper >= 1 - OPEN, valve > 2 * OPEN
    summer = served & (unit["outdoor_c"] > _SUMMER_C) & np.isfinite(valve)
    return [
        Symptom("reheat_valve_passing", shut, never, passing, reheat_k + _DUCT_GAIN_K,
                ("supply_c", "zone_c", "heat_valve_cmd"), Waste(heating=kw)),
        Symptom("rogue_zone", served & np.isfinite(damper), wide & (too_warm | starved), wide,
                damper, ("zone_damper_cmd", "zone_c", "zone_cool_sp_c", "zone_sp_c")),
        Symptom("summer_reheat", summer, reheating, reheating, valve,
                ("heat_valve_cmd", "outdoor_c", "zone_c"), Waste(heating=kw)),
    ]  # fmt: skip


def of_a_plant(unit: Unit) -> list[Symptom]:
    loop = "chilled" if any(role.startswith("chilled") for role in unit.channels) else "hot"
    machine = "compressor_on" if loop == "chilled" or "compressor_on" in unit else "boiler_on"
    state = unit.first(machine, "pump_on")
    supply, back = unit[f"{loop}_supply_c"], unit[f"{loop}_return_c"]
    # Without a status, water that is far from room temperature shows that the plant is on.
    conditioned = (supply > _HOT_WATER_C) | (supply < _CHILLED_WATER_C)
    working = (state > FULL) | (np.isnan(state) & conditioned)
    on = unit.settled(working & unit.logged)
    difference = supply - back if loop == "hot" else back - supply
    low = difference < _LEAST_DIFFERENCE_K[loop]
    shown = (f"{loop}_supply_c", f"{loop}_return_c")
    symptoms = [
        _short_cycling(unit, machine),
        Symptom(
            "low_temperature_difference", on & np.isfinite(difference), low, low, difference, shown
        ),
    ]
    if machine == "boiler_on":
        warm = unit.settled(unit["outdoor_c"] > _BOILER_LOCKOUT_C, HOUR) & unit.logged
        warm &= np.isfinite(np.fmax(state, supply))
        running = ("outdoor_c", "boiler_on", "pump_on")
        symptoms += [
            Symptom("no_boiler_lockout", warm, on, on, unit["outdoor_c"], running),
            _no_reset(unit, "no_hot_water_reset", "hot_supply_sp_c", on, _LEAST_RESET_K),
        ]
    return symptoms


def dead_sensor(unit: Unit) -> Symptom:
    """One that reads the impossible is likely. One that stands all day while others move may be."""
    wrong = {role: steps for role, steps in unit.impossible.items() if steps.any()}
    travel = {role: unit.daily_range(unit[role]) for role in unit.impossible}
    others = np.fmax.reduce([unit.unknown, *travel.values()]) > BALANCE_K
    whole_day = (unit.hours_by_day(unit.logged) >= 20)[unit.day]
    flat = {
        r: (travel[r] == 0) & others & whole_day for r in ("outdoor_c", "mixed_c") if r in travel
    }
    never = np.zeros(len(unit.times), bool)
    likely, possible = (np.any([never, *one.values()], axis=0) for one in (wrong, flat))
    roles = tuple(role for role, steps in (flat | wrong).items() if steps.any())
    eligible = unit.logged & bool(travel)
    return Symptom("dead_sensor", eligible, likely, possible, likely.astype(float), roles)


def _after_hours(handler: AirHandler, hours: Sequence[Opening]) -> Symptom:
    """Against the opening hours, or else the unit's own mode. With neither, never stopping."""
    unit, on = handler.unit, handler.unit.fan_called
    known = unit.logged & np.isfinite(
        unit.first("fan_on", "fan_speed_cmd", "supply_fan_kw", "duct_pa")
    )
    if hours:
        hour = (unit.wall - _MONDAY_S) % (7 * DAY) / HOUR
        for weekday, opens, closes in hours:
            since = (hour - 24 * weekday - opens + ALLOWED_BEFORE_H) % 168
            known &= since >= closes - opens + ALLOWED_BEFORE_H + ALLOWED_AFTER_H
    elif (unit["occupied"] < OPEN).any():
        known &= unit["occupied"] < OPEN
    else:
        whole_days = known & (unit.hours_by_day(known) >= 23)[unit.day]
        always = (unit.hours_by_day(on) >= 23)[unit.day]
        return Symptom(
            "schedule_fan_after_hours",
            whole_days,
            np.zeros_like(on),
            always,
            on.astype(float),
            _FAN,
        )
    outdoor_air_kw = handler.kw_per_k * (unit["mixed_c"] - unit["return_c"])
    waste = Waste(
        np.where(handler.cooling > OPEN, outdoor_air_kw, 0),
        np.where(handler.heating > OPEN, -outdoor_air_kw, 0),
        _fans_kw(unit),
    )
    return Symptom("schedule_fan_after_hours", known, on, on, on.astype(float), _FAN, waste)


def _fans_kw(unit: Unit) -> Floats:
    return unit.in_si("supply_fan_kw") + np.nan_to_num(unit.in_si("return_fan_kw"))


def _excess_outdoor_air(handler: AirHandler) -> Symptom:
    """The design minimum is not known, so this is never more than possible."""
    unit, fraction = handler.unit, handler.outdoor_fraction
    heats = (handler.heating > OPEN) & (handler.spread_k < 0)
    cools = (handler.cooling > OPEN) & (handler.spread_k > 0)
    cools &= unit["outdoor_c"] > FREE_COOLING_BELOW_C
    kw = handler.kw_per_k * (np.minimum(fraction, 1) - _USUAL_MINIMUM) * np.abs(handler.spread_k)
    return Symptom(
        "excess_outdoor_air",
        handler.mixing & (heats | cools) & np.isfinite(fraction),
        np.zeros_like(heats),
        fraction > _USUAL_MINIMUM + _EXCESS,
        np.minimum(fraction, 1),
        ("mixed_c", "outdoor_c", "return_c"),
        Waste(kw * cools, kw * heats),
    )


def _range(values: Floats) -> float:
    """Without the odd reading at either end."""
    known = values[np.isfinite(values)]
    return float(np.ptp(np.quantile(known, [0.02, 0.98]))) if len(known) else np.nan


def _no_reset(
    unit: Unit, check: str, role: str, on: Flags, least: float, waste: Waste | None = None
) -> Symptom:
    wanted = unit[role]
    eligible = on & np.isfinite(wanted)
    fixed = eligible & (_range(wanted[eligible]) < least)
    tried = _range(unit["outdoor_c"][eligible]) > _WEATHER_FOR_A_RESET_K
    shown = (role, "fan_speed_cmd" if role == "duct_sp_pa" else "outdoor_c")
    return Symptom(check, eligible, fixed & tried, fixed, wanted, shown, waste)


def _no_pressure_reset(unit: Unit) -> Symptom:
    """At one flow, a fan's power goes at most as its pressure to the power of 1.5."""
    least = _LEAST_PRESSURE_RESET * float(np.nanmax(unit["duct_sp_pa"], initial=0))
    saved = unit.in_si("supply_fan_kw") * (1 - _PRESSURE_AFTER_RESET**1.5)
    return _no_reset(
        unit, "no_pressure_reset", "duct_sp_pa", unit.running, least, Waste(electric=saved)
    )


def _short_cycling(unit: Unit, role: str) -> Symptom:
    """It cannot be seen in readings more than five minutes apart."""
    starts, channel = np.zeros(len(unit.times)), unit.channels.get(role)
    seen = bool(channel and np.diff(channel.starts).min(initial=DAY) <= STEP_S)
    if channel and seen:
        starts = unit.per_hour(channel.starts[1:][np.diff(channel.values.to_numpy()) > 0])
    often = starts > _MOST_STARTS_AN_HOUR[role]
    in_use = unit.logged & seen & ((starts > 0) | (unit[role] > 0))
    return Symptom("short_cycling", in_use, often, often, starts, (role,))
