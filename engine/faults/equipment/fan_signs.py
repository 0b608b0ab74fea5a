"""While a unit runs, its compressor (or heater) and its fan draw power in a fixed ratio.

That ratio hardly depends on the load, so it holds in weather that the healthy period never had.
It can be read only in the hours when the fan stops with the compressor.
"""

from collections.abc import Mapping

import numpy as np

from engine.faults.channels import COOLING, FAN, HEATING, OUTDOOR
from engine.faults.healthy.reference import Reference
from engine.faults.signals import Signal
from engine.inputs.frames import Flags, Floats

FEWEST_HOURS = 30
CYCLING = 0.65
"""A fan that follows the compressor at least this closely runs only when the compressor does."""
_DRAW_PER_K = 0.011  # a running compressor's power, as the outdoor air warms


def fan_signs(
    reference: Reference, running: Mapping[str, Flags]
) -> tuple[dict[str, Signal], dict[str, float]]:
    """The change in the fan's energy for each kWh of cooling and of heating, and its traits."""
    days, healthy, full = reference.days, reference.healthy[:, None], reference.at_full(FAN)
    fan, signals = days[FAN], {}
    top = fan[full & healthy & np.isfinite(fan)]
    traits = {"fan unsteady": float(top.std() / max(top.mean(), 1e-9))}
    spare = ~(full | np.roll(full, 1, axis=1) | np.roll(full, -1, axis=1))
    for channel, other in ((COOLING, HEATING), (HEATING, COOLING)):
        if channel not in days:
            continue
        hours = running[channel] & (fan > 0)
        if other in days:
            hours &= ~(days[other] > 0.05 * days[channel])
        warmth = np.clip(days[OUTDOOR], 18, 46) * (channel == COOLING)
        power = days[channel] * np.exp(-_DRAW_PER_K * warmth)
        at_full, overall, in_spare = (
            _follows(fan[chosen], power[chosen], reference.expected[channel][chosen])
            for chosen in (hours & healthy & part for part in (full, True, spare))
        )
        follows = traits[f"fan follows {channel}"] = overall if np.isnan(at_full) else at_full
        if not follows > CYCLING:
            hours, follows = (
                hours & spare,
                in_spare,
            )  # it may still cycle while the building is shut
        if follows > CYCLING:
            signals[f"fan per {channel}"] = _ratio(fan, power, warmth, hours, hours & healthy)
    return signals, traits


def _follows(fan: Floats, power: Floats, expected: Floats) -> float:
    """1 when the fan's energy is in proportion to the compressor's, 0 when it stays the same.

    Hours are sorted by what was expected of them, so that noise does not do the sorting.
    """
    if len(fan) < FEWEST_HOURS:
        return np.nan
    low, high = np.array_split(np.argsort(expected), 2)
    rise = np.log(power[high].mean() / power[low].mean())
    return float(np.log(fan[high].mean() / fan[low].mean()) / rise) if rise > 0.05 else np.nan


def _ratio(fan: Floats, power: Floats, warmth: Floats, hours: Flags, fitted: Flags) -> Signal:
    """The unit's own response to warm air corrects the usual one, as far as it is known."""
    logs, weights = np.log(power[fitted] / fan[fitted]), fan[fitted] / fan[fitted].mean()
    spread = warmth[fitted] - np.average(warmth[fitted], weights=weights)
    slope = (weights * spread) @ logs / ((weights * spread) @ spread + 3 * len(logs))
    power = power * np.exp(-np.clip(slope, -0.008, 0.008) * warmth)
    implied = power * fan[fitted].sum() / power[fitted].sum()
    return Signal.of(np.where(hours, fan - implied, 0), np.where(hours, implied, 0))
