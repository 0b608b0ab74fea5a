"""From a meter's entries to its baseline, its saving and its ARX model."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.baseline import fields, fitting, savings, shifts, wording
from engine.baseline.arx import fields as arx_fields
from engine.baseline.fitting import Baseline, rates_of
from engine.baseline.outcome import BASELINE, INTERVAL, NEITHER, OUTCOME, REPORTING, Outcome
from engine.baseline.periods import Prepared, prepare
from engine.baseline.shifts import Shift, Totals
from engine.baseline.use import Use
from engine.inputs.fields import as_text
from engine.inputs.frames import Flags, Floats
from engine.inputs.problems import Cell, InputError, Row
from engine.inputs.records import Record
from engine.progress import Progress, silent
from engine.results.pending import one_by_one
from engine.site import fields as site
from engine.site.series.channel import ticks
from engine.site.series.fields import SERIES_FIELDS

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
    given = prepare(values)
    use, place = given.use, as_text(values.get(site.HOLIDAYS.name))
    baseline = fitting.fit(use, given.baseline, {"": None, "none": ""}.get(place, place))
    added = savings.adjustment(values, use, given.reporting)
    baseline = replace(baseline, predicted=baseline.predicted + added)
    reported = None
    remarks: list[str] = []
    if fields.BASELINE_END.name in values:
        try:
            reported, remarks = savings.report(
                values, use, baseline, given.reporting, float(added.sum())
            )
        except InputError as refusal:
            remarks = [str(refusal)]
    rates = rates_of(use, use.measured, given.baseline, baseline.place)[1]
    earlier = _shifts(use, given.baseline, fitting.predict_curves(baseline.curves, rates), splits=1)
    later = []
    if reported:
        expected = rates_of(use, baseline.predicted, given.reporting, "")[1].per_day
        later = _shifts(use, given.reporting, expected, splits=2)
    outcome = Outcome(
        use.kind, use.unit, use.shown.symbol, use.shown.in_si, str(use.starts.tz or ""),
        baseline.place, baseline.fit, baseline.curves,
        fitting.split_totals(baseline.curves, rates).tolist(), earlier + later, reported,
        given.notes, _intervals(given, baseline),
    )  # fmt: skip
    return outcome, [
        *remarks,
        *fitting.baseline_remarks(use, baseline, given.baseline),
        *(wording.shift_in_baseline(shift) for shift in earlier),
        *(wording.shift_in_reporting(shift, use.shown) for shift in later),
        *given.remarks,
    ]


def _shifts(use: Use, period: Flags, expected_per_day: Floats, splits: int) -> list[Shift]:
    numbers, rates = rates_of(use, use.measured, period, "")
    amounts = (per_day * rates.days for per_day in (rates.per_day, expected_per_day))
    return shifts.find(Totals(numbers, rates.days, *amounts), splits)


def _intervals(given: Prepared, baseline: Baseline) -> np.ndarray:
    use = given.use
    period = np.select([given.baseline, given.reporting], [BASELINE, REPORTING], NEITHER)
    columns = ticks(use.starts), use.days, use.measured, baseline.predicted, use.outdoor_c, period
    return np.asarray(np.rec.fromarrays(columns, dtype=INTERVAL))


def _figures(outcome: Outcome) -> Row:
    """Those that tables sort and scripts read."""
    figures: Row = {
        OUTCOME: outcome.attachment(),
        "method": wording.method_name(outcome.kind, [c.model.shape for c in outcome.curves]),
        "unit": outcome.unit,
        "cvrmse_pct": 100 * outcome.fit.cvrmse,
        "nmbe_pct": 100 * outcome.fit.nmbe,
        "r2": outcome.fit.r2,
    }
    if not (reported := outcome.reported):
        return figures
    saving, typical = reported.saving, reported.typical
    ranges = {
        "savings{}_pct": saving.percent,
        "avoided_energy{}": saving.avoided,
        "avoided_cost{}": [reported.price * end for end in saving.avoided]
        if reported.price
        else (),
        "typical_year_savings{}_pct": typical.percent if typical else (),
        "typical_year_avoided_energy{}": typical.avoided if typical else (),
    }
    for name, ends in ranges.items():
        figures |= dict(zip(map(name.format, ("", "_low", "_high")), ends, strict=False))
    return figures | {
        "verdict": wording.verdict(*saving.percent[1:]),
        "reporting_days": reported.days,
        "adjusted_baseline": saving.expected,
        "measured": saving.measured,
        "guideline14_band_pct": 100 * reported.band_90,
    }
