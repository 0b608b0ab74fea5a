"""One building's checked days against its healthy ones, and which days those are."""

from collections.abc import Mapping, Sequence

import numpy as np

from engine.faults import excess
from engine.faults.channels import FAN, LIGHTS, LOGGERS, SUB_METERS, TOTAL
from engine.faults.checks import CHECKS, UNEXPLAINED
from engine.faults.days import Days, healthy_and_checked
from engine.faults.equipment import findings
from engine.faults.equipment.features import Case, Evidence, shortest_window
from engine.faults.equipment.findings import AFFECTED_METERS, equipment_finding, reconciled
from engine.faults.finding import Diagnosis, Finding
from engine.faults.healthy.reference import FEWEST_HEALTHY_DAYS, Reference, fit_reference
from engine.faults.levels import CONDENSER, EXHAUST, FAULTS, UNDERCHARGE
from engine.faults.model import FaultModel
from engine.faults.schedules.findings import schedule_findings
from engine.faults.signals import Signal
from engine.inputs.frames import Flags, Floats
from engine.inputs.problems import InputError
from engine.inputs.words import counted, listed
from engine.results.wording import percent
from engine.site.series.fields import Period

_LARGEST_MEAN_KW = 250  # several times the largest simulated building
_MOST_SUB_METERED = 1.25  # of the main meter: more than any meters' errors

LIKELY_TIMES, POSSIBLE_TIMES = 4.0, 2.8  # standard errors; many, as the worst window is picked
_LEAST_SHARE = 0.03  # a smaller rise is within a meter's accuracy
_MOST_UNSEEN = 0.5  # a meter that could hide a larger rise clears nothing
_CANDIDATE = 0.1  # the probability from which a fault is worth naming as a suspect

Suspects = Mapping[str, tuple[float, Sequence[str]]]
"""For each fault that could not be checked, its probability and the channels that it lacks."""

_TWO_WEEKS, _SIX_WEEKS, _A_YEAR, _NEARLY_TWO_YEARS = 14, 42, 365, 600
_LIKE_WEATHER_K = 3.0
_NEIGHBOURS_DAYS = 28  # so near a day, the others may share its fault
_RAISED_NIGHT = 1.35  # times that of other nights in like weather: beyond a meter's usual drift
_ROUND_THE_CLOCK = 0.55  # the night's load as a share of the day's highest


def diagnose(days: Days, healthy: Flags, checked: Flags, model: FaultModel) -> Diagnosis:
    """Both periods must hold usable days, the healthy one at least three."""
    reference = fit_reference(days, healthy, checked)
    evidence, caveat = Evidence(reference), _caveat(reference)
    cases: dict[str, Case] = {}
    if short := findings.too_short(evidence):
        faults = [Finding(fault, "not_checked", short) for fault in FAULTS]
    else:
        cases = {fault: evidence.case(fault) for fault in FAULTS}
        faults = reconciled(
            [equipment_finding(evidence, f, case, model, caveat) for f, case in cases.items()]
        )
    likely = [finding for finding in faults if finding.status == "likely"]
    departures = _without(reference, likely, cases)
    schedules, explained_kwh = schedule_findings(reference, departures)
    left_kwh = departures[TOTAL].sum(axis=1) - explained_kwh
    others = bool(likely or explained_kwh.any())
    rest = unexplained_finding(reference, left_kwh, _suspects(evidence, cases, model), others)
    return Diagnosis(
        [*faults, *schedules, rest],
        excess.span_of(days, checked & days.usable),
        excess.span_of(days, healthy & days.usable),
        first_day=int(days.numbers[0]),
        daily=excess.meter_traces(reference, TOTAL, reference.checked)[1],
        remarks=list(filter(None, [caveat, _unlike_weather(reference)])),
    )


def _without(
    reference: Reference, likely: list[Finding], cases: dict[str, Case]
) -> dict[str, Floats]:
    """The departures, less the likely faults' own meters. A fault with none takes all its days'."""
    departures = {c: reference.departure(c) for c in (TOTAL, LIGHTS, FAN) if c in reference.days}
    taken = {channel: np.zeros(len(reference.healthy), bool) for channel in SUB_METERS}

    for finding in likely:
        meters = AFFECTED_METERS[finding.check]
        if meters[0] in reference.days:
            for meter in meters:
                taken[meter] |= cases[finding.check].window
        else:
            departures[TOTAL] = departures[TOTAL] * ~cases[finding.check].window[:, None]
    for meter, days in taken.items():
        if meter in reference.days and days.any():
            of_fault = np.nan_to_num(reference.departure(meter)) * days[:, None]
            departures[TOTAL] = departures[TOTAL] - of_fault
            if meter in departures:
                departures[meter] = np.where(days[:, None], np.nan, departures[meter])
    return departures


def _suspects(evidence: Evidence, cases: dict[str, Case], model: FaultModel) -> Suspects:
    return {
        fault: (float(model.probability(fault, [case.features])[0]), lacking)
        for fault, case in cases.items()
        if fault != EXHAUST  # far too small for a main meter
        and (lacking := findings.missing(evidence, fault))
        and not (fault in (CONDENSER, UNDERCHARGE) and findings.out_of_season(case.features))
    }


def _caveat(reference: Reference) -> str:
    """How the building is unlike the simulated ones, if it is."""
    days, healthy = reference.days, reference.healthy
    meters = [np.nanmean(days[meter][healthy]) for meter in SUB_METERS if meter in days]
    mean_kw = days[TOTAL][healthy].mean()
    if sum(meters) > _MOST_SUB_METERED * mean_kw:
        return "The sub-meters add up to more than the main meter: check the channels and units."
    if meters and mean_kw > _LARGEST_MEAN_KW:
        return "The building is far larger than those with packaged units that the model knows."
    return ""


