"""Every check that a diagnosis makes, and what an auditor does about each."""

from dataclasses import dataclass

from engine.faults import channels, levels

LATE, EARLY = "schedule_running_late", "schedule_starting_early"
NIGHT, WEEKEND = "schedule_no_night_setback", "schedule_no_weekend_setback"
BASE_LOAD, OUTSIDE_HOURS = "schedule_rising_base_load", "schedule_outside_hours"
UNEXPLAINED = "unexplained_excess"
SCHEDULES = (LATE, EARLY, NIGHT, WEEKEND, BASE_LOAD)


@dataclass(frozen=True)
class Check:
    title: str
    next_step: str
    needs: tuple[str, ...] = ()
    """The channels without which it cannot be named."""
    follows_weather: bool = False
    """Its cost over a few weeks says little of a year's."""


CHECKS = {
    levels.THERMOSTAT: Check(
        "Thermostat offset",
        "Hold a calibrated thermometer beside the thermostat, and read its set point: a changed "
        "set point looks the same.",
        (channels.ZONE,),
        True,
    ),
    levels.UNDERCHARGE: Check(
        "Refrigerant undercharge",
        "Have a technician measure superheat and subcooling, and look for leaks.",
        (channels.COOLING, channels.FAN),
        True,
    ),
    levels.FILTER: Check(
        "Dirty filter",
        "Look at the filters and measure the pressure drop across them.",
        (channels.FAN,),
        True,
    ),
    levels.CONDENSER: Check(
        "Condenser fouling",
        "Look at the outdoor coil and its fan, and compare the liquid line with the outdoor air.",
        (channels.COOLING,),
        True,
    ),
    levels.EXHAUST: Check(
        "Exhaust fan wear",
        "Measure the motor's current against its nameplate, and check the bearings and the belt.",
        (channels.EXHAUST_FAN,),
    ),
    levels.LIGHTING: Check(
        "Lighting sensor delay",
        "Leave a room, time its lights, and read the delay set on the sensor.",
        (channels.LIGHTS,),
    ),
    LATE: Check(
        "Running late", "Compare the time clocks' stop times with closing, and look for overrides."
    ),
    EARLY: Check(
        "Starting early", "Compare the time clocks' start times with opening, and check the clock."
    ),
    NIGHT: Check("No night setback", "Look for switches left on hand and for held set points."),
    WEEKEND: Check(
        "No weekend setback", "Check that the time clocks have a programme for the closed days."
    ),
    BASE_LOAD: Check(
        "Rising base load",
        "Walk the building at night and list what is running. A thermostat offset, or a dirty "
        "filter on a fan that never stops, looks the same on a main meter.",
    ),
    OUTSIDE_HOURS: Check(
        "Use outside opening hours", "Walk the building after closing and list what is running."
    ),
    UNEXPLAINED: Check(
        "Unexplained excess",
        "Ask what changed at that time: people, hours, equipment or set points.",
        follows_weather=True,
    ),
}


def check_named(name: str) -> Check:
    """A user's own model brings faults that have only a name."""
    return CHECKS.get(name) or Check(name.replace("_", " ").capitalize(), "", (), True)
