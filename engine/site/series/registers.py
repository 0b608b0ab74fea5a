"""Cumulative registers: telling one from interval readings, and the use between its readings."""

import re

import numpy as np

from engine.inputs.words import phrase_of
from engine.site.series.channel import Floats, Ticks

_NAMED_A_REGISTER = re.compile(
    r"regist|cumul|accum|odomet|totali[sz]|counter|compteur|lifetime|running|today|to date"
    r"|\b(cum|index|reading|read|releve|dial)\b"
)
_LEAP = 200
"""So many times the usual rate is a new meter's number, not use."""


def is_named_register(name: str) -> bool:
    return bool(_NAMED_A_REGISTER.search(phrase_of(name)))


def is_register(name: str, values: Floats) -> bool:
    """It rises, and falls only now and then. Its name, or else its size, must agree."""
    changes = np.diff(values)
    rises, falls = changes[changes > 0], int((changes < 0).sum())
    if len(rises) < max(4 * falls, 1):
        return False
    if is_named_register(name):
        return falls <= 1 + len(changes) / 20
    if len(rises) < max(3, len(changes) / 20) or falls > len(changes) / 20 or values.min() < 0:
        return False
    # Without the name, it must dwarf its own steps, or rise for long without merely counting rows.
    usual = np.median(rises)
    if np.median(values) > 100 * usual and len(rises) > len(changes) / 2 and not falls:
        return True
    restarts = (values[1:] < values[:-1] / 2)[changes < 0].sum()
    steady = np.ptp(rises) <= usual / 1e6 and values.max() <= usual * len(values)
    counts_rows = steady and not (restarts and values.min() <= usual)
    return bool(len(rises) >= 20 and not counts_rows and falls - restarts <= 2)


def use_between(times: Ticks, counts: Floats) -> tuple[Ticks, Floats, Ticks]:
    """The times of the sound readings, the use from each to the next, and when it was reset."""
    sound = np.ones(len(counts), bool)
    for fall in np.flatnonzero(np.diff(counts) < 0):
        if not sound[fall]:
            continue
        ahead = counts[fall + 1 : fall + 2_000]
        back = int(np.argmax(ahead != ahead[0]))
        if back and ahead[back] >= counts[fall]:  # a dropout: it carries on from where it was
            sound[fall + 1 : fall + 1 + back] = False
        elif fall and counts[fall - 1] <= ahead[0] and ahead[0] > counts[fall] / 1e9:  # a spike
            sound[fall] = False
    times, counts = times[sound], counts[sound]
    use, seconds = np.diff(counts), np.diff(times)
    if not (use > 0).any():
        return times, np.where(use < 0, np.nan, use), times[1:][use < 0]
    high_use = np.quantile((use / seconds)[use > 0], 0.9, method="lower") * seconds
    fell = use < 0
    # A dial that passes its last digit starts again at zero: 99,990 then 12 is a use of 22.
    rolled = use + 10 ** np.ceil(np.log10(np.maximum(counts[:-1], 1) + 1e-9))
    rolls = fell & (rolled <= 3 * high_use) & (counts[:-1] > 30 * high_use)
    restarts = fell & ~rolls & (counts[1:] > 0) & (counts[1:] <= 3 * high_use)
    # A counter that starts afresh each day or month does so more than once.
    restarts &= restarts.sum() >= 2
    lost = (fell & ~rolls & ~restarts) | (use > _LEAP * high_use)
    use = np.select([rolls, restarts, lost], [rolled, counts[1:], np.nan], use)
    digits = 14 - int(np.log10(max(np.abs(counts).max(), 1)))  # subtraction leaves noise below
    return times, use.round(min(digits - 1, 9)), times[1:][lost]
