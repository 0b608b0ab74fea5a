"""Excess on the main meter that no finding accounts for, and the logger that would settle it."""

from collections.abc import Mapping, Sequence

import numpy as np

from engine.faults import excess
from engine.faults.channels import LOGGERS, TOTAL
from engine.faults.checks import CHECKS, UNEXPLAINED
from engine.faults.equipment.features import SHORTEST_DAYS
from engine.faults.finding import Finding
from engine.faults.healthy.reference import Reference
from engine.faults.signals import Signal
from engine.inputs.frames import Floats
from engine.inputs.words import listed

LIKELY_TIMES, POSSIBLE_TIMES = 4.0, 2.8  # standard errors; many, as the worst window is picked
_LEAST_SHARE = 0.03  # a smaller rise is within a meter's accuracy
_CANDIDATE = 0.1  # the probability from which a fault is worth naming as a suspect

Suspects = Mapping[str, tuple[float, Sequence[str]]]
"""For each fault that could not be checked, its probability and the channels that it lacks."""


def unexplained_finding(
    reference: Reference, left_kwh: Floats, suspects: Suspects, other_findings: bool
) -> Finding:
    """`left_kwh` is each day's departure on the main meter, less the other findings."""
    checked, healthy = reference.checked & reference.comparable, reference.healthy
    if not checked.any():
        return Finding(UNEXPLAINED, "not_checked", "The weather is unlike the healthy period's.")
    signal = Signal.of(left_kwh, reference.expected[TOTAL])
    days = signal.fault_window(healthy, checked, 1, max(SHORTEST_DAYS, min(checked.sum() // 4, 21)))
    error = excess.weather_error(reference, days)
    share, error_share = (
        signal.over(days),
        np.hypot(excess.uncertainty(signal, healthy, days), error),
    )
    smallest = max(POSSIBLE_TIMES * error_share, _LEAST_SHARE)
    if not share >= smallest:
        if smallest > 0.5:
            return Finding(UNEXPLAINED, "not_checked", "The healthy days scatter too much.")
        rise = "no other rise" if other_findings else "no rise"
        note = f"The main meter shows {rise}. A rise under {100 * smallest:.0f} % could go unseen."
        return Finding(UNEXPLAINED, "clear", note)
    kwh = excess.excess_of(signal, healthy, days, error)
    typical_day, daily = excess.meter_traces(reference, TOTAL, days)
    candidates, next_step = _candidates(suspects)
    return Finding(
        UNEXPLAINED,
        "likely" if share >= LIKELY_TIMES * error_share else "possible",
        f"The main meter is {100 * share:.0f} % above the healthy pattern. {candidates}",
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
    worth = dict.fromkeys(LOGGERS, 0.0)
    for chance, lacking in (suspects[fault] for fault in ranked):
        if len(lacking) == 1:
            worth[lacking[0]] += chance
    logger = LOGGERS[max(worth, key=worth.__getitem__)] if any(worth.values()) else ""
    names = listed([*(CHECKS[fault].title.lower() for fault in ranked), "a change of use"], "or")
    step = f"One logger would do most to settle it: {logger}. " if logger else ""
    return (
        f"These channels cannot tell the cause: it could be {names}.",
        step + CHECKS[UNEXPLAINED].next_step,
    )
