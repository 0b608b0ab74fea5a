"""Every check that a diagnosis makes, and what an auditor does about each."""

from dataclasses import dataclass, replace
from typing import Literal

from engine.faults import channels, levels

LATE, EARLY = "schedule_running_late", "schedule_starting_early"
NIGHT, WEEKEND = "schedule_no_night_setback", "schedule_no_weekend_setback"
BASE_LOAD, OUTSIDE_HOURS = "schedule_rising_base_load", "schedule_outside_hours"
UNEXPLAINED = "unexplained_excess"
SCHEDULES = (LATE, EARLY, NIGHT, WEEKEND, BASE_LOAD)


@dataclass(frozen=True)
class Check:
    title: str
    component: str
    remedy: str
    """The name of the measure that puts it right."""
    next_step: str
    needs: tuple[str, ...] = ()
    """The channels without which it cannot be named, or the roles of points. `a|b` is either."""
    follows_weather: bool = False
    """Its cost over a few weeks says little of a year's."""
    kind: Literal["fault", "opportunity"] = "fault"
    end_use: str = ""
    seen: str = ""
    """For a check of trends, what was found. Its blank is filled from the finding's size."""
    clear: str = ""
    hours_needed: str = ""
    """The running that the trends must hold for it to show."""


_OF_METERS = {
    levels.THERMOSTAT: Check(
        "Thermostat offset", "sensor", "Recalibrate or reset the thermostat",
        "Hold a calibrated thermometer beside the thermostat, and read its set point: a changed "
        "set point looks the same.",
        (channels.ZONE,), follows_weather=True,
    ),
    levels.UNDERCHARGE: Check(
        "Refrigerant undercharge", "cooling", "Repair the refrigerant leak and recharge the unit",
        "Have a technician measure superheat and subcooling, and look for leaks.",
        (channels.COOLING, channels.FAN), follows_weather=True, end_use="cooling",
    ),
    levels.FILTER: Check(
        "Dirty filter", "ducts", "Replace the air filters",
        "Look at the filters and measure the pressure drop across them.",
        (channels.FAN,), follows_weather=True, end_use="fans",
    ),
    levels.CONDENSER: Check(
        "Condenser fouling", "cooling", "Clean the condenser coil",
        "Look at the outdoor coil and its fan, and compare the liquid line with the outdoor air.",
        (channels.COOLING,), follows_weather=True, end_use="cooling",
    ),
    levels.EXHAUST: Check(
        "Exhaust fan wear", "fan", "Service the exhaust fan",
        "Measure the motor's current against its nameplate, and check the bearings and the belt.",
        (channels.EXHAUST_FAN,), end_use="fans",
    ),
    levels.LIGHTING: Check(
        "Lighting sensor delay", "lighting", "Shorten the delay of the lighting sensors",
        "Leave a room, time its lights, and read the delay set on the sensor.",
        (channels.LIGHTS,), end_use="lighting",
    ),
    LATE: Check(
        "Running late", "schedule", "Stop equipment at closing time",
        "Compare the time clocks' stop times with closing, and look for overrides.",
    ),
    EARLY: Check(
        "Starting early", "schedule", "Start equipment later in the morning",
        "Compare the time clocks' start times with opening, and check the clock.",
    ),
    NIGHT: Check(
        "Running all night", "schedule", "Set equipment back at night",
        "Look for switches left on hand and for held set points.",
    ),
    WEEKEND: Check(
        "Running on closed days", "schedule", "Set equipment back on closed days",
        "Check that the time clocks have a programme for the closed days.",
    ),
    BASE_LOAD: Check(
        "Rising base load", "other", "Switch off what has been left running",
        "Walk the building at night and list what is running. A thermostat offset, or a dirty "
        "filter on a fan that never stops, looks the same on a main meter.",
    ),
    OUTSIDE_HOURS: Check(
        "Use outside opening hours", "schedule", "Switch off what is not needed after hours",
        "Walk the building after closing and list what is running.", kind="opportunity",
    ),
    UNEXPLAINED: Check(
        "Unexplained excess", "other", "Find and remove the cause of the excess",
        "Ask what changed at that time: people, hours, equipment or set points.",
        follows_weather=True,
    ),
}  # fmt: skip

