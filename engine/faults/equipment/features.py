"""What the classifier sees of a building's channels."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.faults.channels import COOLING, EXHAUST_FAN, FAN, HEATING, LIGHTS, TOTAL, ZONE
from engine.faults.equipment.signatures import CYCLING, Signatures, signatures
from engine.faults.healthy.reference import Reference
from engine.faults.levels import CONDENSER, EXHAUST, FILTER, LIGHTING, THERMOSTAT, UNDERCHARGE
from engine.faults.signals import Signal
from engine.inputs.frames import Flags, Floats


class Components(NamedTuple):
    trend: Floats
    seasonal: Floats
    residual: Floats


def decompose(values: Floats, period: int = 24) -> Components:
    """The paper's classical additive decomposition. The three parts add up to `values`.

    The trend is a centred mean over one period, and the seasonal part is the mean departure from
    it at each step of the period. Gaps are passed over, and stay gaps in the residual.
    """
    known, window = np.isfinite(values), np.ones(period // 2 * 2 + 1)
    if period % 2 == 0:  # an even period is centred by taking half of the step at each end
        window[[0, -1]] = 0.5

    def smooth(series: Floats) -> Floats:
        return np.convolve(np.pad(series, period // 2, "symmetric"), window, "valid")

    share = smooth(known.astype(float))
    trend = smooth(np.where(known, values, 0.0)) / np.where(share > 1e-9, share, np.nan)
    step = np.arange(len(values)) % period
    counts = np.maximum(np.bincount(step[known], minlength=period), 1)
    pattern = np.bincount(step[known], (values - trend)[known], period) / counts
    seasonal = (pattern - pattern.mean())[step]
    return Components(trend, seasonal, values - trend - seasonal)


# What the models read: for each fault, the signs over the window in which its own stands out.

SHORTEST_DAYS = 7
FAN_PER_COOLING, FAN_PER_HEATING = f"fan per {COOLING}", f"fan per {HEATING}"
LEADS = {  # the first sign that a record has dates the fault; with the direction it moves in
    THERMOSTAT: (("room", 0), ("room busy", 0), (COOLING, 0)),
    UNDERCHARGE: ((FAN_PER_COOLING, 1), (COOLING, 1)),
    FILTER: ((FAN_PER_COOLING, 1), (FAN_PER_HEATING, 1), (f"{FAN} at full", 1)),
    CONDENSER: ((FAN_PER_COOLING, -1), (COOLING, 1)),
    EXHAUST: ((f"{EXHAUST_FAN} at full", 1),),
    LIGHTING: ((f"{LIGHTS} tail", 1), ("lights per departure", 1)),
}
_FEWEST_STEADY_HOURS = 3


def shortest_window(checked: Flags) -> int:
    """A quarter of the checked days, and from one to three weeks: a shorter rise may be chance."""
    return max(SHORTEST_DAYS, min(int(checked.sum()) // 4, 3 * SHORTEST_DAYS))


@dataclass(frozen=True, eq=False)
class Case:
    """One fault's side of a record."""

    lead: str
    window: Flags
    features: dict[str, float]


