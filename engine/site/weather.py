"""Giving bills their mean outdoor temperature from a weather file."""

from collections.abc import Sequence
from pathlib import Path

from engine.inputs.problems import InputError
from engine.inputs.words import listed
from engine.readers.series.reading import read_series
from engine.site.bills import Bill
from engine.site.ledger import ledger
from engine.site.series.roles import may_be_outdoor_air, outdoor_airs

_DAYS_NEEDED = 0.9


def daily_temperatures(path: Path) -> dict[int, float]:
    """Each day's mean in °C, by its number."""
    readings = read_series([path])
    names = outdoor_airs(readings) or [
        one.name for one in readings if one.is_temperature and may_be_outdoor_air(one)
    ]
    if len(names) != 1:
        found = f"it could be {listed(names, 'or')}" if names else "none was found"
        raise InputError(f"{path.name} must hold one outdoor temperature: {found}.")
    values = readings.with_outdoor(names[0])[names[0]].values.dropna()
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
