"""Many meters, or every interval, in one table."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from engine.baseline.fields import METER
from engine.baseline.fitting import Curve
from engine.baseline.outcome import TERMS, Outcome, outcome_of
from engine.baseline.wording import percent_range
from engine.inputs.fields import as_text
from engine.inputs.frames import Floats
from engine.inputs.problems import Value
from engine.inputs.records import Record, result_names
from engine.results.blocks import Column, Table, from_rows
from engine.results.entry_tables import named, names
from engine.site.days import describe
from engine.site.series.channel import HOUR, iso_times, ticks
from engine.site.series.stored import all_readings_in

_ENDS = ("", "_low", "_high")
_ALWAYS = {"cvrmse_pct": 2, "nmbe_pct": 2} | {f"savings{end}_pct": 2 for end in _ENDS}
_MORE = {
    "verdict": None, "method": None, "r2": 3, "reporting_days": 1, "unit": None,
    "adjusted_baseline": 1, "measured": 1, **{f"avoided_energy{end}": 1 for end in _ENDS},
    "guideline14_band_pct": 2, "guideline14_verdict": None, "weather": None,
}  # fmt: skip
_WHEN_ASKED = {
    name.format(end): 2
    for name in ("avoided_cost{}", "typical_year_savings{}_pct", "typical_year_avoided_energy{}")
    for end in _ENDS
} | {"savings_against_average_pct": 2}
_HELP = {
    "meter": "Meter", "problems": "What to check", "cvrmse_pct": "Usual miss, CV(RMSE), %",
    "nmbe_pct": "Bias, NMBE, %", "verdict": "Verdict, with drift", "method": "Model", "r2": "R²",
    "reporting_days": "Reporting days with readings", "unit": "Unit",
    "adjusted_baseline": "Adjusted baseline", "measured": "Measured",
    "guideline14_band_pct": "Half of Guideline 14's 90 % band, points",
    "guideline14_verdict": "Guideline 14's limits", "weather": "Weather",
    "savings_against_average_pct": "Saving against the baseline's average level, %",
} | {
    name.format(end): f"{words}{which}"
    for name, words in {
        "savings{}_pct": "Saving, %", "avoided_energy{}": "Avoided use",
        "avoided_cost{}": "Avoided cost",
        "typical_year_savings{}_pct": "Saving in a typical year, %",
        "typical_year_avoided_energy{}": "Avoided use in a typical year",
    }.items()
    for end, which in zip(_ENDS, ("", ", low", ", high"), strict=True)
}  # fmt: skip


def _results(records: Sequence[Record], name: str, decimals: int | None) -> Column:
    if decimals is None:
        return Column(name, [record.text(name) or None for record in records])
    numbers = (record.number(name) for record in records)
    cells = [None if n is None else round(n, decimals) + 0.0 for n in numbers]  # no minus zero
    return Column(name, cells, decimals)


def summary_table(records: Sequence[Record]) -> Table:
    held = result_names(records)
    more = _MORE | {name: decimals for name, decimals in _WHEN_ASKED.items() if name in held}
    columns = (
        Column("meter", names(METER, records)),
        *(_results(records, *column) for column in _ALWAYS.items()),
        Column("problems", [" ".join(METER.problems(record)) or None for record in records]),
        *(_results(records, *column) for column in more.items()),
    )
    return Table("Savings", tuple(replace(one, help=_HELP[one.header]) for one in columns))


def page_table(named_records: Sequence[tuple[str, Record]]) -> Table:
    meters, records = zip(*named_records, strict=True)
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
    return [None if math.isnan(value) else value for value in values.round(6).tolist()]


def _stacked(title: str, decimals: dict[str, int | None], parts: list[_Part]) -> Table:
    columns = (
        Column(header, [cell for part in parts for cell in part[i]], places)
        for i, (header, places) in enumerate(decimals.items())
    )
    return Table(title, tuple(columns))


def days_table(records: Sequence[Record]) -> Table:
    """Each meter's days or bills, from which its saving can be added up again."""
    numbers = {"days": 2, "outdoor_c": 1, "measured": 1, "predicted": 1} | dict.fromkeys(TERMS, 2)
    parts: list[_Part] = []
    for name, record in named(METER, records):
        if outcome := outcome_of(record):
            table = outcome.periods.reindex(columns=[*numbers, "period"])
            parts.append([
                [name] * len(table),
                table.index.to_numpy().astype("M8[D]").astype(str).tolist(),
                _PERIODS[table["period"]].tolist(),
                *(_cells(table[number].to_numpy(float)) for number in numbers),
                [outcome.unit] * len(table),
                _curve_names(outcome, table.index),
            ])  # fmt: skip
    headers = {"meter": None, "start": None, "period": None, **numbers, "unit": None, "curve": None}
    every = _stacked("Days and bills", headers, parts)
    unused = [one for one in every.columns if one.header in TERMS and not any(one.values)]
    return replace(every, columns=tuple(one for one in every.columns if one not in unused))


def _curve_names(outcome: Outcome, days: pd.Index) -> list[Value | None]:
    names = {kind: outcome.days_of(curve) for curve in outcome.curves for kind in curve.kinds}
    kinds = describe(days.to_numpy(), outcome.place).kind.tolist()
    return [None if outcome.kind == "hourly" else names[kind] for kind in kinds]


def coefficients_table(records: Sequence[Record]) -> Table:
    """Unrounded and in SI, to go with `days_table`: `predicted` is `days` × (`constant` +
    `variable_slope` × `variable`), plus each slope times its degree-days, plus `adjustment`."""
    rows = [
        (name, outcome.days_of(curve), curve.model.shape, *_coefficients(curve), outcome.unit)
        for name, record in named(METER, records)
        if (outcome := outcome_of(record)) and outcome.kind != "hourly"
        for curve in outcome.curves
    ]
    numbers = (
        "constant", "heating_slope", "heating_below_c", "cooling_slope", "cooling_above_c",
        "variable_slope",
    )  # fmt: skip
    heads: tuple[str | Column, ...] = (
        "meter",
        "curve",
        "shape",
        *(Column(name, decimals=4) for name in numbers),
        "unit",
    )
    return from_rows("Coefficients", heads, rows)


def _coefficients(curve: Curve) -> tuple[float | None, ...]:
    model = curve.model
    return (
        curve.constant,
        model.heating_slope,
        model.heating_below_c if model.heating_slope else None,
        model.cooling_slope,
        model.cooling_above_c if model.cooling_slope else None,
        model.variable_slope,
    )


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
