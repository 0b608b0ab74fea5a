"""A finding's extra energy with its range, its dates, and the traces that show it."""

import math
from collections.abc import Iterable

import numpy as np

from engine.faults.channels import COOLING, FAN, HEATING, TOTAL
from engine.faults.days import Days
from engine.faults.finding import Excess, Trace, Values
from engine.faults.healthy.reference import Reference
from engine.faults.signals import Signal
from engine.inputs.frames import Flags, Floats
from engine.results.wording import significant

Z_90 = 1.645
_FOLLOW_WEATHER = (TOTAL, COOLING, HEATING, FAN)
_LEAST_WEATHER_ERROR = 0.02
_ERROR_PER_K = 0.004  # of the expected energy, as the days' mean moves from the healthy mean
_PER_K_COLDER, _PER_K_WARMER = 0.025, 0.012  # and more, past the healthy range
_MEDIUM_SHARE, _HIGH_SHARE = 0.05, 0.15


def uncertainty(signal: Signal, healthy: Flags, days: Flags) -> float:
    """How far a signal strays over these days when nothing is wrong. Drift does not average out."""
    count, known = max(signal.counts(days).sum(), 1), max(signal.counts(healthy).sum(), 1)
    daily, weekly = np.nan_to_num([signal.scatter(healthy, 1), signal.scatter(healthy)])
    return float(np.hypot(daily * np.sqrt(1 / count + 1 / known), 1.2 * weekly))


def weather_error(reference: Reference, days: Flags) -> float:
    """As a share of the expected energy."""
    beyond, outdoor_c = reference.beyond_k[days], reference.days.mean_outdoor_c
    outside = np.maximum(-_PER_K_COLDER * beyond, _PER_K_WARMER * beyond).mean()
    shift = outdoor_c[days].mean() - outdoor_c[reference.healthy].mean()
    return math.hypot(_LEAST_WEATHER_ERROR, outside, _ERROR_PER_K * shift)


def excess_of(signal: Signal, healthy: Flags, days: Flags, error: float = 0.0) -> Excess:
    """From a signal whose amounts are kWh. `error` adds to its own uncertainty."""
    kwh = float(signal.amount[days].sum())
    spread = np.hypot(uncertainty(signal, healthy, days), error) * signal.weight[days].sum()
    reach = float(Z_90 * np.hypot(spread, 0.03 * kwh))
    return Excess(kwh, kwh - reach, kwh + reach, int(days.sum()))


def excess_on(reference: Reference, channels: Iterable[str], days: Flags) -> Excess:
    """On those of the meters that the record has, or else on the main meter."""
    meters = [channel for channel in channels if channel in reference.days] or [TOTAL]
    signal = Signal.of(
        np.sum([reference.departure(meter) for meter in meters], axis=0),
        np.sum([reference.expected[meter] for meter in meters], axis=0),
    )
    error = weather_error(reference, days) if meters[0] in _FOLLOW_WEATHER else 0.0
    return excess_of(signal, reference.healthy, days, error * (1 if TOTAL in meters else 1.3))


def graded(excess: Excess, days: Days, chosen: Flags) -> str:
    """Severity by the share of the main meter, for the checks that the paper does not grade."""
    share = excess.kwh / days[TOTAL][chosen].sum()
    return "high" if share >= _HIGH_SHARE else "medium" if share >= _MEDIUM_SHARE else "low"


def span_of(days: Days, chosen: Flags) -> tuple[int, int]:
    numbers = days.numbers[chosen]
    return int(numbers[0]), int(numbers[-1]) + 1


def stored(values: Floats) -> Values:
    return [significant(value, 5) if np.isfinite(value) else None for value in values]


def traces(channel: str, measured: Floats, expected: Floats, chosen: Flags) -> tuple[Trace, Trace]:
    """The mean of the chosen days by hour, and each day's mean."""
    both = chosen & np.isfinite(measured + expected)[:, 0]
    by_hour = [stored(table[both].mean(axis=0)) for table in (measured, expected)]
    by_day = [stored(table.mean(axis=1)) for table in (measured, expected)]
    return Trace(channel, *by_hour), Trace(channel, *by_day)


def meter_traces(reference: Reference, channel: str, chosen: Flags) -> tuple[Trace, Trace]:
    return traces(channel, reference.days[channel], reference.expected[channel], chosen)
