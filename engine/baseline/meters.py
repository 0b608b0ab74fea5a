"""The meters of a building that a baseline can be made for."""

from engine.baseline import fields
from engine.inputs.problems import Row, with_cells
from engine.site.ledger import ledger_of
from engine.site.series.channel import Channel
from engine.site.series.readings import Readings
from engine.site.series.roles import (
    distinct_meters,
    fuel_of,
    main_meters,
    may_be_a_meter,
    outdoor_airs,
)


def of_channel(channel: Channel) -> Row:
    """The settings that a channel's baseline starts with."""
    named: Row = {fields.NAME.name: channel.name, fields.TARGET.name: channel.name}
    return with_cells(named, {fields.FUEL.name: fuel_of(channel) or None})


def meters_of(values: Row, readings: Readings | None) -> list[Row]:
    """The same for each of a building's meters: the main one, other channels, then the bills."""
    billed = (
        {
            fields.NAME.name: meter.label,
            fields.FUEL.name: meter.fuel,
            fields.BILLED_METER.name: meter.name or None,
        }
        for meter in ledger_of(values).meters
    )
    channels = _channels(readings) if readings else []
    return [*map(of_channel, channels), *(with_cells({}, {**row}) for row in billed)]


def _channels(readings: Readings) -> list[Channel]:
    """The meters of energy used or, where there is none, the channels that may be one."""
    amounts = distinct_meters(readings)
    airs, main = outdoor_airs(readings), main_meters(readings)
    found = amounts or [one for one in readings if may_be_a_meter(one) and one.name not in airs]
    return sorted(found, key=lambda channel: channel.name not in main)
