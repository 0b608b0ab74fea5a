"""From a meter's entries to its baseline, its saving and its ARX model."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine.baseline import fields, fitting, savings, shifts, wording
from engine.baseline.arx import fields as arx_fields
from engine.baseline.fitting import Baseline, rates_of
from engine.baseline.outcome import (
    BASELINE,
    INTERVAL,
    NEITHER,
    OUTCOME,
    REPORTING,
    TERMS,
    Outcome,
    Reported,
)
from engine.baseline.periods import Periods, billed_meter, periods_of
from engine.baseline.shifts import Shift, Totals
from engine.baseline.use import Use, by_month
from engine.inputs.dates import day_in_words, period_in_words
from engine.inputs.fields import as_text
from engine.inputs.frames import Flags, Floats
from engine.inputs.problems import Cell, InputError, Row
from engine.inputs.records import Record
from engine.inputs.words import listed
from engine.learning.ridge import one_blas_thread
from engine.progress import Progress, silent
from engine.results.pending import one_by_one
from engine.results.wording import percent
from engine.site import fields as site
from engine.site.billing_year import year_of
from engine.site.ledger import ledger_of
from engine.site.meters import Meter
from engine.site.places import place_of
from engine.site.series.channel import ticks
from engine.site.series.fields import SERIES_FIELDS
from engine.site.weather import chosen_normals
from engine.site.weather_split import WeatherSplit, weather_split

_SHARE_OUTSIDE_TO_REMARK = 0.05
"""A reporting period with more of its days in weather that the baseline never saw gets a remark."""
_NEARLY_ALL = 0.9
"""A period with readings for less of it gets a remark."""
_BEYOND_A_MEASURE_PCT = 50
_CALIBRATED_DAYS = 548
"""Eighteen months: the longest wait among the meters that calibrated the range."""
_ASKING = (fields.TARGET, fields.FUEL, fields.BASELINE_END)
_last_arx: dict[tuple[Cell, ...], Row] = {}
"""So that typing a price does not search for the ARX model again."""


def calculated(records: Sequence[Record], progress: Progress = silent) -> tuple[Record, ...]:
    return one_by_one(records, assess, progress)


def assess(values: Row, progress: Progress = silent) -> Row:
    progress(0, as_text(values.get(fields.NAME.name)))
    result: Row = {}
    remarks: list[str] = []
    billed = site.BILLS.name in values and arx_fields.TARGET.name not in values
    if billed or any(field.name in values for field in _ASKING):
        try:
            with one_blas_thread():
                outcome, remarks = outcome_for(values)
            result = _figures(outcome)
        except InputError as refusal:
            remarks = [str(refusal)]
    if remarks:
        result["baseline_remarks"] = "\n".join(remarks)
    result |= _arx(values, progress)
    remarks += filter(None, [as_text(result.get("arx_remarks"))])
    return result | ({"remarks": "\n".join(remarks)} if remarks else {})


def _arx(values: Row, progress: Progress) -> Row:
    if arx_fields.TARGET.name not in values:
        return {}
    from engine.baseline.arx.assess import assess as assess_arx

    asked = tuple(values.get(field.name) for field in (*SERIES_FIELDS, *arx_fields.FIELDS))
    if (result := _last_arx.get(asked)) is None:
        result = assess_arx(values, progress)
        _last_arx.clear()
        _last_arx[asked] = result
    return result


def outcome_for(values: Row) -> tuple[Outcome, list[str]]:
    """With remarks. A saving that cannot be given leaves the baseline standing."""
    given = periods_of(values)
    use, remarks = given.use, list[str]()
    adjustments, added = savings.adjustments(values, use, given.reporting)
    routine = replace(use, measured=use.measured - added)
    shape = as_text(values.get(fields.SHAPE.name))
    baseline = fitting.fit(routine, given.baseline, _holidays(values), shape)
    rates = rates_of(routine, routine.measured, given.baseline, baseline.holidays)[1]
    by_curves = fitting.predict_curves(baseline.curves, rates)
    earlier = _shifts(routine, given.baseline, by_curves, splits=1)
    baseline = replace(baseline, predicted=baseline.predicted + added)
    reported, later = None, []
    if fields.BASELINE_END.name in values:
        with _noting(remarks):
            reported = savings.reported(use, baseline, given.reporting, added)
    if reported:
        reported = _in_full(
            replace(reported, adjustments=adjustments), values, given, baseline, remarks
        )
        expected = rates_of(use, baseline.predicted, given.reporting)[1].per_day
        later = _shifts(use, given.reporting, expected, splits=2)
    split = _split(values, given)
    outcome = Outcome(
        kind=use.kind,
        unit=use.unit,
        shown_unit=use.shown.symbol,
        shown_size=use.shown.in_si,
        zone=str(use.starts.tz or ""),
        place=baseline.holidays,
        fit=baseline.fit,
        curves=baseline.curves,
        split=list(split.shares.values()) if split else [],
        shifts=earlier + later,
        reported=reported,
        notes=given.remarks.notes,
        intervals=_intervals(given, baseline, added),
        split_span=period_in_words(split.start, split.end) if split else "",
        weather=use.weather,
        fuel=use.fuel,
        variable=as_text(values.get(fields.VARIABLE.name)),
        omissions=given.remarks.omissions,
    )
    return outcome, [
        *remarks,
        *_on_the_baseline(given, baseline, shape),
        *(wording.shift_in_baseline(shift) for shift in earlier),
        *(wording.shift_in_reporting(shift, use.shown) for shift in later),
        *given.remarks.problems,
    ]


@contextmanager
def _noting(remarks: list[str]) -> Iterator[None]:
    """A refusal of one figure becomes a remark, and the rest stand."""
    try:
        yield
    except InputError as refusal:
        remarks.append(str(refusal))


def _holidays(values: Row) -> str | None:
    chosen = as_text(values.get(site.HOLIDAYS.name))
    return "" if chosen == "none" else chosen or place_of(values).holidays or None


def _in_full(
    reported: Reported, values: Row, given: Periods, baseline: Baseline, remarks: list[str]
) -> Reported:
    """With its price and its typical year, and remarks on the reporting period."""
    use, reporting = given.use, given.reporting
    if (outside := fitting.share_outside(use, baseline, reporting)) > _SHARE_OUTSIDE_TO_REMARK:
        remarks.append(
            f"{percent(outside)} of the reporting period is colder or warmer than the baseline "
            "ever was, so the model is stretched there."
        )
    span = use.after_day[reporting].max() - use.first_day[reporting].min()
    if reported.days < _NEARLY_ALL * span:
        remarks.append(
            f"Only {reported.days:,.0f} of the reporting period's {span:,} days have readings and "
            "weather. The saving counts those alone."
        )
    if abs(reported.saving.percent[0]) > _BEYOND_A_MEASURE_PCT:
        remarks.append(
            "Use changed by more than half, which few measures achieve. Check the meter; if the "
            "building is not used as before, the saving needs a non-routine adjustment."
        )
    if use.after_day[reporting].max() - baseline.after_day > _CALIBRATED_DAYS:
        remarks.append(
            "The reporting period reaches over 18 months past the baseline. The range was "
            "calibrated on shorter waits, so the building may have drifted further."
        )
    with _noting(remarks):
        price, from_bills = savings.price_of(values, use)
        reported = replace(reported, price=price, price_from_bills=from_bills)
    with _noting(remarks):
        if normals := chosen_normals(values):
            typical = savings.in_typical_year(reported.saving, normals, use, baseline, reporting)
            reported = replace(reported, typical_name=normals.name, typical=typical)
    return reported


def _on_the_baseline(given: Periods, baseline: Baseline, shape: str) -> Iterator[str]:
    if baseline.days < _NEARLY_ALL * 365:
        yield (
            f"The baseline has only {baseline.days:.0f} days of readings, so it misses part of the "
            "year, and a saving is less sure."
        )
    if days := list(map(day_in_words, fitting.odd_bills(given.use, baseline, given.baseline)[:3])):
        yield (
            f"Check the baseline's {'bills' if days[1:] else 'bill'} from {listed(days)}: far from "
            "what the weather explains, as a misread or an estimate would be."
        )
    if shape and (others := {curve.model.shape for curve in baseline.curves} - {shape}):
        yield f"The readings allow no {shape} curve, so {listed(sorted(others))} stands in."
    if given.use.variable is not None and not any(c.model.variable_slope for c in baseline.curves):
        yield "The second variable never changed in the baseline, so it cannot explain anything."


def _shifts(use: Use, period: Flags, expected_per_day: Floats, splits: int) -> list[Shift]:
    numbers, rates = rates_of(use, use.measured, period)
    amounts = (per_day * rates.days for per_day in (rates.per_day, expected_per_day))
    return shifts.find(Totals(numbers, rates.days, *amounts), splits)


def _split(values: Row, given: Periods) -> WeatherSplit | None:
    """The site's own split of this fuel's bills, so that every page gives the same. A channel whose
    fuel is not billed is split by its months."""
    use = given.use
    if use.fuel and site.BILLS.name in values:
        with suppress(InputError):
            meter = billed_meter(values)[0]
            return weather_split(values, meter.uses, _end_of_year(values, meter))
    if use.kind != "bills":
        use = by_month(use, given.usable)
    columns = use.first_day, use.after_day, use.measured, use.outdoor_c
    read = np.isfinite(use.measured + use.outdoor_c)
    with suppress(InputError):
        return weather_split({}, list(map(_Month, *(one[read].tolist() for one in columns))))
    return None


class _Month(NamedTuple):
    start: int
    end: int
    kwh: float
    temperature_c: float


def _end_of_year(values: Row, meter: Meter) -> int | None:
    """Of the year that the building's benchmark is for."""
    book = ledger_of(values)
    asked = values.get("year")
    year = year_of(book, asked if isinstance(asked, int) else None)
    return next((end for its, (_, end), _ in year.parts if its.reach == meter.reach), None)


