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
from engine.site.series.fields import not_a_zone, spell_moment, zone_of
from engine.site.series.readings import Readings
from engine.site.series.roles import fuel_of, is_same_use
from engine.site.series.units import (
    INTERVAL,
    REGISTER,
    Kind,
    MeterUnit,
    bare_name,
    fuel_in,
    is_amount,
    is_metered,
    meter_unit,
    unit_of_correction,
)

# Cumulative registers: telling one from interval readings, and the use between its readings.

_NAMED_A_REGISTER = re.compile(
    r"regist|cumul|accum|odomet|totali[sz]|counter|compteur|lifetime|running|today|to date"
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
    most = np.quantile((use / seconds)[use > 0], 0.9, method="lower") * seconds
    fell = use < 0
    rolled = use + 10 ** np.ceil(np.log10(np.maximum(counts[:-1], 1) + 1e-9))
    rolls = fell & (rolled <= 3 * most) & (counts[:-1] > 30 * most)
    restarts = fell & ~rolls & (counts[1:] > 0) & (counts[1:] <= 3 * most)
    # A counter that starts afresh each day or month does so more than once.
    restarts &= restarts.sum() >= 2
    lost = (fell & ~rolls & ~restarts) | (use > _LEAP * most)
    use = np.select([rolls, restarts, lost], [rolled, counts[1:], np.nan], use)
    digits = 14 - int(np.log10(max(np.abs(counts).max(), 1)))  # subtraction leaves noise below
    return times, use.round(min(digits - 1, 9)), times[1:][lost]


# Points that are logged when they change.

_STATES = 10
"""A switch, a mode or a set point has at most so many levels."""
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
    return bool(changing and steady < (0.6 if len(levels) <= _STATES else 0.35))


# One track to one channel: on the building's clock, each interval once, in kWh or °C.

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
        at, skipped = (stamps, known & False) if by_wall else self._moments(stamps, step, ending)
        rows = pd.DataFrame({"at": at, "value": values, "stated": 0 if stated is None else stated})
        shown_in = None if by_wall else self.zone
        extra = skipped if self.zone else clocks.repeated_hour(at - step if ending else at)
        rows = self._once(rows[known], extra[known], adds, shown_in, register)
        starts, values = rows["at"].to_numpy(), rows["value"].to_numpy()
        if register:
            starts, ends, values = self._use(starts, values, shown_in)
        else:
            starts, ends = self._spans(starts, rows["stated"].to_numpy(), step, ending)
        if self.track.held and not track.held and len(np.unique(values)) > _STATES:
            ends = np.minimum(ends, starts + _LONGEST_HOLD)
        if by_wall and self.zone:
            starts, ends = (ticks(on_the_clock(times_at(t), self.zone)) for t in (starts, ends))
        if written_as.scale != 1 or written_as.zero:
            values = (values - written_as.zero) * written_as.scale
        if written_as.kind is Kind.POWER:
            values = values * ((ends - starts) / HOUR)
        series = pd.Series(values, times_at(starts, self.zone), name=track.name)
        written = f"{written_as.symbol} {REGISTER}".strip() if register else written_as.symbol
        length = pd.Timedelta(seconds=step)
        about = (written, self.source, track.fuel, self.track.held)
        channel = Channel(track.name, written_as.inside, series, length, ends, *about)
        if (wrong := impossible_use(values, track.name, unit, track.fuel)).any():
            self.notes.append(f"negative use, left out: {_some(starts[wrong], self.zone)}")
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
            relabelled = ~changed["at"].isin(plain["at"])  # they are the hour after, and no more
            plain, changed = pd.concat([plain, changed[relabelled]]), changed[~relabelled]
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
        return negative & False
    if (fuel_in(name, unit) or fuel) not in ("", "electricity", "solar", "export"):
        return negative
    beyond = np.asarray(values < -_FAR_BEYOND * np.nanmax(values))
    return beyond & bool(beyond.sum() <= 1 + len(values) / 50)


def _some(moments: Ticks, zone: object) -> str:
    times = times_at(np.asarray(moments[:_TIMES_NAMED]), zone).tz_localize(None)
    more = len(moments) - len(times)
    named = ", ".join(map(spell_moment, times))
    return f"{named} and {more:,} more" if more else named


# The files of one building as one set of channels.

_NAMED = 3


class ZoneNeeded(InputError):
    """The files keep different clocks, and only the building's zone can line them up."""


def join(sources: Sequence[Source], timezone: str, units: Mapping[str, str]) -> Readings:
    """`units` are the user's corrections, by channel."""
    check_count(" with ".join(s.name for s in sources), sum(s.size for s in sources))
    zone = _zone(sources, timezone)
    parts: dict[str, list[list[Channel]]] = {}
    notes: list[str] = []
    for source in sources:
        notes += source.notes
        remarks: dict[str, list[str]] = {}
        settled = []
        for track in _on_one_clock(source, zone, notes) if zone else source.tracks:
            own_name = f"{track.name} ({PurePath(source.name).stem})"
            correction = units.get(own_name) or _correction(units, track.name)
            work = ChannelBuilder(track, source.name, zone, correction)
            settled.append((work.channel(), own_name, work.notes))
        held = _held_to_the_end([channel for channel, _, _ in settled])
        for channel, (_, own_name, its_notes) in zip(held, settled, strict=True):
            if (name := _file_under(parts, channel, own_name)) != channel.name:
                its_notes.append(f"not the same as another of that name, so named “{name}”")
            for remark in its_notes:
                remarks.setdefault(remark, []).append(f"“{channel.name}”")
        notes += [
            f"{source.name}, {some_of(names, _NAMED)}: {text}." for text, names in remarks.items()
        ]
    channels = tuple(_merged(its, notes) for namesakes in parts.values() for its in namesakes)
    local = bool(timezone) or (str(zone) != "UTC" if zone else not _lag_in_summer(sources))
    return Readings(channels, tuple(dict.fromkeys(notes)), local)


def _on_one_clock(source: Source, zone: dt.tzinfo, notes: list[str]) -> list[Track]:
    """Its tracks, each known to be on the building's clock, its standard time or UTC."""
    moved: dict[tuple[int, str], Track] = {}
    tracks = []
    for track in source.tracks:
        track = clocks.by_number(track, zone) if track.numbered else track
        if (shared := (id(track.stamps), track.zone)) not in moved or track.numbered:
            moved[shared] = clocks.from_named_clock(track, zone)
        same = track.clock if track.clock is not Clock.LOCAL else moved[shared].clock
        tracks.append(replace(track, stamps=moved[shared].stamps, clock=same))
    if not clocks.keeps_standard_time(tracks, zone):
        return tracks
    notes.append(
        f"{source.name} reads on through the hour that the clock skips in spring, "
        "so its times were taken as standard time all year."
    )
    return [replace(t, clock=Clock.STANDARD) if t.clock is Clock.LOCAL else t for t in tracks]


def _lag_in_summer(sources: Sequence[Source]) -> bool:
    timed = {id(track.stamps): track for source in sources for track in source.tracks}
    return any(map(clocks.lags_in_summer, timed.values()))


def _held_to_the_end(channels: list[Channel]) -> list[Channel]:
    """A state's last entry stands until its file ends, and it takes the file's finest step."""
    filled = [channel for channel in channels if len(channel.values)]
    if not any(channel.held for channel in filled):
        return channels
    end = max(int(channel.ends[-1]) for channel in filled)
    step = max(min(channel.step for channel in filled), pd.Timedelta(minutes=1))

    def extended(channel: Channel) -> Channel:
        is_state = channel.values.nunique() <= _STATES and not channel.is_amount
        until = np.append(channel.ends[:-1], end) if is_state else channel.ends
        return replace(channel, step=step, until=until)

    return [extended(one) if one.held and len(one.values) else one for one in channels]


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
        raise InputError(not_a_zone(timezone))
    tracks = [(source.name, track) for source in sources for track in source.tracks]
    zoned = [t for _, t in tracks if t.zone and not clocks.is_abbreviation(t.zone)]
    if named := {t.zone for t in zoned if t.clock is Clock.LOCAL and not t.zone.startswith("UTC")}:
        return zone_of(min(named))
    zones = sorted({track.zone for track in zoned})
    timed = {id(track.stamps): (name, track) for name, track in tracks}.values()
    clocks_kept = {
        Clock.UTC if track.zone.startswith("UTC") else track.clock: name
        for name, track in timed
        if track.clock is Clock.UTC or clocks.usual_step(track.stamps) < DAY
    }
    days_against_utc = zones == ["UTC"] and any(
        t.clock is not Clock.UTC and t.zone != "UTC" for _, t in tracks
    )
    if len(clocks_kept) > 1 or days_against_utc:
        raise ZoneNeeded(
            f"{listed(dict.fromkeys(name for name, _ in tracks))} keep different clocks. To line "
            "them up, give the building's town or time zone (on the command line, --timezone)."
        )
    # Rules for summer time say more than an offset, and an offset more than UTC.
    return zone_of(min(zones, key=lambda z: (z == "UTC", z.startswith("UTC")))) if zones else None


def _file_under(parts: dict[str, list[list[Channel]]], channel: Channel, own_name: str) -> str:
    """Puts it with the other parts of its meter, and gives the name that it then has."""
    namesakes = parts.setdefault(channel.name.casefold(), [])
    for its in namesakes:
        if all(_is_same_meter(part, channel) for part in its):
            its.append(channel)
            return channel.name
    name = own_name if namesakes else channel.name
    if any(its[0].name == name for its in namesakes):
        name = f"{own_name} {len(namesakes)}"
    namesakes.append([replace(channel, name=name)])
    return name


def _differing(one: Channel, other: Channel) -> tuple[Ticks, int]:
    """The times at which both have a reading and disagree, and how many times they share."""
    shared, ours, theirs = np.intersect1d(one.starts, other.starts, True, return_indices=True)
    agree = np.isclose(one.values.to_numpy()[ours], other.values.to_numpy()[theirs], rtol=1e-4)
    return shared[~agree], len(shared)


def _is_same_meter(one: Channel, other: Channel) -> bool:
    """Of one unit and fuel, and mostly agreeing wherever they overlap."""
    fuels = {fuel_of(one), fuel_of(other)} - {""}
    if one.unit != other.unit or len(fuels) > 1:
        return False
    if not len(one.values) or not len(other.values):
        return True
    if one.ends[-1] <= other.starts[0] or other.ends[-1] <= one.starts[0]:
        return True
    differing, shared = _differing(one, other)
    if one.step != other.step and one.is_amount and shared:
        return is_same_use(one, other)
    return len(differing) <= shared / 2


def _merged(parts: list[Channel], notes: list[str]) -> Channel:
    """One channel from several files, whatever their order. Where they overlap the finer readings
    stand, then those of the file that reaches later, which may have been revised."""
    if len(filled := [part for part in parts if len(part.values)]) < 2:
        return replace(filled[0], name=parts[0].name) if filled else parts[0]

    def precedence(part: Channel) -> tuple[pd.Timedelta, int]:
        return -part.step, int(part.ends[-1])

    filled.sort(key=precedence)
    whole, disputed = filled[0], []
    for number, part in enumerate(filled[1:], 1):
        rivals = [other for other in filled[:number] if precedence(other) == precedence(part)]
        disputed += [_differing(other, part)[0] for other in rivals]
        if not rivals and whole.step == part.step and (count := len(_differing(whole, part)[0])):
            replaced = f"{counted(count, 'reading')} replaced different ones of an earlier file"
            notes.append(f"{part.source}, “{part.name}”: {replaced}.")
        whole = _overlaid(whole, part)
    if disputed and len(times := np.unique(np.concatenate(disputed))):
        when = _some(times, whole.times.tz)
        notes.append(f"“{parts[0].name}”: its files differ, so these were left out: {when}.")
        whole = whole.keeping(~np.isin(whole.starts, times))
    source = ", ".join(dict.fromkeys(part.source for part in parts))
    fuel = next((part.fuel for part in parts if part.fuel), "")
    return replace(whole, name=parts[0].name, source=source, fuel=fuel)


def _overlaid(under: Channel, over: Channel) -> Channel:
    """`under` keeps the readings that touch none of `over`. Those that `over` covers only in part
    stand in its place, so that no energy is lost at its edges."""
    if over.step < under.step and over.is_amount:
        edges = np.column_stack([under.starts, under.ends]).ravel()
        in_part = np.isnan(over.between(edges, summed=True)[::2])
        over = over.keeping(_clear_of(over, under.keeping(in_part)))
    kept = _clear_of(under, over)
    starts = np.append(under.starts[kept], over.starts)
    order = np.argsort(starts)
    values = np.append(under.values.to_numpy()[kept], over.values.to_numpy())[order]
    return replace(
        under,
        values=pd.Series(values, times_at(starts[order], over.times.tz), name=under.values.name),
        step=max(under.step, over.step) if kept.any() else over.step,
        until=np.append(under.ends[kept], over.ends)[order],
    )


def _clear_of(channel: Channel, other: Channel) -> Flags:
    after = np.searchsorted(other.ends, channel.starts, "right")
    return np.asarray(np.append(other.starts, np.iinfo(np.int64).max)[after] >= channel.ends)