_SUPPLY_SP = "supply_sp_c|supply_cool_sp_c|supply_heat_sp_c"
_COOLING, _MIXED = "cool_valve_cmd|compressor_on", "mixed_c|return_c"
_FAN = "fan_on|fan_speed_cmd"
_RUNNING = "an hour or more with the fan running"
_OF_AIR_HANDLERS = {
    "no_airflow": Check(
        "Supply fan failure", "fan", "Repair the supply fan",
        "Look at the fan's belt, motor and drive, and at the tubes of the pressure sensor.",
        (_FAN, "duct_pa|supply_flow_l_s"),
        seen="The fan is called to run, but there is next to no duct pressure or airflow.",
        clear="Air moves whenever the fan is called to run.", hours_needed=_RUNNING,
    ),
    "heating_valve_passing": Check(
        "Heating valve leaking or stuck open", "heating", "Repair the heating valve",
        "With the valve commanded shut, feel the pipe that leaves the coil. Check the actuator, "
        "the seat and any bypass valve, and compare the two air sensors with a thermometer.",
        ("heat_valve_cmd", "supply_c|heat_coil_c", _MIXED), end_use="heating",
        seen="The air is warmed by {kelvin} more than the fan explains, although the heating is "
        "commanded off.",
        clear="The air is not warmed while the heating is off.",
        hours_needed="an hour with both coils off, or a sensor between the two coils",
    ),
    "cooling_valve_passing": Check(
        "Cooling valve leaking or stuck open", "cooling", "Repair the cooling valve",
        "With the valve commanded shut, feel the pipe that leaves the coil. Check the actuator, "
        "the seat and any bypass valve, and compare the two air sensors with a thermometer.",
        (_COOLING, "supply_c|cool_coil_c", _MIXED), end_use="cooling",
        seen="The air is cooled by {kelvin}, although the cooling is commanded off.",
        clear="The air is not cooled while the cooling is off.",
        hours_needed="an hour with both coils off",
    ),
    "cooling_valve_stuck": Check(
        "Stuck or overridden cooling valve", "cooling", "Free the cooling valve",
        "Look for an override or a lockout, then stroke the valve and watch its stem. A unit "
        "that is drying the air looks the same.",
        ("cool_valve_cmd", "supply_c", _SUPPLY_SP), end_use="cooling",
        seen="The cooling valve stays at {percent} open while the supply air needs it to move.",
        clear="The cooling valve moves as the supply air needs.", hours_needed=_RUNNING,
    ),
    "heating_valve_stuck": Check(
        "Stuck or overridden heating valve", "heating", "Free the heating valve",
        "Look for an override or a lockout, then stroke the valve and watch its stem.",
        ("heat_valve_cmd", "supply_c", _SUPPLY_SP), end_use="heating",
        seen="The heating valve stays at {percent} open while the supply air needs it to move.",
        clear="The heating valve moves as the supply air needs.", hours_needed=_RUNNING,
    ),
    "cooling_not_delivered": Check(
        "Loss of cooling", "cooling", "Restore the unit's cooling",
        "Check that the valve really opens and that chilled water reaches the coil. On a packaged "
        "unit, check the compressor and its charge.",
        (_COOLING, "supply_c", f"{_MIXED}|{_SUPPLY_SP}"),
        seen="With the cooling fully on, the supply air stays at {degrees}.",
        clear="The coil cools the air when it is fully on.",
        hours_needed="an hour with the cooling fully on",
    ),
    "heating_not_delivered": Check(
        "Loss of heating", "heating", "Restore the unit's heating",
        "Check that the valve really opens, that hot water reaches the coil, and that the coil is "
        "clean and free of air.",
        ("heat_valve_cmd", "supply_c", f"{_MIXED}|{_SUPPLY_SP}"),
        seen="With the heating fully on, the supply air stays at {degrees}.",
        clear="The coil warms the air when it is fully on.",
        hours_needed="an hour with the heating fully on",
    ),
    "damper_stuck": Check(
        "Stuck or overridden damper", "dampers", "Free the damper",
        "Look for an override, then stroke the dampers and watch their blades and linkages.",
        ("oa_damper_cmd",),
        seen="A damper stays at {percent} open all day, when it should move with the others and "
        "with the fan.",
        clear="No damper stands still when it should move.",
        hours_needed="a second damper's trend, or a day on which the fan stops",
    ),
    "damper_not_following": Check(
        "Leaking or jammed mixing dampers", "dampers", "Repair the mixing dampers",
        "Stroke the outdoor and return dampers. Look for a slipped linkage and for worn seals.",
        ("oa_damper_cmd", "mixed_c", "outdoor_c", "return_c"), follows_weather=True,
        end_use="heating.air",
        seen="The temperatures show {percent} outdoor air, far from what the damper is told to "
        "give.",
        clear="The share of outdoor air agrees with the damper. A small leak would not show.",
        hours_needed="an hour with the damper near either end and the outdoor air well away from "
        "room temperature",
    ),
    "hunting": Check(
        "Unstable control", "control", "Retune the control loop",
        "Watch the loop for ten minutes. Lower its gain or lengthen its integral time, and check "
        "the actuator for slack.",
        seen="The {points} swings back and forth about {count} times an hour, which wears it out.",
        clear="The valves, damper and fan move steadily.",
        hours_needed="a valve, damper or fan speed logged every five minutes or more often",
    ),
    "return_fan_not_following": Check(
        "Return fan out of step", "fan", "Put the return fan back in step",
        "Check whether its drive is on hand or has tripped, and measure the building's pressure.",
        ("return_fan_speed_cmd|return_fan_on|return_fan_kw",),
        seen="The return fan is stopped, held at one speed or far behind the supply fan.",
        clear="The return fan runs with the supply fan.", hours_needed=_RUNNING,
    ),
    "no_outdoor_air": Check(
        "Shut outdoor damper", "dampers", "Restore the minimum outdoor air",
        "Check the damper's minimum position and its actuator, and measure the carbon dioxide in "
        "the rooms.",
        ("oa_damper_cmd",),
        seen="The outdoor damper stays shut all day while the fan runs, so the rooms may get no "
        "fresh air.",
        clear="The outdoor damper opens while the fan runs.", hours_needed=_RUNNING,
    ),
    "sensors_disagree": Check(
        "Temperature sensor error", "sensor", "Recalibrate the air temperature sensors",
        "Compare the mixed, return and outdoor sensors with a calibrated thermometer, and see "
        "whether the sun reaches the outdoor one.",
        ("mixed_c", "outdoor_c", "return_c"),
        seen="The mixed air reads {kelvin} outside the range of the two airs that make it.",
        clear="The mixed air lies between the outdoor and the return air.", hours_needed=_RUNNING,
    ),
    "fan_not_following": Check(
        "Poor control of duct pressure", "fan", "Put the supply fan back under control",
        "Check whether the drive is on hand or limited, and check the pressure sensor.",
        ("duct_pa", "duct_sp_pa", "fan_speed_cmd"),
        seen="The duct pressure stays at {percent} of its set point, and the fan does not correct "
        "it.",
        clear="The fan holds the duct pressure wherever it can.", hours_needed=_RUNNING,
    ),
    "duct_pressure_low": Check(
        "Low duct pressure", "ducts", "Clear or seal the air path",
        "Look for loaded filters, a shut fire damper, an open or split duct and a slipping belt.",
        ("duct_pa", "duct_sp_pa", "fan_speed_cmd"),
        seen="At full speed the fan reaches only {percent} of the duct pressure's set point.",
        clear="The fan reaches the duct pressure's set point.", hours_needed=_RUNNING,
    ),
    "heating_and_cooling": Check(
        "Heating and cooling at once", "control", "Keep the heating and the cooling apart",
        "Compare the set points of the two coils, and ask whether it is meant to dry the air.",
        ("heat_valve_cmd", _COOLING), follows_weather=True,
        seen="The heating and the cooling are on together, each at {percent} or more.",
        clear="The heating and the cooling are not on together.", hours_needed=_RUNNING,
    ),
    "not_economizing": Check(
        "Unused free cooling", "dampers", "Restore the economizer",
        "Check the economizer's high limit and its sensor, and stroke the dampers.",
        (_COOLING, "outdoor_c", "oa_damper_cmd|mixed_c"), follows_weather=True, end_use="cooling",
        seen="The coil cools while it is {degrees} outdoors and the outdoor damper is not open.",
        clear="The outdoor damper opens before the coil cools.",
        hours_needed="an hour of cooling in cool weather",
    ),
    "economizing_out_of_season": Check(
        "Outdoor damper open in the wrong weather", "dampers", "Correct the economizer's limits",
        "Check the economizer's limits and its outdoor sensor, and look for an override.",
        ("oa_damper_cmd", "outdoor_c", "return_c"), follows_weather=True,
        seen="The outdoor damper is wide open at {degrees} outdoors, so a coil works against it.",
        clear="The outdoor damper closes down in hot and in cold weather.",
        hours_needed="an hour of heating in cold weather, or of cooling in hot",
    ),
    "dead_sensor": Check(
        "Dead sensor", "sensor", "Replace the dead sensor",
        "Check the sensor's wiring, and whether one is fitted at all.",
        seen="The sensor of the {points} gives impossible or unchanging readings.",
        clear="The temperature sensors give possible readings.",
        hours_needed="a trend of a temperature",
    ),
    "short_cycling": Check(
        "Short cycling", "control", "Stop the short cycling",
        "Check the differential, the least run time and the staging, and whether it is oversized.",
        ("boiler_on|compressor_on",),
        seen="It starts about {count} times an hour, which wears it and wastes energy.",
        clear="It does not start too often.",
        hours_needed="its status logged on change, or every five minutes or more often",
    ),
    "reheat_valve_passing": Check(
        "Leaking reheat valve", "heating", "Repair the reheat valves",
        "With the valve commanded shut, feel the pipe that leaves the box's coil.",
        ("heat_valve_cmd", "supply_c", "zone_c"), end_use="heating",
        seen="With its valve shut, the box's air is {kelvin} warmer than the air handler's.",
        clear="The air is not warmed while the reheat valve is shut.",
        hours_needed="the supply air of the one air handler that serves the box",
    ),
}  # fmt: skip