@dataclass(frozen=True, eq=False)
class Evidence:
    reference: Reference

    @cached_property
    def signs(self) -> Signatures:
        return signatures(self.reference)

    @cached_property
    def _healthy(self) -> dict[str, float]:
        reference, healthy = self.reference, self.reference.healthy
        values = dict(self.signs.traits)
        for name, signal in self.signs.signals.items():
            values[f"{name} scatter"] = signal.scatter(healthy)
        for channel in (COOLING, FAN, EXHAUST_FAN, LIGHTS, TOTAL):
            if channel in reference.days:
                values[f"{channel} daily"] = self.signs.signals[channel].scatter(healthy, 1)
        values["healthy days"] = min(int(healthy.sum()), 120)
        return values | {f"healthy {k}": v for k, v in self._season(healthy).items()}

    def case(self, fault: str) -> Case:
        reference, signals = self.reference, self.signs.signals
        leads = LEADS[fault]
        if fault == LIGHTING and self._healthy.get("lights steady hours", 0) < _FEWEST_STEADY_HOURS:
            leads = leads[1:]  # short spells, such as prayers, move with the season

        if fault == FILTER and self._healthy.get(f"fan follows {COOLING}", 1) < CYCLING:
            leads = leads[-1:]
        lead, sign = next(
            (
                (name, sign)
                for name, sign in leads
                if name in signals and signals[name].counts(reference.checked).sum() >= 3
            ),
            (TOTAL, 1),
        )
        shortest = shortest_window(reference.checked)
        window = signals[lead].fault_window(reference.healthy, reference.checked, sign, shortest)
        features = self._healthy | self._over(window)
        features["lead"] = signals[lead].over(window)
        features["lead size"] = abs(features["lead"])
        features["lead z"] = features["lead size"] / (features[f"{lead} scatter"] + 0.005)
        features["lead is"] = next((i for i, one in enumerate(LEADS[fault]) if one[0] == lead), -1)
        features["lead days"] = min(int(signals[lead].counts(window).sum()), 28)
        features["lead step"] = self._step(signals[lead], window)
        return Case(lead, window, features)

    def _step(self, signal: Signal, window: Flags) -> float:
        """The change from the last ten days before the window to its first ten: drift is slow."""
        inside = np.flatnonzero(signal.counts(window))[:10]
        known = signal.counts(self.reference.healthy | self.reference.checked)
        before = np.flatnonzero(known[: inside[0] if len(inside) else 0])[-10:]
        if not len(before) or inside[0] - before[-1] > 14:
            return np.nan
        places = np.arange(len(window))
        return signal.over(np.isin(places, inside)) - signal.over(np.isin(places, before))

    def _over(self, window: Flags) -> dict[str, float]:
        reference, days = self.reference, self.reference.days
        values = {name: signal.over(window) for name, signal in self.signs.signals.items()}
        values |= self._season(window)
        values["warmer"] = values["outdoor"] - self._healthy["healthy outdoor"]
        values["beyond"] = float(reference.beyond_k[window].mean())
        for channel in {TOTAL, COOLING} & set(days.hourly):
            chosen = window & days.known(channel)
            if chosen.any() and (usual := reference.expected[channel][chosen].mean()) > 0:
                parts = decompose(reference.departure(channel)[chosen].ravel() / usual)
                values |= {f"{channel} {n}": float(v.std()) for n, v in parts._asdict().items()}
        if ZONE in days:
            values |= self._room_quantiles(window)
        return values

    def _room_quantiles(self, window: Flags) -> dict[str, float]:
        """A unit that cannot keep up warms the room at times; an offset moves all its hours."""
        room, values = self.reference.days[ZONE], {}
        for name, hours in (("busy", self.reference.busy), (COOLING, self.signs.running[COOLING])):
            then, now = (
                np.sort(room[hours & days[:, None] & np.isfinite(room)])
                for days in (self.reference.healthy, window)
            )
            if min(len(then), len(now)) >= 20:
                old, new = (one[len(one) * np.array([1, 5, 9]) // 10] for one in (then, now))
                for label, change in zip(("low", "middle", "high"), new - old, strict=True):
                    values[f"room {name} {label}"] = float(change)
                values[f"room {name} spread"] = float(new[2] - new[0])
                values[f"healthy room {name} spread"] = float(old[2] - old[0])
        return values

    def _season(self, chosen: Flags) -> dict[str, float]:
        days = self.reference.days
        values = {"outdoor": float(days.mean_outdoor_c[chosen].mean())}
        for channel, hours in self.signs.running.items():
            values[f"{channel} hours"] = float(hours[chosen].mean())
            if channel in days and (both := chosen & days.known(channel)).any():
                values[f"{channel} share"] = float(
                    days[channel][both].sum() / days[TOTAL][both].sum()
                )
        return values
