"""A diagnosis by a custom model, which claims no more than its held-out days support."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import bdtrc

from engine.faults.channels import LABELS
from engine.faults.custom.model import (
    ChannelDomain,
    CustomFaultModel,
    DayCounts,
    Novelty,
    TrackRecord,
    hourly,
    shares_by_day,
)
from engine.faults.days import healthy_and_checked
from engine.faults.fields import HEALTHY
from engine.faults.finding import Diagnosis, Finding, Status
from engine.inputs.frames import Flags, Floats, Ints, spells
from engine.inputs.problems import InputError, Row
from engine.inputs.words import counted, key, some_of
from engine.site.fields import OPENING_HOURS
from engine.site.series.channel import DAY, HOUR, Channel, spell_step
from engine.site.series.fields import periods_in
from engine.site.series.readings import Readings
from engine.site.series.stored import readings_in
from engine.site.series.units import bare_name, is_amount, unit_in


def matched(
    readings: Readings, values: Row, domain: ChannelDomain
) -> tuple[dict[str, Channel], list[str]]:
    """The channels under the model's names, and remarks on those that cannot stand in.

    One without a unit is taken as it is, unless it is a meter, which could be power or energy.
    """
    channels, remarks = {}, []
    for name, unit in domain.units.items():
        chosen = values.get(name) if name in LABELS else None
        channel = readings[chosen] if isinstance(chosen, str) else _namesake(readings, name)
        if channel is None or channel.values.empty:
            continue
        if unit and channel.unit != unit and (channel.unit or is_amount(unit)):
            has = f"is in {channel.unit}" if channel.unit else "names no unit"
            remarks.append(f"“{channel.name}” is not used: it {has}, and the model's is in {unit}.")
        elif channel.step.total_seconds() > max(domain.step_s, HOUR):
            step = spell_step(channel.step)
            remarks.append(f"“{channel.name}” is not used: a reading every {step} is too few.")
        else:
            channels[name] = channel
    if not channels:
        wanted = f"The readings have none of the model's channels: {some_of(list(domain.units))}."
        raise InputError(" ".join([wanted, *remarks]))
    return channels, remarks


def _namesake(readings: Readings, name: str) -> Channel | None:
    """`supply_f` stands in for `supply_c`, since both are read in °C."""
    alike = [channel for channel in readings if _stem(channel.name) == _stem(name)]
    return readings.find(name) or (alike[0] if len(alike) == 1 else None)


def _stem(name: str) -> str:
    bare = bare_name(name)
    return key(re.sub(r"[_ ][^_ ]+$", "", name) if bare == name and unit_in(name) else bare)


# From the days on which the model names a fault to its status. The limits are judgements.

_MOST_NOVELTY = 0.25
"""A day is not judged when more of the model's weight rests on missing or strange channels."""
_P_FOR_LIKELY, _P_FOR_POSSIBLE = 0.05, 0.3
"""The chance that false alarms alone would name a fault so often."""
_SHORT_SPELL, _LONG_SPELL = 3, 7
"""Days in a row: longer than a weekend, and every day of a week."""
_FAMILIAR_SHARE_TO_CLEAR = 0.8


@dataclass(frozen=True)
class JudgedDays:
    """The days of a record, with what the model made of their hours."""

    numbers: Ints
    shares: Floats
    checked: Flags
    healthy: Flags
    novelty: Floats

    @property
    def judged(self) -> Flags:
        return self.checked & (self.novelty <= _MOST_NOVELTY)

    @property
    def familiar(self) -> Flags:
        return self.checked & (self.novelty <= 0)


def _longest_spell(named: Flags) -> int:
    return int(np.diff(spells(named)).max(initial=0))


def lasts(named: Flags) -> bool:
    """A fault stays. Scattered days are more often an unusual weekday or odd weather."""
    return _longest_spell(named) >= _SHORT_SPELL or bool(2 * named.sum() > len(named))


def _p_value(named: Flags, rate: float) -> float:
    """The chance that false alarms at this rate would name it as often, or for as long a spell."""
    if not (spell := _longest_spell(named)):
        return 1.0
    as_many = float(bdtrc(named.sum() - 1, len(named), rate))
    return min(as_many, len(named) * rate**spell if spell >= _LONG_SPELL else 1.0)


