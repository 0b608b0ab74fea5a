"""A building's bills by calendar month, as a chart and a table."""

import datetime as dt

import numpy as np

from engine.benchmarking.wording import Units
from engine.inputs.dates import MONTH_NAMES
from engine.inputs.records import Record
from engine.meters.bills.bill import bills_in
from engine.meters.bills.fuels import FUELS
from engine.meters.bills.periods import ledger
from engine.meters.bills.sharing import Month, by_month
from engine.results.blocks import (
    KINDS,
    Axis,
    Bars,
    Chart,
    Column,
    Layer,
    Spans,
    Table,
    series,
)

_MOST_MONTHS = 36
Months = dict[str, dict[dt.date, Month]]


def months_by_fuel(record: Record) -> Months:
    """The meters of a fuel together."""
    months: Months = {}
    for meter in ledger(bills_in(record.values.get("bills")), record.text("place_country")).meters:
        for first, month in by_month(meter).items():
            of_fuel = months.setdefault(meter.fuel, {})
            old = of_fuel.get(first, Month(0, 0, True))
            cost = None if old.cost is None or month.cost is None else old.cost + month.cost
            of_fuel[first] = Month(old.kwh + month.kwh, cost, old.whole and month.whole)
    return {code: months[code] for code in FUELS if code in months and code != "export"}


def _calendar(months: Months) -> list[dt.date]:
    numbers = [12 * first.year + first.month - 1 for of in months.values() for first in of]
    shown = range(max(min(numbers), max(numbers) + 1 - _MOST_MONTHS), max(numbers) + 1)
    return [dt.date(number // 12, number % 12 + 1, 1) for number in shown]


def _name(first: dt.date) -> str:
    return f"{MONTH_NAMES[first.month - 1][:3]} {first.year}"


def _is_short(months: Months, first: dt.date) -> bool:
    return any(
        not of[first].whole if first in of else not FUELS[code].delivered
        for code, of in months.items()
    )


def months_chart(months: Months, units: Units) -> Chart:
    calendar, unit = _calendar(months), units.energy_unit
    places, (top, bottom) = np.arange(len(calendar)), np.zeros((2, len(calendar)))
    short = np.array([at for at, first in enumerate(calendar) if _is_short(months, first)])
    layers: list[Layer] = []
    if len(short):
        layers.append(
            Spans(series(short - 0.5), series(short + 0.5), "warning", "Not fully billed")
        )
    for index, (code, of) in enumerate(months.items()):
        use = np.array([unit.from_si(of[first].kwh) if first in of else 0 for first in calendar])
        starts, kind = np.where(use < 0, bottom, top), KINDS[index % len(KINDS)]
        layers.append(
            Bars(series(places), series(starts + use), kind, FUELS[code].label, series(starts))
        )
        top, bottom = top + np.maximum(use, 0), bottom + np.minimum(use, 0)
    ticks = tuple((float(at), _name(calendar[at])) for at in places[:: 1 + len(calendar) // 7])
    return Chart(
        "Use by month",
        Axis("", -0.6, len(calendar) - 0.4, ticks=ticks),
        Axis(unit.symbol, round(1.1 * bottom.min(), 4), round(1.08 * top.max(), 4) or 1),
        tuple(layers),
        "Bills are shared among calendar months by day. Nothing is filled in here.",
        narrow=False,
    )


def months_table(record: Record, units: Units) -> list[Table]:
    """The latest twelve months, for print."""
    if not (months := months_by_fuel(record)):
        return []
    calendar, unit = _calendar(months), units.energy_unit
    calendar = (calendar[:-1] if calendar[12:] and _is_short(months, calendar[-1]) else calendar)[
        -12:
    ]
    names = [_name(first) + " *" * _is_short(months, first) for first in calendar]
    columns = [Column("Month", names)]
    for code, of in list(months.items())[:4]:
        use = [unit.from_si(of[first].kwh) if first in of else None for first in calendar]
        columns.append(Column(f"{FUELS[code].label} ({unit.symbol})", use, 1))
    paid = [[of[first].cost for of in months.values() if first in of] for first in calendar]
    costs = [None if None in bills or not bills else sum(filter(None, bills)) for bills in paid]
    columns += [Column("Cost ($)", costs, 0)] * any(costs)
    note = "* Not fully billed." * any(name.endswith("*") for name in names)
    peaks = [
        b.demand_kw for b in bills_in(record.values["bills"]) if isinstance(b.demand_kw, float)
    ]
    note += f" The highest billed demand is {max(peaks):,.0f} kW." if peaks else ""
    return [Table("The latest twelve months", tuple(columns), note.strip())]
