"""Many meters, or every interval, in one table."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from engine.baseline.fields import METER
from engine.baseline.outcome import Outcome, outcome_of
from engine.baseline.wording import percent_range
from engine.inputs.fields import as_text
from engine.inputs.frames import Floats
from engine.inputs.problems import Value
from engine.inputs.records import Record, result_names
from engine.results.blocks import Column, Table
from engine.results.entry_tables import named, names
from engine.site.series.channel import HOUR, iso_times, ticks
from engine.site.series.stored import all_readings_in

# Many meters in one table.

_ENDS = ("", "_low", "_high")
_ALWAYS = {"cvrmse_pct": 2, "nmbe_pct": 2} | {f"savings{end}_pct": 2 for end in _ENDS}
_MORE = {
    "verdict": None, "method": None, "r2": 3, "reporting_days": 1, "unit": None,
    "adjusted_baseline": 1, "measured": 1, **{f"avoided_energy{end}": 1 for end in _ENDS},
    "guideline14_band_pct": 2,
}  # fmt: skip
_WHEN_ASKED = {
    name.format(end): 2
    for name in ("avoided_cost{}", "typical_year_savings{}_pct", "typical_year_avoided_energy{}")
    for end in _ENDS
}


def _results(records: Sequence[Record], name: str, decimals: int | None) -> Column:
    if decimals is None:
        return Column(name, [record.text(name) or None for record in records])
    numbers = (record.number(name) for record in records)
    return Column(
        name, [None if n is None else round(n, decimals) + 0.0 for n in numbers], decimals
    )


def summary_table(records: Sequence[Record]) -> Table:
    held = result_names(records)
    more = _MORE | {name: decimals for name, decimals in _WHEN_ASKED.items() if name in held}
    columns = (
        Column("meter", names(METER, records)),
        *(_results(records, *column) for column in _ALWAYS.items()),
        Column("problems", [" ".join(METER.problems(record)) or None for record in records]),
        *(_results(records, *column) for column in more.items()),
    )
    return Table("Savings", columns)


def page_table(named: Sequence[tuple[str, Record]]) -> Table:
    meters, records = zip(*named, strict=True)
    ranges = [percent_range(*(r.number(f"savings{end}_pct") for end in _ENDS[1:])) for r in records]
    columns = (
        Column("Meter", meters),
        Column("Model", [record.text("method") for record in records]),
        Column("CV(RMSE), %", [record.number("cvrmse_pct") for record in records], 1),
        Column("Saving, %", [record.number("savings_pct") for record in records], 1),
        Column("90 % range", ranges, right=True),
        Column("Verdict", [record.text("verdict").capitalize() for record in records]),
    )
    return Table("", columns, "Savings are estimates. “Cannot tell”: the range includes zero.")


# Measured and predicted use as data: by the day or the bill, and for every interval.

_Part = list[Sequence[Value | None]]
"""One meter's cells in each column."""
_PERIODS = np.array(["", "baseline", "reporting"])


def _cells(values: Floats) -> list[Value | None]:
    return [value if value == value else None for value in values.round(6).tolist()]


def _stacked(title: str, decimals: dict[str, int | None], parts: list[_Part]) -> Table:
    columns = (
        Column(header, [cell for part in parts for cell in part[i]], places)
        for i, (header, places) in enumerate(decimals.items())
    )
    return Table(title, tuple(columns))


def days_table(records: Sequence[Record]) -> Table:
    """Each meter's days or bills, from which its saving can be added up again."""
    numbers = {"days": 2, "outdoor_c": 1, "measured": 1, "predicted": 1}
    parts: list[_Part] = []
    for name, record in named(METER, records):
        if outcome := outcome_of(record):
            table = outcome.periods
            parts.append([
                [name] * len(table),
                table.index.to_numpy().astype("M8[D]").astype(str).tolist(),
                _PERIODS[table["period"]].tolist(),
                *(_cells(table[number].to_numpy(float)) for number in numbers),
                [outcome.unit] * len(table),
            ])  # fmt: skip
    headers = {"meter": None, "start": None, "period": None, **numbers, "unit": None}
    return _stacked("Days", headers, parts)


def series_table(records: Sequence[Record]) -> Table:
    """Every interval. `period` is blank for those that count in neither."""
    parts: list[_Part] = []
    for name, record in named(METER, records):
        if outcome := outcome_of(record):
            times, measured, predicted, period = _intervals(record, outcome)
            cells = _cells(measured), _cells(predicted), _PERIODS[period].tolist()
            parts.append([iso_times(times), [name] * len(times), *cells])
    headers = {"time": None, "meter": None, "measured": 3, "predicted": 3, "period": None}
    return _stacked("Series", headers, parts)


def _intervals(record: Record, outcome: Outcome) -> tuple[pd.Index, Floats, Floats, np.ndarray]:
    """A meter that is read within the hour has each hour's prediction shared out evenly."""
    hours = outcome.intervals
    if outcome.kind == "hourly":
        meter = all_readings_in(record.values)[as_text(record.values["target"])]
        if meter.step.total_seconds() < HOUR:
            at = np.maximum(np.searchsorted(ticks(outcome.times), meter.starts, "right") - 1, 0)
            inside = np.abs(meter.starts - hours["start"][at] - HOUR / 2) <= HOUR / 2
            shares = np.where(inside, (meter.ends - meter.starts) / HOUR, np.nan)
            predicted = hours["predicted"][at] * shares
            return meter.times, np.asarray(meter.values), predicted, hours["period"][at] * inside
    return outcome.times, hours["measured"], hours["predicted"], hours["period"]