_OPPORTUNITIES = {
    "schedule_fan_after_hours": Check(
        "Fan running after hours", "schedule", "Stop the fan while the building is empty",
        "Read the unit's schedule, and look for overrides and for one room that calls it on.",
        (f"{_FAN}|supply_fan_kw|duct_pa",),
        seen="The fan runs while the building is closed, or never stops.",
        clear="The fan stops for most of the time that it is not needed.",
        hours_needed="a whole day of trends",
    ),
    "excess_outdoor_air": Check(
        "Excess outdoor air", "dampers", "Reduce the minimum outdoor air",
        "Measure the outdoor airflow, and compare it with what the ventilation code requires.",
        ("mixed_c", "outdoor_c", "return_c", f"heat_valve_cmd|{_COOLING}"),
        follows_weather=True, end_use="heating.air",
        seen="The unit takes {percent} outdoor air while it heats or cools. About 20 % is usual.",
        clear="The share of outdoor air is a usual one.",
        hours_needed="an hour of heating in cold weather, or of cooling in hot",
    ),
    "no_supply_reset": Check(
        "Fixed supply air temperature", "control", "Reset the supply air temperature",
        "Ask whether the set point could rise in mild weather, which saves cooling and reheat.",
        ("supply_sp_c",),
        seen="The supply air's set point stays at {degrees}.",
        clear="The supply air's set point is reset.", hours_needed=_RUNNING,
    ),
    "no_pressure_reset": Check(
        "Fixed duct pressure", "control", "Reset the duct pressure",
        "Read the boxes' dampers. If none is nearly open, the pressure can come down.",
        ("duct_sp_pa",), end_use="fans",
        seen="The duct pressure's set point never changes, however little air is needed.",
        clear="The duct pressure's set point is reset.", hours_needed=_RUNNING,
    ),
    "rogue_zone": Check(
        "Box always wide open", "zones", "Correct the boxes that stay wide open",
        "Check the box's airflow, its set points and the room's load. One such box defeats the "
        "air handler's resets.",
        ("zone_damper_cmd",),
        seen="The box's damper stays fully open for much of the time that air is supplied.",
        clear="No box stays fully open.", hours_needed=_RUNNING,
    ),
    "summer_reheat": Check(
        "Reheat in summer", "heating", "Cut the reheat in warm weather",
        "Lower the box's minimum airflow, or raise the supply air temperature.",
        ("heat_valve_cmd", "outdoor_c"), follows_weather=True, end_use="heating",
        seen="The reheat valve is {percent} open in warm weather.",
        clear="There is little reheat in warm weather.", hours_needed="an hour of warm weather",
    ),
    "no_boiler_lockout": Check(
        "Boiler running in warm weather", "heating", "Lock the boiler out in warm weather",
        "Ask whether it serves reheat or hot water. If not, set an outdoor lockout.",
        ("boiler_on|pump_on|hot_supply_c", "outdoor_c"),
        seen="The heating plant runs while it is {degrees} outdoors.",
        clear="The heating plant stops in warm weather.", hours_needed="two hours of warm weather",
    ),
    "no_hot_water_reset": Check(
        "Fixed hot water temperature", "control", "Reset the hot water temperature",
        "Ask whether the set point could fall in mild weather, and what the boiler allows.",
        ("hot_supply_sp_c",),
        seen="The hot water's set point stays at {degrees}.",
        clear="The hot water's set point is reset.", hours_needed="an hour with the plant running",
    ),
    "low_temperature_difference": Check(
        "Low water temperature difference", "pumps", "Reduce the water flow",
        "Look for open bypasses and three-way valves, and for a pump at a fixed speed.",
        ("hot_supply_c|chilled_supply_c", "hot_return_c|chilled_return_c"),
        seen="The supply and the return water differ by only {kelvin}, so more is pumped than is "
        "needed.",
        clear="The supply and the return water differ as they should.",
        hours_needed="an hour with the plant running",
    ),
}  # fmt: skip

CHECKS = {
    **_OF_METERS,
    **_OF_AIR_HANDLERS,
    **{name: replace(check, kind="opportunity") for name, check in _OPPORTUNITIES.items()},
}


def check_named(name: str) -> Check:
    """A user's own model brings faults that have only a name."""
    words = name.replace("_", " ")
    custom = Check(words.capitalize(), "other", f"Correct: {words}", "", follows_weather=True)
    return CHECKS.get(name, custom)
