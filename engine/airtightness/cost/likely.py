"""The likely range of the heat, cost and emissions of leakage, from a house's stored figures."""

import math

from engine.airtightness.standing import present_figure
from engine.inputs.records import Record

METHOD_DOUBT = 1.5
"""The factor by which the method may be off either way, whatever the ACH50: a judgement. Saved
jobs print their ranges with it, so another value would have to be stored with each result."""


def factors(ach50: float, low: float, high: float) -> tuple[float, float]:
    """From a figure to the ends of its likely range, given the ACH50 behind it with its own."""
    down, up = (math.hypot(math.log(end / ach50), math.log(METHOD_DOUBT)) for end in (low, high))
    return math.exp(-down), math.exp(up)


def likely_range(record: Record, name: str) -> tuple[float, float] | None:
    """Of the result `name`, if the house has it."""
    value = record.number(name)
    if value is None or (now := present_figure(record)) is None:
        return None
    low, high = factors(now.ach50, now.low, now.high)
    return value * low, value * high
