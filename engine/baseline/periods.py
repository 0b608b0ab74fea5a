"""From a meter's entries to its use, and the intervals that count in each period."""

import datetime as dt
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from engine.baseline import fields
from engine.baseline.use import (
    Use,
    by_month,
    from_bills,
    from_readings,
    suspect,
    with_bill_weather,
    with_variable,
)
from engine.baseline.wording import INTERVALS
from engine.inputs.dates import day_of
from engine.inputs.fields import Field, as_text
from engine.inputs.frames import Flags
from engine.inputs.problems import InputError, Problem, Row
from engine.inputs.units import Unit
from engine.inputs.words import counted, listed
from engine.site import fields as site
from engine.site.bills import bills_cell, bills_in, unit_named
from engine.site.fuels import FUELS, kwh_per_unit
from engine.site.ledger import ledger
from engine.site.meters import Meter, Period
from engine.site.places import place_of
from engine.site.series.channel import DAY, Channel
from engine.site.series.fields import EXCLUDED, TIMEZONE, periods_in
from engine.site.series.readings import Readings
from engine.site.series.stored import readings_in
from engine.site.series.units import KWH, REGISTER
from engine.site.weather import daily_temperatures_c, sound_weather

LONGEST_HOURLY_DAYS = 731
_MANY = 0.05
"""With more of the intervals left out, that is a problem rather than a note."""


@dataclass
class Remarks:
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    omissions: list[str] = field(default_factory=list)
    """All that was left out, for a reviewer."""

    def left_out(self, use: Use, which: Flags, reason: str, cure: str = "") -> None:
        if count := int(which.sum()):
            many = count > _MANY * np.isfinite(use.measured).sum()
            sentence = f"Left out {reason}: {counted(count, INTERVALS[use.kind])}."
            (self.problems if many else self.notes).append(f"{sentence} {cure}".strip())
            self.omissions.append(sentence)


@dataclass(frozen=True)
class Periods:
    use: Use
    usable: Flags
    baseline: Flags
    reporting: Flags
    remarks: Remarks


def entered_day(values: Row, field: Field, blank: float) -> float:
    entry = values.get(field.name)
    return day_of(dt.date.fromisoformat(entry)) if isinstance(entry, str) else blank


class PeriodDays(NamedTuple):
    """Numbers of days. An end is the first day outside its period, and an open one is infinite."""

    baseline_start: float
    baseline_end: float
    reporting_start: float
    reporting_end: float


def period_days(values: Row) -> PeriodDays:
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
    return PeriodDays(start, end, first, after)


def periods_of(values: Row) -> Periods:
    """Refuses a wrong entry: a default in its place could fit on the reporting period."""
    for one in (TIMEZONE, EXCLUDED, site.HOLIDAYS, *fields.BASELINE_FIELDS):
        if isinstance(values.get(one.name), Problem) and one is not fields.PRICE:
            raise InputError(f"There is no baseline until “{one.label}” is corrected.")
    start, end, first, after = period_days(values)
    remarks = Remarks()
    read = _of_channel if values.get(fields.TARGET.name) else _of_bills
    use, usable = read(values, remarks)
    lacking = usable & np.isnan(use.outdoor_c)
    asked = use.within(start, end) | use.within(first, after)
    remarks.left_out(use, lacking & asked, "for lack of weather", use.weather_question)
    usable &= ~lacking
    if name := as_text(values.get(fields.VARIABLE.name)):
        channel = readings_in(values)[name]
        is_count = channel.is_amount or values.get(fields.VARIABLE_KIND.name) == "count"
        use = with_variable(use, channel, is_count=is_count)
        lacking = usable & np.isnan(np.asarray(use.variable))
        remarks.left_out(use, lacking & asked, f"for lack of “{channel.name}”")
        usable &= ~lacking
    baseline = usable & use.within(start, end)
    if use.kind == "hourly" and baseline.any():
        older = baseline & (use.first_day < use.after_day[baseline].max() - LONGEST_HOURLY_DAYS)
        if older.any():
            remarks.notes.append("An hourly baseline uses its last two years.")
        baseline &= ~older
    if np.any(usable & (use.first_day < end) & (use.after_day > end)):
        remarks.notes.append(
            "The bill that spans the end of the baseline counts in neither period."
        )
    return Periods(use, usable, baseline, usable & use.within(first, after), remarks)


def _of_channel(values: Row, remarks: Remarks) -> tuple[Use, Flags]:
    """With the intervals that were read soundly. Without daily weather the readings are taken by
    the month, which the town's weather can serve."""
    readings, target = readings_in(values), as_text(values.get(fields.TARGET.name))
    if outdoor := as_text(values.get(site.OUTDOOR.name)):
        readings = readings.with_outdoor(outdoor)
        air = readings[outdoor]
        readings = Readings(tuple(sound_weather(c) if c is air else c for c in readings))
        outdoor = outdoor if air.step.total_seconds() <= DAY else ""
    meter, model = readings[target], values.get(fields.MODEL.name)
    curves_asked = model or fields.SHAPE.name in values or fields.VARIABLE.name in values
    use = from_readings(readings, target, outdoor, daily=bool(curves_asked or not outdoor))
    if not meter.unit:
        remarks.notes.append(meter.unit_wanted)
    fuel = as_text(values.get(fields.FUEL.name))
    written = _written_unit(meter)
    use = replace(use, fuel=fuel, read_in=written, has_several_units=written is not None)
    if use.kind == "bills":
        use = with_bill_weather(use, values)
    elif not outdoor:  # good enough to tell a boiler's summer from a dropout
        days = int(use.first_day[0]), int(use.after_day[-1])
        use = replace(use, temperatures_c=daily_temperatures_c(values, *days)[:, None])
    sound = np.isfinite(use.measured)
    if fuel and FUELS[fuel].family != "electricity":
        remarks.left_out(use, use.measured < 0, "as below zero, which this fuel cannot be")
        sound &= use.measured >= 0
    if values.get(fields.SUSPECT.name) != "keep":
        end = period_days(values).baseline_end
        # The baseline's readings are judged on their own, so that later ones cannot change it.
        in_baseline, in_all = suspect(use, meter, end), suspect(use, meter, np.inf)
        unsound = sound & np.where(use.first_day < end, in_baseline, in_all)
        remarks.left_out(use, unsound, "as dropouts, flat runs or spikes")
        sound &= ~unsound
    if use.kind == "bills" or (outdoor and model != "monthly"):
        return use, sound
    if model == "daily":
        raise InputError("A daily model needs a file of daily weather, added on the Building tab.")
    if not outdoor:
        remarks.notes.append("With no file of daily weather, the readings are taken by the month.")
    use = with_bill_weather(by_month(use, sound, period_days(values)), values)
    return use, np.isfinite(use.measured)


