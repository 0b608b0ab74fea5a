"""From the tracks of several files to one set of channels, with registers turned into use."""

import datetime as dt
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath

import numpy as np
import pandas as pd

from engine.inputs.frames import Flags
from engine.inputs.problems import InputError
from engine.inputs.words import counted, key, listed, some_of, words
from engine.site.series import clocks
from engine.site.series.channel import (
    DAY,
    HOUR,
    Channel,
    Clock,
    Floats,
    Source,
    Ticks,
    Track,
    check_count,
    on_the_clock,
    ticks,
    times_at,
)
from engine.site.series.clocks import keeps_standard_time
from engine.site.series.fields import spell_moment, zone_of
from engine.site.series.readings import Readings
from engine.site.series.units import INTERVAL, REGISTER, Kind, bare_name, measure_of

# Cumulative registers: telling one from interval readings, and the use between its readings.

_NAMED_A_REGISTER = re.compile(
    r"regist|cumul|accum|odomet|totali[sz]|counter|compteur|lifetime|running"
    r"|\b(cum|index|reading|read|releve|dial)\b"
)
_LEAP = 200
"""So many times the usual rate is a new meter's number, not use."""


def is_named_register(name: str) -> bool:
    return bool(_NAMED_A_REGISTER.search(" ".join(words(name))))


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
    usual = np.median(rises)
    if np.median(values) > 100 * usual and len(rises) > len(changes) / 2 and not falls:
        return True
    restarts = (values[1:] < values[:-1] / 2)[changes < 0].sum()
    counts_rows = np.ptp(rises) <= usual / 1e6 and values.max() <= usual * len(values)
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
    most = np.quantile((use / seconds)[use > 0], 0.9, method="lower") * seconds
    fell = use < 0
    rolled = use + 10 ** np.ceil(np.log10(np.maximum(counts[:-1], 1) + 1e-9))
    rolls = fell & (rolled <= 3 * most) & (counts[:-1] > 30 * most)
    restarts = fell & ~rolls & (counts[1:] > 0) & (counts[1:] <= 3 * most)
    restarts &= restarts.sum() >= 3  # a counter that starts afresh each day or month
    lost = (fell & ~rolls & ~restarts) | (use > _LEAP * most)
    use = np.select([rolls, restarts, lost], [rolled, counts[1:], np.nan], use)
    digits = 14 - int(np.log10(max(np.abs(counts).max(), 1)))  # subtraction leaves noise below
    return times, use.round(min(digits - 1, 9)), times[1:][lost]


# One track to one channel: on the building's clock, each interval once, in kWh or °C.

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


# The files of one building as one set of channels.

_NAMED = 3


class ZoneNeeded(InputError):
    """The files keep different clocks, and only the building's zone can line them up."""


def join(sources: Sequence[Source], timezone: str, units: Mapping[str, str]) -> Readings:
    """`units` are the user's corrections, by channel."""
    check_count(" with ".join(s.name for s in sources), sum(s.size for s in sources))
    zone = _zone(sources, timezone)
    channels: dict[str, Channel] = {}
    notes: list[str] = []
    for source in sources:
        notes += source.notes
        tracks = tuple(
            clocks.by_number(t, zone) if zone and t.numbered else t for t in source.tracks
        )
        if zone and keeps_standard_time(tracks, zone):
            tracks = tuple(
                replace(t, clock=Clock.STANDARD) if t.clock is Clock.LOCAL else t for t in tracks
            )
            notes.append(
                f"{source.name} reads on through the hour that the clock skips in spring, "
                "so its times were taken as standard time all year."
            )
        remarks: dict[str, list[str]] = {}
        for track in tracks:
            own_name = f"{track.name} ({PurePath(source.name).stem})"
            correction = units.get(own_name) or _correction(units, track.name)
            work = Settling(track, source.name, zone, correction)
            channel = work.channel()
            earlier = channels.get(track.name.casefold())
            merged = _merged(earlier, channel, work.notes) if earlier else channel
            if merged is None:
                merged = replace(channel, name=own_name)
                work.notes.append(f"not the same as that of another file, so named “{own_name}”")
            channels[merged.name.casefold()] = merged
            for remark in work.notes:
                remarks.setdefault(remark, []).append(f"“{track.name}”")
        notes += [
            f"{source.name}, {some_of(names, _NAMED)}: {text}." for text, names in remarks.items()
        ]
    return Readings(tuple(channels.values()), tuple(notes))


def _correction(units: Mapping[str, str], name: str) -> str:
    return units.get(name) or next((u for given, u in units.items() if means(given, name)), "")


def means(given: str, name: str) -> bool:
    """Whether a user's words name the channel: in any case, without its unit, or with `*`."""
    pattern = re.escape(given).replace(r"\*", ".*")
    same = key(given) in (key(name), key(bare_name(name)))
    return same or bool(re.fullmatch(pattern, name, re.IGNORECASE))


def _zone(sources: Sequence[Source], timezone: str) -> dt.tzinfo | None:
    if timezone:
        if zone := zone_of(timezone):
            return zone
        raise InputError(f"“{timezone}” is not a time zone. Name one like America/Toronto.")
    tracks = [(source.name, track) for source in sources for track in source.tracks]
    zones = list(dict.fromkeys(track.zone for _, track in tracks if track.zone))
    timed = {id(track.stamps): (name, track) for name, track in tracks}.values()
    clocks_kept = {
        track.clock: name
        for name, track in timed
        if track.clock is Clock.UTC or clocks.usual_step(track.stamps) < DAY
    }
    days_against_utc = zones == ["UTC"] and any(t.clock is not Clock.UTC for _, t in tracks)
    if len(clocks_kept) > 1 or days_against_utc:
        raise ZoneNeeded(
            f"{listed(dict.fromkeys(name for name, _ in tracks))} keep different clocks. To line "
            "them up, give the building's time zone (on the command line, --timezone)."
        )
    return zone_of(min(zones, key=lambda name: name == "UTC")) if zones else None


def _merged(earlier: Channel, later: Channel, notes: list[str]) -> Channel | None:
    """More of the same channel, the later file standing where they overlap. None if it is not."""
    shared, old, new = np.intersect1d(earlier.starts, later.starts, True, return_indices=True)
    values = earlier.values.to_numpy(), later.values.to_numpy()
    differ = int((~np.isclose(values[0][old], values[1][new], rtol=1e-4)).sum())
    if earlier.unit != later.unit or differ > len(shared) / 2:
        return None
    if differ:
        notes.append(f"{counted(differ, 'reading')} replaced different ones of an earlier file")
    after = np.searchsorted(later.ends, earlier.starts, "right")
    kept = np.append(later.starts, np.iinfo(np.int64).max)[after] >= earlier.ends
    starts = np.append(earlier.starts[kept], later.starts)
    order = np.argsort(starts)
    times = times_at(starts[order], later.times.tz)
    return replace(
        earlier,
        values=pd.Series(np.append(values[0][kept], values[1])[order], times, name=earlier.name),
        step=max(earlier.step, later.step),
        until=np.append(earlier.ends[kept], later.ends)[order],
        source=f"{earlier.source}, {later.source}",
    )
