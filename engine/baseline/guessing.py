"""Which channels of new readings are meters, and which is the outdoor air."""

from engine.baseline import fields
from engine.inputs.problems import Row
from engine.site.series.readings import Readings
from engine.site.series.roles import main_meters, outdoor_airs


def meters_in(readings: Readings) -> list[str]:
    """Those that add up or, where no channel does, those without a unit."""
    amounts = [c.name for c in readings if c.is_amount and c.unit not in ("$", "kvarh", "kVAh")]
    airs = outdoor_airs(readings)
    return amounts or [c.name for c in readings if not c.unit and c.name not in airs]


def guess_channels(readings: Readings) -> Row:
    """The main meter or the only one, and the outdoor air, where there is no rival."""
    meters = [name for name in meters_in(readings) if readings[name].unit]
    main = [name for name in main_meters(readings) if name in meters]
    guesses = ((fields.TARGET, main or meters), (fields.TEMPERATURE, outdoor_airs(readings)))
    return {field.name: names[0] for field, names in guesses if len(names) == 1}
