"""A meter's entries as its use, and the intervals that count in each period."""

import datetime as dt
from dataclasses import dataclass

import numpy as np

from engine.baseline import fields
from engine.baseline.use import Use, from_bills, from_readings, sound_weather, suspect
from engine.baseline.wording import INTERVALS
from engine.inputs.dates import day_of
from engine.inputs.fields import Field, as_text
from engine.inputs.frames import Flags
from engine.inputs.problems import InputError, Problem, Row
from engine.inputs.words import counted
from engine.site import fields as site
from engine.site.bills import bills_in
from engine.site.series.fields import EXCLUDED, TIMEZONE, periods_in
from engine.site.series.readings import Readings
from engine.site.series.stored import readings_in

LONGEST_HOURLY_DAYS = 731
_MANY = 0.05


@dataclass(frozen=True)
class Prepared:
    use: Use
    baseline: Flags
    reporting: Flags
    remarks: list[str]
    """Problems."""
    notes: list[str]


def entered_day(values: Row, field: Field, blank: float) -> float:
    entry = values.get(field.name)
    return day_of(dt.date.fromisoformat(entry)) if isinstance(entry, str) else blank


def prepare(values: Row) -> Prepared:
    """Refuses a wrong entry: a default in its place could fit on the reporting period."""
    for field in (TIMEZONE, EXCLUDED, site.HOLIDAYS, *fields.BASELINE_FIELDS):
        if isinstance(values.get(field.name), Problem) and field is not fields.PRICE:
            raise InputError(f"There is no baseline until “{field.label}” is corrected.")
    start, end, first, after = period_days(values)
    use, usable, remarks, notes = _use(values, end)
    baseline = usable & use.within(start, end)
    if use.kind == "hourly" and baseline.any():
        older = use.first_day < use.after_day[baseline].max() - LONGEST_HOURLY_DAYS
        notes += ["An hourly baseline uses its last two years."] * bool((baseline & older).any())
        baseline &= ~older
    if np.any(usable & (use.first_day < end) & (use.after_day > end)):
        notes.append("The bill that spans the end of the baseline counts in neither period.")
    return Prepared(use, baseline, usable & use.within(first, after), remarks, notes)


def period_days(values: Row) -> tuple[float, float, float, float]:
    """Where the baseline starts and ends, then the reporting period."""
    start = entered_day(values, fields.BASELINE_START, -np.inf)
    first = entered_day(values, fields.REPORTING_START, np.inf)
    end = entered_day(values, fields.BASELINE_END, np.inf)
    after = entered_day(values, fields.REPORTING_END, np.inf)
    if end == np.inf and min(first, after) < np.inf:
        raise InputError("A reporting period needs the day that the baseline ends.")
    first = end if first == np.inf else first
    if start >= end:
        raise InputError("The baseline must start before it ends.")
    if first < end:
        raise InputError("Reporting cannot start before the baseline ends.")
    if after <= first < np.inf:
        raise InputError("Reporting must end after it starts.")
    return start, end, first, after


def _weather(values: Row) -> tuple[Readings, str] | None:
    if not (name := as_text(values.get(site.OUTDOOR.name))):
        return None
    readings = readings_in(values).with_outdoor(name)
    outdoor = readings[name]
    channels = tuple(sound_weather(c) if c is outdoor else c for c in readings)
    return Readings(channels), name


def _use(values: Row, end: float) -> tuple[Use, Flags, list[str], list[str]]:
    """With the intervals that can be used, then remarks and notes on those that cannot."""
    target, weather = as_text(values.get(fields.TARGET.name)), _weather(values)
    remarks: list[str] = []
    if target and weather:
        use = from_readings(weather[0], target, weather[1])
        meter = weather[0][target]
        doubted = np.where(
            use.first_day < end, suspect(use, meter, end), suspect(use, meter, np.inf)
        )
        doubted &= values.get(fields.SUSPECT.name) != "keep"
        why = "as dropouts, flat runs or spikes"
    elif target:
        raise InputError("Choose the outdoor temperature, or add weather, on the Building tab.")
    elif bills := bills_in(values.get(site.BILLS.name)):
        if meter_number := values.get(fields.BILLED_METER.name):
            bills = [bill for bill in bills if bill.meter == meter_number]
        use, remarks = from_bills(bills, as_text(values.get(fields.FUEL.name)), weather)
        doubted, why = _excluded(use, values), "for an excluded period"
    else:
        raise InputError("Choose a channel, or enter bills on the Building tab.")
    read = np.isfinite(use.measured)
    unweathered = read & np.isnan(use.outdoor_c)
    notes: list[str] = []
    for left_out, reason in ((doubted, why), (unweathered & ~doubted, "for lack of weather")):
        if count := int(left_out.sum()):
            said = remarks if count > _MANY * read.sum() else notes
            said.append(f"Left out {reason}: {counted(count, INTERVALS[use.kind])}.")
    return use, read & ~doubted & ~unweathered, remarks, notes


def _excluded(use: Use, values: Row) -> Flags:
    touched = np.zeros(len(use.days), bool)
    first, after = use.first_day.astype("M8[D]"), use.after_day.astype("M8[D]")
    for start, end in periods_in(values.get(EXCLUDED.name)):
        touched |= (first < np.datetime64(end)) & (after > np.datetime64(start))
    return touched
