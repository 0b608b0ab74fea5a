"""A finding's extra energy with its range, its dates, and the traces that show it."""

import math
from collections.abc import Iterable

import numpy as np

from engine.faults.channels import COOLING, FAN, HEATING, TOTAL
from engine.faults.days import Days
from engine.faults.finding import Excess, Trace, stored
from engine.faults.healthy.reference import Reference
from engine.faults.signals import Signal
from engine.inputs.frames import Flags, Floats
from engine.learning.scoring import Z_90

# The error terms were sized on the simulated training buildings, so that nine ranges in ten hold
# the true excess.
_DRIFT_PER_WEEKLY_SCATTER = 1.2  # later weeks stray more than the weeks that were fitted
_METER_ERROR = 0.03  # of the excess itself: a current transformer's accuracy
_LEAST_WEATHER_ERROR = 0.02  # of the expected energy, even in like weather
_ERROR_PER_K = 0.004  # and more, as the days' mean moves from the healthy mean
_PER_K_COLDER, _PER_K_WARMER = 0.025, 0.012  # and more again, past the healthy range
_SUB_METER_WEATHER_ERROR = 1.3  # times the main meter's, which steady loads dilute
_FOLLOW_WEATHER = (TOTAL, COOLING, HEATING, FAN)
_MEDIUM_SHARE, _HIGH_SHARE = 0.05, 0.15  # of the main meter; a judgement, as no standard grades it


def uncertainty(signal: Signal, healthy: Flags, days: Flags) -> float:
    """How far a signal strays over these days when nothing is wrong: the standard error of a
    difference of two means, and the drift, which does not average out."""
    count, known = max(signal.counts(days).sum(), 1), max(signal.counts(healthy).sum(), 1)
    daily, weekly = np.nan_to_num([signal.scatter(healthy, 1), signal.scatter(healthy)])
    return math.hypot(daily * math.sqrt(1 / count + 1 / known), _DRIFT_PER_WEEKLY_SCATTER * weekly)


def weather_error(reference: Reference, days: Flags) -> float:
    """As a share of the expected energy."""
    beyond, outdoor_c = reference.beyond_k[days], reference.days.mean_outdoor_c
    outside = np.maximum(-_PER_K_COLDER * beyond, _PER_K_WARMER * beyond).mean()
    shift = outdoor_c[days].mean() - outdoor_c[reference.healthy].mean()
    return math.hypot(_LEAST_WEATHER_ERROR, outside, _ERROR_PER_K * shift)


def excess_of(signal: Signal, healthy: Flags, days: Flags, error: float = 0.0) -> Excess:
    """From a signal whose amounts are kWh. `error` adds to its own uncertainty.

    A day without readings is taken to be like the others, give or take all that it adds.
    """
    count = int(days.sum())
    scale = count / max(int((days & signal.known).sum()), 1)
    measured = float(signal.amount[days].sum())
    kwh = scale * measured
    spread = math.hypot(uncertainty(signal, healthy, days), error) * signal.weight[days].sum()
    half = math.hypot(Z_90 * math.hypot(scale * spread, _METER_ERROR * kwh), kwh - measured)
    return Excess(kwh, kwh - half, kwh + half, count)


def excess_on(reference: Reference, channels: Iterable[str], days: Flags) -> Excess:
    """On those of the meters that the record has, or else on the main meter."""
    meters = [channel for channel in channels if channel in reference.days] or [TOTAL]
    signal = Signal.of(
        np.sum([reference.departure(meter) for meter in meters], axis=0),
        np.sum([reference.expected[meter] for meter in meters], axis=0),
    )
    error = weather_error(reference, days) if meters[0] in _FOLLOW_WEATHER else 0.0
    if TOTAL not in meters:
        error *= _SUB_METER_WEATHER_ERROR
    return excess_of(signal, reference.healthy, days, error)


def graded(excess: Excess, days: Days, chosen: Flags) -> str:
    """Severity by the share of the main meter, for the checks that the paper does not grade."""
    share = excess.kwh / days[TOTAL][chosen].sum()
    return "high" if share >= _HIGH_SHARE else "medium" if share >= _MEDIUM_SHARE else "low"


def has_ended(window: Flags, judged: Flags) -> bool:
    """Whether a day that could have shown the fault follows its last."""
    return bool(judged[np.flatnonzero(window)[-1] + 1 :].any())


def span_of(days: Days, chosen: Flags) -> tuple[int, int]:
    numbers = days.numbers[chosen]
    return int(numbers[0]), int(numbers[-1]) + 1


def traces(channel: str, measured: Floats, expected: Floats, chosen: Flags) -> tuple[Trace, Trace]:
    """The mean of the chosen days by hour, and each day's mean."""
    both = chosen & np.isfinite(measured + expected)[:, 0]
    by_hour = [stored(table[both].mean(axis=0)) for table in (measured, expected)]
    by_day = [stored(table.mean(axis=1)) for table in (measured, expected)]
    return Trace(channel, *by_hour), Trace(channel, *by_day)


def meter_traces(reference: Reference, channel: str, chosen: Flags) -> tuple[Trace, Trace]:
    return traces(channel, reference.days[channel], reference.expected[channel], chosen)