def _unlike_weather(reference: Reference) -> str:
    if not (unlike := int((reference.checked & ~reference.comparable).sum())):
        return ""
    return (
        f"The weather was unlike the healthy period's on {counted(unlike, 'day')}, which the "
        "checks of the main meter leave out."
    )


def unexplained_finding(
    reference: Reference, left_kwh: Floats, suspects: Suspects, other_findings: bool
) -> Finding:
    """`left_kwh` is each day's departure on the main meter, less the other findings."""
    checked, healthy = reference.checked & reference.comparable, reference.healthy
    if not checked.any():
        return Finding(UNEXPLAINED, "not_checked", "The weather is unlike the healthy period's.")
    signal = Signal.of(left_kwh, reference.expected[TOTAL])
    days = signal.fault_window(healthy, checked, 1, shortest_window(checked))
    error = excess.weather_error(reference, days)
    share = signal.over(days)
    error_share = np.hypot(excess.uncertainty(signal, healthy, days), error)
    smallest = max(POSSIBLE_TIMES * error_share, _LEAST_SHARE)
    if not share >= smallest:
        if smallest > _MOST_UNSEEN:
            return Finding(UNEXPLAINED, "not_checked", "The healthy days scatter too much.")
        rise = "no other rise" if other_findings else "no rise"
        note = f"The main meter shows {rise}. A rise under {percent(smallest)} could go unseen."
        return Finding(UNEXPLAINED, "clear", note)
    kwh = excess.excess_of(signal, healthy, days, error)
    typical_day, daily = excess.meter_traces(reference, TOTAL, days)
    candidates, next_step = _candidates(suspects)
    return Finding(
        UNEXPLAINED,
        "likely" if share >= LIKELY_TIMES * error_share else "possible",
        f"The main meter is {percent(share)} above the healthy pattern. {candidates}",
        excess.graded(kwh, reference.days, days),
        span=excess.span_of(reference.days, days),
        excess=kwh,
        typical_day=typical_day,
        daily=daily,
        next_step=next_step,
        ended=excess.has_ended(days, checked),
    )


def _candidates(suspects: Suspects) -> tuple[str, str]:
    ranked = sorted(suspects, key=lambda fault: -suspects[fault][0])
    ranked = [fault for fault in ranked if suspects[fault][0] >= _CANDIDATE]
    if not ranked:
        return "It fits none of the faults that were checked.", ""
    settles = dict.fromkeys(LOGGERS, 0.0)  # the probability of the faults that lack only it
    for chance, lacking in (suspects[fault] for fault in ranked):
        if len(lacking) == 1:
            settles[lacking[0]] += chance
    logger = LOGGERS[max(settles, key=settles.__getitem__)] if any(settles.values()) else ""
    names = listed([*(CHECKS[fault].title.lower() for fault in ranked), "a change of use"], "or")
    step = f"One logger would do most to settle it: {logger}. " if logger else ""
    return (
        f"These channels cannot tell the cause: it could be {names}.",
        step + CHECKS[UNEXPLAINED].next_step,
    )


def chosen_periods(days: Days, period: Period) -> tuple[Flags, Flags]:
    """The healthy days that the auditor entered, and those to check."""
    healthy, checked = healthy_and_checked(days.numbers, days.usable, period)
    if (healthy & days.usable).sum() < FEWEST_HEALTHY_DAYS:
        raise InputError(
            f"The healthy period holds fewer than {FEWEST_HEALTHY_DAYS} whole days of readings."
        )
    return healthy, checked


def suggested_periods(days: Days, model: FaultModel) -> tuple[Flags, Flags] | None:
    """The record's start: six weeks if it can spare them, and more while nothing changes.

    A long record gives up to a third of itself, and one of nearly two years its whole first year.
    Opening weeks in which the building ran round the clock are passed over.
    """
    usable = days.numbers[days.usable]
    count = min(_SIX_WEEKS, max(len(usable) // 2, len(usable) - _TWO_WEEKS))
    if count < FEWEST_HEALTHY_DAYS:
        return None
    longer = _A_YEAR if len(usable) > _NEARLY_TWO_YEARS else len(usable) // 3
    skipped = _days_round_the_clock(days, count) if len(usable) >= 3 * count else 0
    started, end = days.numbers >= usable[skipped], int(usable[skipped + count - 1]) + 1
    if longer > skipped + count:
        last = int(usable[longer])
        later = (days.numbers >= end) & (days.numbers < last)
        trial = diagnose(days, started & (days.numbers < end), later, model)
        onsets = [f.span[0] for f in trial.findings if f.status == "likely" and f.span]
        end = min([last, *onsets])
    return np.asarray(started & (days.numbers < end)), np.asarray(days.numbers >= end)


def _days_round_the_clock(days: Days, count: int) -> int:
    """How many usable days to pass over, so that no week among the first `count` is one in which
    the building ran all night, as it does not on other nights of like weather."""
    hours = np.sort(days[TOTAL][days.usable], axis=1)
    night, peak = hours[:, :5].mean(axis=1), hours[:, -5:].mean(axis=1)
    outdoor_c, places = days.mean_outdoor_c[days.usable], np.arange(len(night))
    raised = np.zeros(count)
    for day in range(count):
        alike = abs(outdoor_c - outdoor_c[day]) <= _LIKE_WEATHER_K
        alike &= abs(places - day) > _NEIGHBOURS_DAYS
        if alike.sum() >= 7 and night[day] > _ROUND_THE_CLOCK * peak[day]:
            raised[day] = night[day] > _RAISED_NIGHT * np.median(night[alike])
    weeks = np.flatnonzero(np.convolve(raised, np.ones(7), "valid") >= 5)
    return int(weeks[-1]) + 7 if len(weeks) else 0
