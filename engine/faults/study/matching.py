"""Finding a user's model's channels among a building's readings."""

import re

from engine.faults.channels import LABELS
from engine.faults.study.reach import Reach
from engine.inputs.problems import InputError, Row
from engine.inputs.words import key, some_of
from engine.site.series.channel import HOUR, Channel, spell_step
from engine.site.series.readings import Readings
from engine.site.series.units import bare_name, is_amount, unit_in


def matched(readings: Readings, values: Row, reach: Reach) -> tuple[dict[str, Channel], list[str]]:
    """The channels under the model's names, and remarks on those that cannot stand in.

    One without a unit is taken as it is, unless it is a meter, which could be power or energy.
    """
    channels, remarks = {}, []
    for name, unit in reach.units.items():
        chosen = values.get(name) if name in LABELS else None
        channel = readings[chosen] if isinstance(chosen, str) else _namesake(readings, name)
        if channel is None or channel.values.empty:
            continue
        if unit and channel.unit != unit and (channel.unit or is_amount(unit)):
            has = f"is in {channel.unit}" if channel.unit else "names no unit"
            remarks.append(f"“{channel.name}” is not used: it {has}, and the model's is in {unit}.")
        elif channel.step.total_seconds() > max(reach.step_s, HOUR):
            step = spell_step(channel.step)
            remarks.append(f"“{channel.name}” is not used: a reading every {step} is too few.")
        else:
            channels[name] = channel
    if not channels:
        wanted = f"The readings have none of the model's channels: {some_of(list(reach.units))}."
        raise InputError(" ".join([wanted, *remarks]))
    return channels, remarks


def _namesake(readings: Readings, name: str) -> Channel | None:
    """`supply_f` stands in for `supply_c`, since both are read in °C."""
    alike = [channel for channel in readings if _stem(channel.name) == _stem(name)]
    return readings.find(name) or (alike[0] if len(alike) == 1 else None)


def _stem(name: str) -> str:
    bare = bare_name(name)
    return key(re.sub(r"[_ ][^_ ]+$", "", name) if bare == name and unit_in(name) else bare)
