"""Green Button XML: its meters' readings, and the bills that they make."""

import re
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise
from operator import attrgetter
from pathlib import Path
from statistics import median
from typing import NamedTuple
from xml.etree.ElementTree import Element

from engine.inputs.dates import date_of
from engine.inputs.problems import InputError
from engine.readers.opening import read_members
from engine.readers.xml_files import finite, parse_xml, text_at
from engine.site.bills import Bill
from engine.site.fuels import ENERGY, FUEL_OF_UNIT, WATER, kwh_per_unit
from engine.site.prices import is_possible

# Reading a feed. The codes are those of NAESB's Energy Services Provider Interface (ESPI).

MAX_BYTES = 60_000_000
_MOST_TAGS, _MOST_METERS = 4_000_000, 200
_DOLLARS = 1e-5
"""Money is in hundred-thousandths, whatever multiplies the energy."""
_UNITS = {
    "72": ("kWh", 1e-3), "169": ("therms", 1), "119": ("ft³", 1), "120": ("ft³", 1),
    "42": ("m³", 1), "166": ("m³", 1), "167": ("m³", 1), "132": ("kBtu", 1e-3),
    "31": ("MJ", 1e-6), "128": ("US gal", 1), "134": ("L", 1), "": ("", 1),
}  # fmt: skip
"""For each code of a unit: our unit, and how many of that it is."""
_COMMODITIES = {
    "1": "electricity", "2": "electricity", "7": "gas", "8": "propane", "9": WATER, "10": "steam",
    "11": WATER, "12": "hot_water", "13": "chilled_water", "14": WATER,
}  # fmt: skip
_SERVICES = {"0": "electricity", "1": "gas", "2": WATER, "4": "district_heat", "6": WATER}
_REVERSE_FLOW, _BOTH_FLOWS = "19", ("4", "20")
_RUNNING_TOTALS = ("1", "2", "3", "9")
"""Some utilities label use 1 or 9, so the values must bear it out."""
_SURELY_A_RUNNING_TOTAL = "3"
_DAY_S = 86_400
_US_DOLLARS = "80"
_ANY_PRICE = 0.05
"""Dollars a kWh. An impossible price below it is too low, and one above it too high."""


class _Reading(NamedTuple):
    start: int
    duration_s: int
    amount: float
    cost: float | None

    @property
    def end(self) -> int:
        return self.start + self.duration_s


@dataclass
class Intervals:
    """One meter's readings, in the file's order."""

    name: str
    fuel: str
    """A code of `fuels.FUELS`; `export` is electricity sent to the grid. Empty if not stated."""
    unit: str
    """A symbol for `fuels.kwh_per_unit`. Empty if not stated."""
    starts: list[int] = field(default_factory=list)
    """Seconds since 1970, UTC."""
    durations_s: list[int] = field(default_factory=list)
    amounts: list[float] = field(default_factory=list)
    costs: list[float | None] = field(default_factory=list)
    point: str = ""
    """The link of its usage point, which is one service of one fuel."""

    @property
    def rows(self) -> list[_Reading]:
        """In order, and each only once."""
        rows = zip(self.starts, self.durations_s, self.amounts, self.costs, strict=True)
        return sorted(map(_Reading._make, set(rows)), key=attrgetter("start", "duration_s"))

    def append(self, start: int, duration_s: int, amount: float, cost: float | None) -> None:
        self.starts.append(start)
        self.durations_s.append(duration_s)
        self.amounts.append(amount)
        self.costs.append(cost)


@dataclass
class GreenButton:
    meters: list[Intervals] = field(default_factory=list)
    summaries: list[Intervals] = field(default_factory=list)
    """The bills, as intervals, and readings that repeat a meter's in longer steps."""
    utc_offset_s: int | None = None
    """Of standard time."""
    summer_shift_s: int = 0
    notes: list[str] = field(default_factory=list)


