"""From one track to one channel: on the building's clock, each interval once, in kWh or °C."""

import datetime as dt
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from engine.inputs.frames import Flags
from engine.inputs.problems import InputError
from engine.inputs.words import counted, words
from engine.site.series import clocks
from engine.site.series.channel import (
    DAY,
    HOUR,
    MOST_STATES,
    Channel,
    Clock,
    Floats,
    Ticks,
    Track,
    on_the_clock,
    ticks,
    times_at,
)
from engine.site.series.fields import spell_moment
from engine.site.series.registers import is_named_register, is_register, use_between
from engine.site.series.units import (
    INTERVAL,
    REGISTER,
    Kind,
    MeterUnit,
    fuel_in,
    is_amount,
    is_metered,
    meter_unit,
    unit_of_correction,
)

# Points that are logged when they change.

_SETBACK_LEVELS = 3
"""A scheduled set point: occupied, standby and unoccupied."""
_LONGEST_HOLD = 12 * HOUR
"""A sensor that has not moved for longer has more likely stopped logging."""
_READINGS_JUDGED = 2_000


def is_logged_on_change(stamps: Ticks, values: Floats) -> bool:
    """Its entries come at no steady pace, and each differs from the one before."""
    if len(values) < 3:
        return False
    order = np.argsort(stamps[:_READINGS_JUDGED], kind="stable")
    gaps, values = np.diff(stamps[order]), values[order]
    usual = np.sort(gaps)[len(gaps) // 2]
    steady = np.mean(np.abs(gaps - usual) <= usual / 5)
    changing = np.mean(np.diff(values) != 0) >= 0.9
    levels = np.unique(values)
    if np.isin(levels, (0, 1)).all():
        return bool((changing and usual > HOUR) or steady < 0.5)
    if changing and len(levels) <= _SETBACK_LEVELS < len(values) / 2 and 2 * HOUR < usual < DAY:
        return True
    if len(values) < _FEW or usual >= DAY:
        return False
    return bool(changing and steady < (0.6 if len(levels) <= MOST_STATES else 0.35))


# The work on one track.

_FEW = 12
"""Fewer readings than this show no pattern of their own."""
_TIMES_NAMED = 3
_FAR_BEYOND = 3
"""Times the highest reading: a rare export beyond it is a fault of the meter."""


@dataclass
class ChannelBuilder:
    """The work on one track. Its notes are about “the channel”, so that like ones can be joined."""

    track: Track
    source: str
    zone: dt.tzinfo | None
    correction: str = ""
    """A unit, `register` or `interval`, or a unit and one of those words."""
    notes: list[str] = field(default_factory=list)

    def channel(self) -> Channel:
        track = self.track
        unit = unit_of_correction(self.correction) or track.unit
        written_as = meter_unit(unit)
        known = ~np.isnan(track.values)
        order = clocks.in_file_order(track.stamps)
        stamps, values, known = track.stamps[order], track.values[order], known[order]
        stated = None if track.lengths is None else track.lengths[order]
        register = self._is_register(written_as.kind, unit, stamps[known], values[known])
        if not (register or track.held or is_amount(unit) or stated is not None):
            held = is_logged_on_change(stamps[known], values[known])
            self.track = replace(track, held=held)
        evenly = known.sum() > 2 and np.ptp(np.diff(stamps[known][:_FEW])) == 0
        paced = stamps[known] if evenly or known.sum() >= _FEW else stamps
        step = self._step(paced, stated, written_as.kind)
        if step >= DAY and _is_billing_demand(track.name, written_as) and not self.correction:
            written_as = meter_unit(f"{written_as.symbol} at an instant")
        adds = not register and written_as.kind in (Kind.ENERGY, Kind.POWER, Kind.AMOUNT)
        ending = track.ending and not register
        # Days keep to the wall clock until the end, so that each starts at midnight.
        by_wall = not self.zone or (step >= DAY and track.clock is not Clock.UTC)
        at, skipped = (
            (stamps, np.zeros_like(known)) if by_wall else self._moments(stamps, step, ending)
        )
        rows = pd.DataFrame({"at": at, "value": values, "stated": 0 if stated is None else stated})
        shown_in = None if by_wall else self.zone
        extra = skipped if self.zone else clocks.repeated_hour(at - step if ending else at)
        rows = self._once(rows[known], extra[known], adds, shown_in, register)
        starts, values = rows["at"].to_numpy(), rows["value"].to_numpy()
        if register:
            starts, ends, values = self._use(starts, values, shown_in)
        else:
            starts, ends = self._spans(starts, rows["stated"].to_numpy(), step, ending)
        if self.track.held and not track.held and len(np.unique(values)) > MOST_STATES:
            ends = np.minimum(ends, starts + _LONGEST_HOLD)
        if by_wall and self.zone:
            starts, ends = (ticks(on_the_clock(times_at(t), self.zone)) for t in (starts, ends))
        if written_as.scale != 1 or written_as.zero:
            values = (values - written_as.zero) * written_as.scale
        if written_as.kind is Kind.POWER:
            values = values * ((ends - starts) / HOUR)
        series = pd.Series(values, times_at(starts, self.zone), name=track.name)
        written = f"{written_as.symbol} {REGISTER}".strip() if register else written_as.symbol
        channel = Channel(
            track.name,
            written_as.inside,
            series,
            pd.Timedelta(seconds=step),
            until=ends,
            written_in=written,
            source=self.source,
            fuel=track.fuel,
            held=self.track.held,
        )
        if (wrong := impossible_use(values, track.name, unit, track.fuel)).any():
            self.notes.append(f"negative use, left out: {some_times(starts[wrong], self.zone)}")
            return channel.keeping(~wrong)
        return channel

    def _step(self, stamps: Ticks, stated: Ticks | None, kind: Kind) -> int:
        if stated is not None and len(stated):
            middle = int(np.sort(stated)[len(stated) // 2])
            return DAY if abs(middle - DAY) <= HOUR else middle
        step = clocks.usual_step(stamps)
        if not step and kind is Kind.POWER and not self.track.held:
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
        shift = step if ending and clocks.stamped_by_start(stamps, step, self.zone) else 0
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
            when = some_times(plain["at"][clash].to_numpy()[:1], zone)
            raise InputError(
                f"{self.source}: “{self.track.name}” has different readings for the same times, "
                f"from {when} on. If the file holds several meters, name them in a column headed "
                "Meter."
            )
        if clash.any():
            when = some_times(plain["at"][clash].unique(), zone)
            self.notes.append(f"different readings for one time, all left out: {when}")
        plain = plain[~clash]
        if self.zone:
            relabelled = ~changed["at"].isin(plain["at"])  # they are the hour after, and no more
            plain, changed = pd.concat([plain, changed[relabelled]]), changed[~relabelled]
            changed = changed[changed["value"] != 0]
            if len(changed):
                fate = "added to the hour after" if adds else "left out"
                self.notes.append(
                    f"readings in the hour that the clock skipped, {fate}: "
                    f"{some_times(changed['at'].to_numpy()[:1], zone)}"
                )
            changed = changed if adds else changed[:0]
        elif len(changed):
            when = some_times(changed["at"].to_numpy()[:1], None)
            self.notes.append(
                f"the clock repeats an hour at {when}, and "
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
            self.notes.append(
                f"reset or replaced, the use unknown, before {some_times(resets, zone)}"
            )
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


def _is_billing_demand(name: str, written_as: MeterUnit) -> bool:
    """Given for a day or a month, demand is the peak unless it is called the mean."""
    said = set(words(name))
    return (
        written_as.kind is Kind.POWER and "demand" in said and not said & {"avg", "average", "mean"}
    )


def _rises_unevenly(values: Floats) -> bool:
    """For so long, and with so few falls, that it is no sensor and no count of rows."""
    changes = np.diff(values)
    return (changes < 0).sum() <= 2 and len(np.unique(changes.round(6))) > 4 * _FEW


def impossible_use(values: Floats, name: str, unit: str, fuel: str = "") -> Flags:
    """Negative readings of a meter. Only electricity flows both ways, and a site does not now and
    then send out several times the most that it ever draws."""
    negative = np.asarray(values < 0)
    if not negative.any() or not is_metered(unit) or negative.sum() >= (values > 0).sum():
        return np.zeros_like(negative)
    if (fuel_in(name, unit) or fuel) not in ("", "electricity", "solar", "export"):
        return negative
    beyond = np.asarray(values < -_FAR_BEYOND * np.nanmax(values))
    return beyond & bool(beyond.sum() <= 1 + len(values) / 50)


def some_times(moments: Ticks, zone: object) -> str:
    times = times_at(np.asarray(moments[:_TIMES_NAMED]), zone).tz_localize(None)
    more = len(moments) - len(times)
    named = ", ".join(map(spell_moment, times))
    return f"{named} and {more:,} more" if more else named
