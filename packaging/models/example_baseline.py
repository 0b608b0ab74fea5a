"""The example job's meters: a made-up school near Toronto, with two measures and a logger."""

import numpy as np
import pandas as pd

from engine.inputs.attachments import Attachment
from engine.inputs.problems import Row, with_cells
from engine.inputs.records import Record
from engine.job import Site
from engine.site.bills import Bill, bills_cell
from engine.site.days import day_numbers, describe
from engine.site.series.readings import Readings
from engine.site.series.stored import sources_of, to_attachment, with_sources

ZONE = "America/Toronto"
ELECTRICITY, OUTDOOR = "Electricity", "Outdoor air"
_BASELINE_END, _WORK_DONE = "2024-01-01", "2024-02-01"


def school(seed: int = 0, start: str = "2023-01-01", end: str = "2025-02-01") -> pd.DataFrame:
    """Hourly electricity and weather, with no measure."""
    rng = np.random.default_rng(seed)
    times = pd.date_range(start, end, freq="h", tz=ZONE, inclusive="left")
    hour, date = times.hour.to_numpy(), times.day_of_year.to_numpy()

    def spells(half_life_h: float) -> np.ndarray:
        smooth = pd.Series(rng.normal(size=len(times) + 999)).ewm(halflife=half_life_h).mean()
        return np.asarray(smooth[999:] / smooth[999:].std())

    seasons = 8.5 - 13.5 * np.cos(2 * np.pi * (date - 22) / 365)
    outdoor_c = seasons - 4 * np.cos(2 * np.pi * (hour - 3) / 24) + 4 * spells(30)
    is_open = describe(day_numbers(times), "CA-ON").working & (hour >= 7) & (hour < 17)
    busy = is_open * np.where(times.month.isin([7, 8]), 0.8, 1)
    weather = 0.7 * np.maximum(9 - outdoor_c, 0) + (1 + 2 * busy) * np.maximum(outdoor_c - 18, 0)
    use = (32 + 55 * busy + weather) * (1 + 0.04 * spells(60) + 0.05 * spells(1))
    return pd.DataFrame({ELECTRICITY: use, OUTDOOR: outdoor_c}, times)


def with_readings(table: pd.DataFrame) -> Row:
    """The entries of a meter that reads such a table."""
    readings = Readings.from_frame(table, {ELECTRICITY: "kWh", OUTDOOR: "°C"})
    attachment = to_attachment(readings, "Made-up readings")
    return {"readings": attachment, "timezone": ZONE, "target": ELECTRICITY, "outdoor_c": OUTDOOR}


def gas_bills(outdoor_c: "pd.Series[float]", saving: float = 0) -> list[Bill]:
    """With their own mean temperatures, and a saving from the day that the work is done."""
    rng = np.random.default_rng(1)
    daily = outdoor_c.tz_localize(None).resample("D").mean()
    bills = []
    for _, days in daily.groupby(pd.DatetimeIndex(daily.index).to_period("M")):
        first, last = (f"{days.index[at]:%Y-%m-%d}" for at in (0, -1))
        m3 = (25 + 21 * np.maximum(15 - days, 0)).sum() * rng.normal(1, 0.06)
        m3 = float(round(m3 * (1 - saving * (first >= _WORK_DONE))))
        cost, mean_c = round(0.41 * m3 + 25, 2), round(float(days.mean()), 1)
        bills.append(Bill("gas", first, last, m3, "m³", cost, None, mean_c))
    return bills


def _classroom(table: pd.DataFrame) -> Attachment:
    """A logger that stayed for three weeks of two months, beside two fixed sensors."""
    rng, part = np.random.default_rng(2), table.loc["2024-10-01":"2024-11-30"]
    outdoor_c, noise = part[OUTDOOR], rng.normal(0, 0.08, (3, len(part)))
    busy = (part[ELECTRICITY] > 50).ewm(halflife=2).mean()
    supply_c = 26 - 0.4 * outdoor_c - 4 * busy + 10 * noise[0]
    corridor_c = 18.5 + 2 * busy + 0.12 * outdoor_c.ewm(halflife=12).mean() + noise[1]
    room_c = 1.2 * corridor_c + 0.15 * supply_c.shift(1) + 0.1 * outdoor_c - 7 + noise[2]
    logged_c = room_c.loc[:"2024-10-21"]
    frame = pd.DataFrame({"Classroom": logged_c, "Corridor": corridor_c, "Supply air": supply_c})
    readings = Readings.from_frame(frame.round(2), dict.fromkeys(frame.columns, "°C"))
    return to_attachment(readings, "Made-up sensors")


def site() -> Site:
    table = school()
    table.loc[table.index >= _WORK_DONE, ELECTRICITY] *= 0.82
    meter = with_readings(table.round(1))
    values = with_cells(meter, {
        "target": None, "building_id": "B6", "building_name": "Made-up school, after its retrofit",
        "city": "Toronto", "electricity_price": "0.14/kWh", "typical_station": "Toronto",
        "readings": with_sources(meter["readings"], sources_of(_classroom(table))),
        "bills": bills_cell(gas_bills(table[OUTDOOR], 0.06)),
    })  # fmt: skip
    periods: Row = {"baseline_end": _BASELINE_END, "reporting_start": _WORK_DONE}
    settings: list[Row] = [
        {"meter_name": "Electricity: new lighting", "target": ELECTRICITY, "fuel": "electricity",
         **periods},
        {"meter_name": "Gas bills: new controls", "fuel": "gas", **periods},
        {"meter_name": "Classroom logger", "arx_target": "Classroom",
         "arx_purpose": "virtual_sensor", "arx_left_out": ELECTRICITY},
    ]  # fmt: skip
    return Site(values, baselines=tuple(map(Record, settings)))