def is_green_button(path: Path) -> bool:
    """Of a zip archive, whether XML is all the data that it holds."""
    if path.suffix.lower() == ".zip":
        try:
            return all(
                one.content.lstrip(b"\xef\xbb\xbf \r\n")[:1] == b"<" for one in read_members(path)
            )
        except InputError:
            return False
    return ".xml" in (suffix.lower() for suffix in path.suffixes[-2:])


def read_green_button(path: Path) -> GreenButton:
    contents = [member.content for member in read_members(path, MAX_BYTES)]
    if sum(content.count(b"<") for content in contents) > _MOST_TAGS:
        raise InputError(f"{path.name} has over {_MOST_TAGS:,} tags. Download a shorter period.")
    feed, streams = GreenButton(), []
    try:
        for content in contents:
            streams += _Document(parse_xml(content), feed).streams()
        _sort_out(streams, feed)
    except (ValueError, OverflowError, LookupError) as error:
        raise InputError(
            f"{path.name} is not Green Button XML that can be read: {error}."
        ) from error
    feed.notes = list(dict.fromkeys(feed.notes))
    if not feed.meters and not feed.summaries:
        raise InputError(" ".join([f"{path.name} holds no Green Button energy use.", *feed.notes]))
    return feed


def _seconds(text: str) -> int:
    seconds = int(text)
    if not 0 <= seconds < 2**32:
        raise ValueError(f"{text} is no time in seconds")
    return seconds


class _Stream(NamedTuple):
    """The figures of one MeterReading, or a usage point's bills, as the file labels them."""

    intervals: Intervals
    is_bills: bool = False
    accumulation: str = ""
    flow: str = ""


