"""One fuel's bills as a meter's use."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from engine.baseline.meter.use import Use, of_bills
from engine.inputs.fields import as_text
from engine.inputs.problems import InputError
from engine.inputs.units import Unit
from engine.inputs.words import listed
from engine.meters.bills.bill import Bill
from engine.meters.bills.fuels import FUELS, kwh_per_unit
from engine.meters.bills.periods import Meter, Period, date_of, ledger, rows_in_words
from engine.meters.series.readings import Readings
from engine.meters.series.units import KWH


def from_bills(
    bills: Sequence[Bill], fuel: str, weather: tuple[Readings, str] | None
) -> tuple[Use, list[str]]:
    """With what was odd about them. Without `weather`, the bills' own temperatures serve."""
    book = ledger([b for b in bills if not fuel or b.fuel == fuel or not isinstance(b.fuel, str)])
    meter = _chosen(book.meters, fuel, book.remarks)
    periods, overlaps = _apart(meter.periods or _between(meter.deliveries))
    if not periods:
        raise InputError(" ".join(["None of the bills can be used.", *book.remarks[:3]]))
    starts = pd.DatetimeIndex([date_of(period.start) for period in periods])
    days = np.array([period.days for period in periods], float)
    if weather:
        temperatures_c = of_bills(*weather, starts, days)
    else:
        temperatures_c = np.array([[period.temperature_c] for period in periods], float)
        if np.isnan(temperatures_c).all():
            raise InputError(
                "The bills need the weather that really occurred. Give each its mean temperature, "
                "or add a weather file and choose its outdoor temperature."
            )
    symbols = {as_text(period.bill.unit) for period in periods}
    symbol = symbols.pop() if len(symbols) == 1 else KWH
    use = Use(
        "bills", KWH, starts, days, np.array([period.kwh for period in periods]), temperatures_c,
        Unit(symbol, kwh_per_unit(meter.fuel, symbol) or 1),
        np.array([period.cost for period in periods], float),
    )  # fmt: skip
    return use, [*book.remarks, *(dispute.sentence for dispute in meter.disputes), *overlaps]


def _chosen(meters: list[Meter], fuel: str, remarks: list[str]) -> Meter:
    meters = [meter for meter in meters if meter.fuel == fuel or not fuel]
    if not meters:
        named = FUELS[fuel].label.lower() if fuel else "a known fuel"
        raise InputError(" ".join([f"There is no bill for {named}.", *remarks[:3]]))
    if len(meters) > 1:
        several_fuels = len({meter.fuel for meter in meters}) > 1
        cure = "Choose the fuel." if several_fuels else "Give each meter a row of its own."
        raise InputError(f"The bills are for {listed(f'“{m.label}”' for m in meters)}. {cure}")
    return meters[0]


def _between(deliveries: list[Period]) -> list[Period]:
    """A delivery that fills the tank replaces what was burned since the last one."""
    by_day: dict[int, Period] = {}
    for drop in deliveries:
        if same := by_day.get(drop.start):
            cost = None if same.cost is None or drop.cost is None else same.cost + drop.cost
            drop = drop._replace(kwh=same.kwh + drop.kwh, cost=cost)
        by_day[drop.start] = drop
    pairs = pairwise(by_day.values())
    return [later._replace(start=earlier.start, end=later.start) for earlier, later in pairs]


def _apart(periods: list[Period]) -> tuple[list[Period], list[str]]:
    """Each bill keeps its own days, so a slip of a few days is harmless; more counts use twice."""
    kept: list[Period] = []
    remarks = []
    for period in periods:
        if kept and kept[-1].end - period.start > min(period.days, kept[-1].days) / 4:
            rows = rows_in_words([kept[-1], period])
            remarks.append(f"The bills in {rows} overlap. The second was left out.")
        else:
            kept.append(period)
    return kept, remarks