def _intervals(given: Periods, baseline: Baseline, added: Floats) -> np.ndarray:
    use = given.use
    period = np.select([given.baseline, given.reporting], [BASELINE, REPORTING], NEITHER)
    columns = ticks(use.starts), use.days, use.measured, baseline.predicted, use.outdoor_c, period
    if use.kind == "hourly":
        return np.asarray(np.rec.fromarrays(columns, dtype=INTERVAL))
    rates = rates_of(use, use.measured, np.ones(len(period), bool), baseline.holidays)[1]
    variable = np.zeros_like(added) if use.variable is None else use.variable
    terms = (*fitting.degree_days(baseline.curves, rates), variable, added)
    with_terms = np.dtype([*INTERVAL.descr, *((name, "<f8") for name in TERMS)])
    return np.asarray(np.rec.fromarrays((*columns, *terms), dtype=with_terms))


def _figures(outcome: Outcome) -> Row:
    """Those that tables sort and scripts read."""
    figures: Row = {
        OUTCOME: outcome.attachment(),
        "method": wording.method_name(outcome.kind, [c.model.shape for c in outcome.curves]),
        "unit": outcome.unit,
        "cvrmse_pct": 100 * outcome.fit.cvrmse,
        "nmbe_pct": 100 * outcome.fit.nmbe,
        "r2": outcome.fit.r2,
        "weather": outcome.weather,
    }
    if not (reported := outcome.reported):
        return figures
    saving, typical = reported.saving, reported.typical
    ranges: dict[str, Sequence[float]] = {"savings{}_pct": saving.percent}
    if typical:
        ranges["typical_year_savings{}_pct"] = typical.percent
    if outcome.unit:  # readings without a unit give a share, but no energy
        figures |= {"adjusted_baseline": saving.expected, "measured": saving.measured}
        ranges["avoided_energy{}"] = saving.avoided
        ranges["typical_year_avoided_energy{}"] = typical.avoided if typical else ()
    if reported.price:
        ranges["avoided_cost{}"] = [reported.price * end for end in saving.avoided]
    if reported.by_curves:
        figures["savings_against_average_pct"] = reported.by_curves.percent[0]
    for name, ends in ranges.items():
        figures |= dict(zip(map(name.format, ("", "_low", "_high")), ends, strict=False))
    return figures | {
        "verdict": wording.verdict(*saving.percent[1:]),
        "reporting_days": reported.days,
        "guideline14_band_pct": 100 * reported.band_90,
        "guideline14_verdict": "met" if reported.meets_guideline(outcome.fit) else "not met",
    }