class _Document:
    """The entries of a feed, tied together by their links."""

    def __init__(self, root: Element, feed: GreenButton) -> None:
        self._feed, self._entries = feed, root.findall("entry") or [root]
        self._by_link = {link: one for one in self._entries for link in _links(one, "self")}
        self._types = list(root.iter("ReadingType"))
        self._streams: dict[tuple[str, str, str], _Stream] = {}
        self._owners: dict[str, dict[str, Element]] = {"UsagePoint": {}, "MeterReading": {}}
        for kind, owners in self._owners.items():
            for entry in self._entries:
                if entry.find(f"*/{kind}") is not None:
                    owners |= dict.fromkeys(_links(entry, "self") + _links(entry, "related"), entry)
        if offset := text_at(root, ".//LocalTimeParameters/tzOffset"):
            feed.utc_offset_s = int(offset)
            feed.summer_shift_s = int(text_at(root, ".//LocalTimeParameters/dstOffset") or 0)

    def streams(self) -> list[_Stream]:
        for entry in self._entries:
            if readings := list(entry.iter("IntervalReading")):
                self._add_readings(entry, readings)
            for name in ("UsageSummary", "ElectricPowerUsageSummary"):
                for summary in entry.iter(name):
                    self._add_summary(entry, summary)
        return [stream for stream in self._streams.values() if stream.intervals.starts]

    def _owner(self, entry: Element | None, kind: str) -> tuple[str, Element | None]:
        """The entry of that kind which this one belongs to, and its link: by the path of its own
        link, by a link to or from it, or as the only one."""
        owners = self._owners[kind]
        links = [link for rel in ("self", "up", "related") for link in _links(entry, rel)]
        for link in links:
            if above := re.match(rf".*/{kind}/[^/]+", link):
                return above[0], self._by_link.get(above[0])
        found = [owners[link] for link in links if link in owners and "Type" not in link]
        if found := found or (list(owners.values()) if len(set(owners.values())) == 1 else []):
            return next(iter(_links(found[0], "self")), ""), found[0]
        return "", None

    def _reading_type(self, meter: Element | None) -> Element | None:
        related = (self._by_link.get(link) for link in _links(meter, "related"))
        types = [t for one in related if one is not None for t in one.iter("ReadingType")]
        if len(types := types or self._types) > 1:
            raise ValueError("it does not say which unit its readings are in")
        return types[0] if types else None

    def _stream(
        self, link: str, owned: Element, about: Element | None, measure: Element | None
    ) -> tuple[Intervals, float] | None:
        """Where these figures go and what multiplies them. None if they are not energy use.
        `link` is their MeterReading's, and is empty for bills."""
        point_link, point = self._owner(owned, "UsagePoint")
        unit, size = _UNITS.get(code := text_at(measure, "uom"), ("", 0))
        fuel = (
            _COMMODITIES.get(text_at(about, "commodity"))
            or _SERVICES.get(text_at(point, ".//ServiceCategory/kind"))
            or FUEL_OF_UNIT.get(unit, "")
        )
        if not size or fuel == WATER or (unit and not (fuel and kwh_per_unit(fuel, unit))):
            self._feed.notes.append(f"Left out: readings that are not energy (unit code {code}).")
            return None
        flow, is_bills = text_at(about, "flowDirection"), about is not measure
        fuel = "export" if flow == _REVERSE_FLOW else fuel
        name = "-".join(dict.fromkeys(one.rpartition("/")[2] for one in (point_link, link) if one))
        new = Intervals(name, fuel, unit, point=point_link)
        stream = self._streams.setdefault(
            (link or point_link, "bills" if is_bills else fuel, unit),
            _Stream(new, is_bills, text_at(about, "accumulationBehaviour"), flow),
        )
        return stream.intervals, size * 10.0 ** int(text_at(measure, "powerOfTenMultiplier") or 0)

    def _add_readings(self, entry: Element, readings: list[Element]) -> None:
        link, meter = self._owner(entry, "MeterReading")
        kind = self._reading_type(meter)
        if found := self._stream(link, entry if meter is None else meter, kind, kind):
            for reading in readings:
                cost = text_at(reading, "cost")
                dollars = finite(cost) * _DOLLARS if cost else None
                _append(*found, reading.find("timePeriod"), text_at(reading, "value"), dollars)

    def _add_summary(self, entry: Element, summary: Element) -> None:
        use = summary.find("overallConsumptionLastPeriod")
        if use is not None and (found := self._stream("", entry, summary, use)):
            meter, size = found
            value = text_at(use, "value")
            kwh = finite(value or "0") * size * (kwh_per_unit(meter.fuel or "gas", meter.unit) or 0)
            _append(*found, summary.find("billingPeriod"), value, _paid(summary, meter.fuel, kwh))


def _links(entry: Element | None, relation: str) -> list[str]:
    links = () if entry is None else entry.findall("link")
    return [link.get("href", "") for link in links if link.get("rel") == relation]


def _paid(summary: Element, fuel: str, kwh: float) -> float | None:
    """Some utilities scale a bill as its own lines say, and not as the standard does. They are
    believed where the standard's price is one that the fuel cannot have."""
    if not (text := text_at(summary, "billLastPeriod")):
        return None
    standard = finite(text) * _DOLLARS
    lines = summary.findall("costAdditionalDetailLastPeriod/measurement")
    powers = [
        text_at(line, "powerOfTenMultiplier")
        for line in lines
        if text_at(line, "uom") == _US_DOLLARS
    ]
    stated = finite(text) * 10.0 ** int(powers[0] or 0) if powers else standard
    too_low = kwh > 0 and not is_possible(fuel, standard / kwh) and standard / kwh < _ANY_PRICE
    return stated if too_low and stated > standard else standard


def _append(
    meter: Intervals, size: float, period: Element | None, value: str, cost: float | None
) -> None:
    if value and period is not None:
        start, duration = text_at(period, "start"), text_at(period, "duration") or "0"
        meter.append(_seconds(start), _seconds(duration), round(finite(value) * size, 9), cost)


# The same energy is counted once, however often a feed gives it.