def _written_unit(meter: Channel) -> Unit | None:
    """Therms or GJ, so that a gas meter is shown as it is billed."""
    unit = unit_named(meter.written_in.removesuffix(REGISTER).strip())
    size = unit and kwh_per_unit("electricity", unit.symbol)
    return Unit(unit.symbol, size) if unit and size and size > 1 and meter.unit == KWH else None


def _of_bills(values: Row, remarks: Remarks) -> tuple[Use, Flags]:
    bills = bills_in(values.get(site.BILLS.name))
    has_unit = not bills or any(bill.unit for bill in bills)
    if not has_unit:  # any unit gives the same percentage, and no amount is shown
        stand_ins = (bill._replace(unit=KWH, fuel=bill.fuel or "gas") for bill in bills)
        values = values | {site.BILLS.name: bills_cell(stand_ins)}
        remarks.notes.append(
            "The bills name no unit, so their energy is not known. Enter it (on the command line, "
            "--for-all unit=UNIT)."
        )
    meter, said = billed_meter(values)
    if not has_unit:
        said = [sentence.replace(meter.label, "The bills") for sentence in said]
    remarks.problems += [*said, *(dispute.sentence for dispute in meter.disputes)]
    if not meter.uses:
        raise InputError(" ".join(["None of the bills can be used.", *remarks.problems[:3]]))
    use = from_bills(meter, values)
    if not has_unit:
        use = replace(use, unit="", read_in=None, fuel="")
    excluded = np.zeros(len(use.days), bool)
    first, after = use.first_day.astype("M8[D]"), use.after_day.astype("M8[D]")
    for start, end in periods_in(values.get(EXCLUDED.name)):
        excluded |= (first < np.datetime64(end)) & (after > np.datetime64(start))
    remarks.left_out(use, excluded, "for an excluded period")
    remarks.omissions += _omitted_by_the_ledger(meter)
    unread = _in_a_false_run(meter) & ~excluded
    remarks.left_out(use, unread, "as part of a run of zeros that cannot be real")
    excluded |= unread
    unsettled = np.array([period.estimated for period in meter.uses]) & ~excluded
    if not unsettled.all():
        remarks.left_out(use, unsettled, "as estimated, with no later reading to settle it")
        excluded |= unsettled
    return use, ~excluded


def _is_counted(bill: Period, meter: Meter) -> bool:
    return any(used.start <= bill.start and bill.end <= used.end for used in meter.periods)


def _omitted_by_the_ledger(meter: Meter) -> list[str]:
    dropped = sum(not _is_counted(bill, meter) for bill in meter.billed)
    counts = {
        "Left out as zero, negative or misdated": dropped,
        "Joined to the next actual reading": len(meter.billed) - dropped - len(meter.periods),
    }
    return [f"{why}: {counted(count, 'bill')}." for why, count in counts.items() if count > 0]


def _in_a_false_run(meter: Meter) -> Flags:
    """Of `Meter.uses`. A meter that read nothing all winter was not read in autumn either."""
    unread: set[int] = set()
    for is_zero, run in groupby(meter.billed, lambda bill: bill.kwh == 0):
        bills = list(run)
        if is_zero and not all(_is_counted(bill, meter) for bill in bills):
            unread |= {bill.start for bill in bills if not bill.says("keep")}
    return np.array([period.start in unread and not period.kwh for period in meter.uses])


def billed_meter(values: Row) -> tuple[Meter, list[str]]:
    """The one that the fuel and the meter number name, with what was odd about its bills."""
    fuel, number = (as_text(values.get(one.name)) for one in (fields.FUEL, fields.BILLED_METER))
    if not (bills := bills_in(values.get(site.BILLS.name))):
        raise InputError("Choose a channel, or enter bills on the Building tab.")
    chosen = [
        bill
        for bill in bills
        if (not fuel or bill.fuel == fuel or not isinstance(bill.fuel, str))
        and number in ("", bill.meter)
    ]
    book = ledger(chosen, place_of(values).country)
    meters = [meter for meter in book.meters if fuel in ("", meter.fuel)]
    if not meters:
        named = FUELS[fuel].label.lower() if fuel else "a known fuel"
        raise InputError(" ".join([f"There is no bill for {named}.", *book.remarks[:3]]))
    if len(meters) > 1:
        several_fuels = len({meter.fuel for meter in meters}) > 1
        cure = "Choose the fuel." if several_fuels else "Give the meter number."
        raise InputError(f"The bills are for {listed(f'“{m.label}”' for m in meters)}. {cure}")
    return meters[0], book.remarks