def status_of(
    named: Flags, days: JudgedDays, counts: DayCounts, record: TrackRecord
) -> tuple[Status, str]:
    """With the reason."""
    rate = max(counts.false_rate, named[days.healthy].mean() if days.healthy.any() else 0)
    hits, firm = named[days.judged], named[days.familiar]
    when_healthy = named[days.healthy].sum() > days.healthy.sum() / 4
    if _p_value(hits, rate) < _P_FOR_POSSIBLE or (lasts(hits) and not when_healthy):
        times = counted(counts.found + counts.false, "held-out day")
        where = "" if record.held_out_by == "building" else " of its own buildings"
        why = f"In training the model named it on {times}{where}, {counts.found:,} rightly."
        earned = not record.weakness and counts.can_be_likely()
        sure = earned and lasts(firm) and _p_value(firm, rate) < _P_FOR_LIKELY
        return "likely" if sure else "possible", why
    if when_healthy:
        return "not_checked", "The model names it in the healthy period too."
    seen = f"{counts.found:,} of its {counted(counts.found + counts.missed, 'held-out day')}"
    if record.weakness or not counts.can_be_cleared():
        return "not_checked", f"The model cannot rule it out. In training it found {seen}."
    if len(firm) < _FAMILIAR_SHARE_TO_CLEAR * days.checked.sum():
        return "not_checked", "Too many days are unlike the model's records to rule it out."
    few = "False alarms would do as much. " if hits.any() else ""
    return "clear", f"{few}In training the model found {seen}."


def custom_diagnosis(values: Row, model: CustomFaultModel) -> Diagnosis:
    """Raises `InputError` when the record cannot be answered."""
    domain = model.domain
    channels, remarks = matched(readings_in(values), values, domain)
    frame = hourly(channels).reindex(columns=list(domain.units))
    hours = pd.Series(frame.index // DAY)
    frame = frame[hours.groupby(hours).transform("size").to_numpy() >= domain.fewest_hours]
    if frame.empty:
        raise InputError(
            f"No day has the {domain.fewest_hours} hours of readings that the model needs."
        )
    table, day_of_hour = model.features(frame), frame.index.to_numpy() // DAY
    numbers, novelty = np.unique(day_of_hour), domain.novelty(frame)
    healthy, checked = _periods(numbers, values)
    shares = shares_by_day(day_of_hour, model.fault.predict(table), len(model.classes))
    days = JudgedDays(numbers, shares, checked, healthy, novelty.share)
    findings = [_finding(name, model, days, table, day_of_hour) for name in model.record.faults]
    remarks += _remarks_on_novel_days(list(domain.units), novelty, days)
    if values.get(OPENING_HOURS.name):
        remarks.append("The opening hours are not used: only the bundled model checks schedules.")
    return Diagnosis(
        findings,
        _span(numbers[checked]),
        _span(numbers[healthy]) if healthy.any() else None,
        first_day=int(numbers[0]),
        channels={name: channel.name for name, channel in channels.items()},
        remarks=[*filter(None, [model.record.weakness]), *remarks],
        own_model=holds_for(model.record.held_out_by),
    )


def holds_for(held_out_by: str) -> str:
    if held_out_by == "building":
        return "Buildings and equipment like those of the model's records, and its faults only."
    return (
        "The very buildings and equipment of the model's records, and its faults only. It was "
        f"checked on other {held_out_by}s of those, never on another building."
    )


def _span(numbers: Ints) -> tuple[int, int]:
    return int(numbers[0]), int(numbers[-1]) + 1


def _periods(numbers: Ints, values: Row) -> tuple[Flags, Flags]:
    """The model needs no healthy period. Given one, it checks the other days."""
    if not (entered := periods_in(values.get(HEALTHY.name))):
        return np.zeros(len(numbers), bool), np.ones(len(numbers), bool)
    return healthy_and_checked(numbers, np.ones(len(numbers), bool), entered[0])


def _finding(
    name: str, model: CustomFaultModel, days: JudgedDays, table: Floats, hours: Ints
) -> Finding:
    code, record = model.classes.index(name), model.record
    if not days.judged.any():
        return Finding(name, "not_checked", "The readings are too unlike the model's records.")
    named = days.shares[:, code] >= record.faults[name].share
    status, why = status_of(named, days, record.faults[name], record)
    hits = named & days.judged
    note = f"Named on {hits.sum():,} of {counted(int(days.judged.sum()), 'day')}. {why}"
    if status not in ("likely", "possible"):
        return Finding(name, status, note)
    finding = Finding(name, status, note, span=_span(days.numbers[hits]))
    if record.weakness or not record.faults[name].found or not lasts(named[days.familiar]):
        return finding
    return replace(
        finding,
        severity=model.grade(table[np.isin(hours, days.numbers[named & days.familiar])], code),
        probability=record.faults[name].probability,
        severity_probability=record.severity_accuracy,
    )


def _remarks_on_novel_days(names: list[str], novelty: Novelty, days: JudgedDays) -> list[str]:
    remarks = []
    for flags, what in (
        (novelty.lacking, "Channels that the model reads are missing"),
        (novelty.outside, "Readings lie far outside those of the model's records"),
    ):
        if count := int(flags[days.checked].any(axis=1).sum()):
            heaviest = np.argsort(-novelty.weights, kind="stable")
            which = [names[at] for at in heaviest if flags[days.checked, at].any()]
            remarks.append(f"{what} on {counted(count, 'day')}: {some_of(which)}.")
    if remarks:
        lost = int((days.checked & ~days.judged).sum())
        fate = f" {counted(lost, 'day')} could not be checked at all." if lost else ""
        remarks.append(f"Such days make no fault likely and clear none.{fate}")
    return remarks