def _sort_out(streams: list[_Stream], feed: GreenButton) -> None:
    services: dict[tuple[str, str], list[_Stream]] = {}
    for stream in streams:
        services.setdefault((stream.intervals.point, stream.intervals.fuel), []).append(stream)
    for of_service in services.values():
        read, coarser = _distinct(_of_use([s for s in of_service if not s.is_bills], feed.notes))
        billed, _ = _distinct(_of_use([s for s in of_service if s.is_bills], feed.notes))
        feed.meters += read
        feed.summaries += max(billed, coarser, key=_seconds_covered)
    if len(feed.meters) > _MOST_METERS:
        raise ValueError(f"it has over {_MOST_METERS} meters")


def _of_use(streams: list[_Stream], notes: list[str]) -> list[Intervals]:
    """What was delivered. A register or a net figure serves only where there is nothing else."""
    use: list[Intervals] = []
    net: list[Intervals] = []
    registers: list[Intervals] = []
    for stream in streams:
        meter = _with_durations(stream.intervals)
        if stream.accumulation in _RUNNING_TOTALS and _only_rises(meter):
            registers.append(meter)
        elif stream.accumulation == _SURELY_A_RUNNING_TOTAL:
            notes.append("Left out: readings that are running totals.")
        else:
            (net if stream.flow in _BOTH_FLOWS else use).append(meter)
    if registers:
        given = use or net
        notes.append(
            f"{'Left out' if given else 'Read as differences'}: readings that are running totals."
        )
    if use and net:
        notes.append("Left out: net readings, beside those of what was delivered.")
    return use or net or list(map(_differences, registers))


def _with_durations(meter: Intervals) -> Intervals:
    steps = (
        [b - a for a, b in pairwise(sorted(set(meter.starts)))] if 0 in meter.durations_s else []
    )
    usual = round(median(steps)) if steps else 0
    return replace(meter, durations_s=[own or usual for own in meter.durations_s])


def _only_rises(meter: Intervals) -> bool:
    amounts = [row.amount for row in meter.rows]
    return len(amounts) > 2 and amounts == sorted(amounts) and len(set(amounts)) > 2


def _differences(register: Intervals) -> Intervals:
    """Each reading is that of its interval's end."""
    ends = {row.end: row.amount for row in register.rows}
    use = Intervals(register.name, register.fuel, register.unit, point=register.point)
    for (start, before), (end, after) in pairwise(ends.items()):
        use.append(start, end - start, round(after - before, 9), None)
    return use


def _distinct(meters: list[Intervals]) -> tuple[list[Intervals], list[Intervals]]:
    """One service's meters, and its readings of the same times in longer steps. Readings that
    follow on are one meter. In equal steps and units, other figures for the same times are another
    register, such as that of another time of use."""
    kept: list[_Run] = []
    coarser: list[Intervals] = []
    for run in sorted(map(_Run, meters), key=lambda one: (one.step, one.is_volume, one.start)):
        beside = [one for one in kept if one.overlaps(run)]
        if any(one.step < run.step for one in beside):
            coarser.append(run.meter)
        elif all(one.meter.unit == run.meter.unit for one in beside):
            like = (one for one in kept if one.meter.unit == run.meter.unit)
            same = (one for one in like if one not in beside or _repeats(one.meter, run.meter))
            if earlier := next(same, None):
                earlier.add(run)
            else:
                kept.append(run)
        if len(kept) > _MOST_METERS:
            break
    return [run.meter for run in kept], _distinct(coarser)[0] if coarser else []


