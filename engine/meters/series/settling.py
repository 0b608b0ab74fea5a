"""One track to one channel: on the building's clock, each interval once, in kWh or °C."""

import datetime as dt
import re
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from engine.inputs.frames import Flags
from engine.inputs.problems import InputError
from engine.inputs.words import counted
from engine.meters.series import clocks
from engine.meters.series.channel import (
    DAY,
    HOUR,
    Channel,
    Floats,
    Ticks,
    on_the_clock,
    ticks,
    times_at,
)
from engine.meters.series.fields import spell_moment
from engine.meters.series.registers import is_named_register, is_register, use_between
from engine.meters.series.tracks import Clock, Track
from engine.meters.series.units import INTERVAL, REGISTER, Kind, measure_of

_FEW = 12
_TIMES_NAMED = 3


@dataclass
class Settling:
    """The work on one track. Its notes are about “the channel”, so that like ones can be joined."""

    track: Track
    source: str
    zone: dt.tzinfo | None
    correction: str = ""
    """A unit, `register` or `interval`, or a unit and one of those words."""
    notes: list[str] = field(default_factory=list)

    def channel(self) -> Channel:
        track = self.track
        unit = re.sub(rf"\s*\b({REGISTER}|{INTERVAL})$", "", self.correction) or track.unit
        measure = measure_of(unit)
        known = ~np.isnan(track.values)
        order = slice(None, None, -1 if _runs_backwards(track.stamps) else 1)
        stamps, values, known = track.stamps[order], track.values[order], known[order]
        stated = None if track.lengths is None else track.lengths[order]
        step = self._step(stamps[known] if known.sum() >= _FEW else stamps, stated, measure.kind)
        register = self._is_register(measure.kind, unit, stamps[known], values[known])
        adds = not register and measure.kind in (Kind.ENERGY, Kind.POWER, Kind.AMOUNT)
        ending = track.ending and not register
        # Days keep to the wall clock until the end, so that each starts at midnight.
        by_wall = not self.zone or (step >= DAY and track.clock is not Clock.UTC)
        at, skipped = (stamps, known & False) if by_wall else self._moments(stamps, step, ending)
        rows = pd.DataFrame({"at": at, "value": values, "stated": 0 if stated is None else stated})
        shown_in = None if by_wall else self.zone
        extra = skipped if self.zone else clocks.repeated_hour(at - step * ending)
        rows = self._once(rows[known], extra[known], adds, shown_in, register)
        starts, values = rows["at"].to_numpy(), rows["value"].to_numpy()
        if register:
            starts, ends, values = self._use(starts, values, shown_in)
        else:
            starts, ends = self._spans(starts, rows["stated"].to_numpy(), step, ending)
        if by_wall and self.zone:
            starts, ends = (ticks(on_the_clock(times_at(t), self.zone)) for t in (starts, ends))
        if measure.scale != 1 or measure.zero:
            values = (values - measure.zero) * measure.scale
        if measure.kind is Kind.POWER:
            values = values * ((ends - starts) / HOUR)
        series = pd.Series(values, times_at(starts, self.zone), name=track.name)
        written = f"{measure.symbol} {REGISTER * register}".strip()
        length = pd.Timedelta(seconds=step)
        return Channel(track.name, measure.inside, series, length, ends, written, self.source)

    def _step(self, stamps: Ticks, stated: Ticks | None, kind: Kind) -> int:
        if stated is not None and len(stated):
            middle = int(np.sort(stated)[len(stated) // 2])
            return DAY if abs(middle - DAY) <= HOUR else middle
        step = clocks.usual_step(stamps)
        if not step and kind is Kind.POWER:
            raise InputError(
                f"{self.source}: “{self.track.name}” has one reading of power, "
                "so its interval and its energy are not known."
            )
        return HOUR // 4 if self.track.held else step or HOUR

    def _is_register(self, kind: Kind, unit: str, stamps: Ticks, values: Floats) -> bool:
        if self.correction.endswith((REGISTER, INTERVAL)):
            return self.correction.endswith(REGISTER) and kind not in (Kind.POWER, Kind.TEMPERATURE)
        name = self.track.name
        unmarked = not unit and (is_named_register(name) or _rises_unevenly(values))
        could_be = unmarked or kind in (Kind.ENERGY, Kind.AMOUNT)
        if not could_be or (self.track.lengths is not None and not is_named_register(name)):
            return False
        shuffled = (np.diff(stamps) < -HOUR).any()
        return is_register(name, values[np.argsort(stamps, kind="stable")] if shuffled else values)

    def _moments(self, stamps: Ticks, step: int, ending: bool) -> tuple[Ticks, Flags]:
        assert self.zone
        if self.track.clock is not Clock.LOCAL:
            in_utc = self.track.clock is Clock.UTC
            offset = 0 if in_utc else clocks.standard_offset(self.zone, stamps)
            return stamps - offset, np.zeros(len(stamps), bool)
        shift = step * (ending and clocks.stamped_by_start(stamps, step, self.zone))
        at, skipped = clocks.moments(stamps - shift, self.zone)
        return at + shift, skipped

    def _once(
        self, rows: pd.DataFrame, extra: Flags, adds: bool, zone: object, register: bool
    ) -> pd.DataFrame:
        """One row for each time. `extra` rows come of a clock change, and their energy is kept."""
        if not extra.any() and (np.diff(rows["at"].to_numpy()) > 0).all():
            return rows
        if self.track.held:  # of several changes within a second, the last one stands
            return rows.drop_duplicates("at", keep="last").sort_values("at")
        changed, plain = rows[extra], rows[~extra].drop_duplicates(["at", "value"])
        if copies := len(rows) - len(changed) - len(plain):
            self.notes.append(f"{counted(copies, 'reading')} written twice, counted once")
        clash = plain["at"].duplicated(keep=False)
        if clash.sum() > max(_FEW, len(plain) / 2):
            raise InputError(
                f"{self.source}: “{self.track.name}” has different readings for the same times, "
                f"from {_some(plain['at'][clash].to_numpy()[:1], zone)} on. If the file holds "
                "several meters, name them in a column headed Meter."
            )
        if clash.any():
            when = _some(plain["at"][clash].unique(), zone)
            self.notes.append(f"different readings for one time, all left out: {when}")
        plain = plain[~clash]
        if self.zone:
            changed = changed[changed["value"] != 0]
            if len(changed):
                fate = "added to the hour after" if adds else "left out"
                self.notes.append(
                    f"readings in the hour that the clock skipped, {fate}: "
                    f"{_some(changed['at'].to_numpy()[:1], zone)}"
                )
            changed = changed if adds else changed[:0]
        elif len(changed):
            self.notes.append(
                f"the clock repeats an hour at {_some(changed['at'].to_numpy()[:1], None)}, and "
                f"its two passes are {'added' if adds else 'taken as one'}. Give the time zone "
                "to keep them apart (on the command line, --timezone)"
            )
        how = "sum" if adds else "first" if register else "mean"
        joined = pd.concat([plain, changed]).groupby("at", as_index=False)
        return joined.agg({"value": how, "stated": "first"})

    def _use(self, times: Ticks, counts: Floats, zone: object) -> tuple[Ticks, Ticks, Floats]:
        times, use, resets = use_between(times, counts)
        self.notes.append("a cumulative register, turned into the use between its readings")
        if len(resets):
            self.notes.append(f"reset or replaced, the use unknown, before {_some(resets, zone)}")
        known = ~np.isnan(use)
        return times[:-1][known], times[1:][known], use[known]

    def _spans(self, at: Ticks, stated: Ticks, step: int, ending: bool) -> tuple[Ticks, Ticks]:
        if not len(at):
            return at, at
        if ending:
            lengths = stated if stated.all() else clocks.lengths_after(-at[::-1], step)[::-1]
            return np.maximum(at - lengths, np.append(at[0] - lengths[0], at[:-1])), at
        if self.track.held:
            return at, np.append(at[1:], at[-1] + step)
        lengths = stated if stated.all() else clocks.lengths_after(at, step)
        return at, np.minimum(at + lengths, np.append(at[1:], at[-1] + lengths[-1]))


def _rises_unevenly(values: Floats) -> bool:
    """For so long, and with so few falls, that it is no sensor and no count of rows."""
    changes = np.diff(values)
    return (changes < 0).sum() <= 2 and len(np.unique(changes.round(6))) > 4 * _FEW


def _runs_backwards(stamps: Ticks) -> bool:
    return bool(np.sign(np.diff(stamps)).sum() < 0)


def _some(moments: Ticks, zone: object) -> str:
    times = times_at(np.asarray(moments[:_TIMES_NAMED]), zone).tz_localize(None)
    more = len(moments) - len(times)
    return ", ".join(map(spell_moment, times)) + f" and {more:,} more" * (more > 0)
