"""Giving bills their mean outdoor temperature from a site's weather."""

from collections.abc import Sequence
from functools import lru_cache

from engine.inputs.problems import InputError, Row
from engine.inputs.words import listed
from engine.site.bills import Bill
from engine.site.fields import OUTDOOR
from engine.site.ledger import ledger
from engine.site.series.fields import READINGS
from engine.site.series.readings import Readings
from engine.site.series.roles import may_be_outdoor_air, outdoor_airs
from engine.site.series.stored import all_readings_in

_DAYS_NEEDED = 0.9


def outdoor_air(readings: Readings) -> str:
    """The channel that holds it, if there is no rival."""
    names = outdoor_airs(readings) or [
        one.name for one in readings if one.is_temperature and may_be_outdoor_air(one)
    ]
    if len(names) != 1:
        found = f"it could be {listed(names, 'or')}" if names else "none was found"
        raise InputError(f"The weather must hold one outdoor temperature: {found}.")
    return names[0]


def daily_temperatures(values: Row) -> dict[int, float]:
    """Each day's mean in °C at a site, by its number. Empty if it has no outdoor temperature."""
    name = values.get(OUTDOOR.name)
    if READINGS.name not in values or not isinstance(name, str):
        return {}
    return _daily(all_readings_in(values), name)


@lru_cache(maxsize=4)
def _daily(readings: Readings, name: str) -> dict[int, float]:
    values = readings.with_outdoor(name)[name].values.dropna()
    days = values.groupby([moment.toordinal() for moment in values.index]).mean()
    return dict(zip(days.index.tolist(), days.tolist(), strict=True))


def with_temperatures(bills: Sequence[Bill], days: dict[int, float]) -> list[Bill]:
    """A bill keeps what it has where the weather lacks over a tenth of its days."""
    means = {}
    for meter in ledger(bills).meters:
        for period in meter.periods:
            known = [days[day] for day in range(period.start, period.end) if day in days]
            if len(known) >= _DAYS_NEEDED * period.days:
                means[period.bill] = round(sum(known) / len(known), 2)
    return [bill._replace(temperature_c=means.get(bill, bill.temperature_c)) for bill in bills]