class _Run:
    """A meter's readings, with the times that they reach."""

    def __init__(self, meter: Intervals) -> None:
        self.meter, self.is_volume = meter, not ENERGY.find(meter.unit)
        self.step = min(round(median(meter.durations_s)), 7 * _DAY_S)  # all bills are alike
        self.start = min(meter.starts)
        self.end = max(map(sum, zip(meter.starts, meter.durations_s, strict=True)))

    def overlaps(self, other: "_Run") -> bool:
        """Bills may share their read date."""
        shared = min(self.end, other.end) - max(self.start, other.start)
        return shared > min(other.step / 2, _DAY_S)

    def add(self, other: "_Run") -> None:
        known = set(self.meter.starts) if self.overlaps(other) else set()
        for row in (row for row in other.meter.rows if row.start not in known):
            self.meter.append(*row)
        self.start, self.end = min(self.start, other.start), max(self.end, other.end)


def _repeats(one: Intervals, other: Intervals) -> bool:
    known = dict(zip(one.starts, one.amounts, strict=True))
    pairs = zip(other.starts, other.amounts, strict=True)
    return all(known.get(start, amount) == amount for start, amount in pairs)


# Bills from a feed.

_WHOLE_DAY_S = 22 * 3600
"""A day has 23 hours when the clock goes forward."""
_LONGEST_READING_S = 1.5 * _DAY_S
"""A longer interval is a bill."""
_Period = tuple[int, int, list[_Reading]]
"""Its first day, the day after it, and its readings."""


def bills_of_feed(feed: GreenButton) -> list[Bill]:
    """For each service, the bills or the readings by month: whichever cover more time."""
    every = feed.summaries + feed.meters
    unlinked = {meter.fuel for meter in every if not meter.point}

    def service_of(meter: Intervals) -> tuple[str, str]:
        return meter.fuel, "" if meter.fuel in unlinked else meter.point

    best = []
    for service in dict.fromkeys(map(service_of, every)):
        billed = [meter for meter in feed.summaries if service_of(meter) == service]
        read = [meter for meter in feed.meters if service_of(meter) == service]
        best += max(billed, read, key=_seconds_covered)
    fuels = [meter.fuel for meter in best]
    return [
        bill
        for meter in best
        for bill in _as_bills(meter, feed.utc_offset_s, named=fuels.count(meter.fuel) > 1)
    ]


def _seconds_covered(meters: list[Intervals]) -> int:
    return max((sum(meter.durations_s) for meter in meters), default=0)


def _as_bills(meter: Intervals, offset_s: int | None, *, named: bool) -> list[Bill]:
    """Long intervals as they are; short ones by month, broken wherever a day is incomplete."""
    if not (rows := meter.rows):
        return []
    if offset_s is None:  # the first reading is taken to start at a midnight
        offset_s = (_DAY_S // 2 - rows[0].start) % _DAY_S - _DAY_S // 2
    periods = [
        (round((row.start + offset_s) / _DAY_S), round((row.end + offset_s) / _DAY_S), [row])
        for row in rows
        if row.duration_s > _LONGEST_READING_S
    ]
    periods += _by_month([row for row in rows if row.duration_s <= _LONGEST_READING_S], offset_s)
    bills = []
    for first, after, held in periods:
        costs = [row.cost for row in held if row.cost is not None]
        bill = Bill(
            fuel=meter.fuel or None,
            start=date_of(first).isoformat(),
            end=date_of(after - 1).isoformat(),
            amount=round(sum(row.amount for row in held), 6),
            unit=meter.unit or None,
            cost=round(sum(costs), 2) if len(costs) == len(held) else None,
            meter=meter.name if named else None,
        )
        bills.append(bill)
    return bills


def _by_month(rows: list[_Reading], offset_s: int) -> list[_Period]:
    """Runs of whole days within a month."""

    def day_of_its_middle(row: _Reading) -> int:
        return (row.start + row.duration_s // 2 + offset_s) // _DAY_S

    months: list[_Period] = []
    after = None
    for day, group in groupby(rows, day_of_its_middle):
        of_day = list(group)
        if sum(row.duration_s for row in of_day) >= _WHOLE_DAY_S:
            goes_on = day == after and date_of(day).day != 1
            first, _, before = months.pop() if goes_on else (day, day, [])
            after = day + 1
            months.append((first, after, before + of_day))
    return months
