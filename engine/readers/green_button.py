"""Green Button XML: its meters' readings, and the bills that they make."""

import re
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from engine.inputs.dates import date_of
from engine.inputs.problems import InputError
from engine.site.bills import Bill
from engine.site.fuels import FUEL_OF_UNIT

# Green Button XML (NAESB ESPI): interval readings and bill summaries.

MAX_BYTES = 60_000_000
_MOST_TAGS, _MOST_METERS = 4_000_000, 200
_COST_PARTS = 100_000
"""Money is in hundred-thousandths, whatever multiplies the energy."""
_UNITS = {
    "72": ("kWh", 1e-3), "169": ("therms", 1), "119": ("ft³", 1), "42": ("m³", 1),
    "132": ("kBtu", 1e-3), "31": ("MJ", 1e-6),
}  # fmt: skip
_COMMODITIES = {"1": "electricity", "2": "electricity", "7": "gas", "8": "propane", "9": "water"}
_SERVICES = {"0": "electricity", "1": "gas", "2": "water"}
_REVERSE_FLOW, _RUNNING_TOTAL = "19", "3"


@dataclass
class Intervals:
    """One meter's readings, in the file's order."""

    name: str
    fuel: str
    """A code of `fuels.FUELS`; `export` is electricity sent to the grid."""
    unit: str
    """A symbol for `fuels.kwh_per_unit`."""
    starts: list[int] = field(default_factory=list)
    """Seconds since 1970, UTC."""
    durations_s: list[int] = field(default_factory=list)
    amounts: list[float] = field(default_factory=list)
    costs: list[float | None] = field(default_factory=list)


@dataclass
class GreenButton:
    meters: list[Intervals] = field(default_factory=list)
    summaries: list[Intervals] = field(default_factory=list)
    """The bills, as intervals."""
    utc_offset_s: int | None = None
    """Of standard time."""
    summer_shift_s: int = 0
    notes: list[str] = field(default_factory=list)


def is_green_button(path: Path) -> bool:
    return ".xml" in (suffix.lower() for suffix in path.suffixes[-2:])


class _Builder(ElementTree.TreeBuilder):
    def doctype(self, name: str, public: str, system: str) -> None:
        raise ElementTree.ParseError("it declares a DOCTYPE, whose entities could expand hugely")


def read_green_button(path: Path) -> GreenButton:
    from engine.readers.opening import read_content  # the window starts without the file readers

    content = read_content(path, MAX_BYTES)
    if content.count(b"<") > _MOST_TAGS:
        raise InputError(f"{path.name} has over {_MOST_TAGS:,} tags. Download a shorter period.")
    try:
        parser = ElementTree.XMLParser(target=_Builder())
        for start in range(0, len(content), 4096):  # in pieces, so that a DOCTYPE stops it at once
            parser.feed(content[start : start + 4096])
        feed = _Feed(parser.close()).read()
    except (ElementTree.ParseError, ValueError, OverflowError, LookupError) as error:
        raise InputError(
            f"{path.name} is not Green Button XML that can be read: {error}."
        ) from error
    if not feed.meters and not feed.summaries:
        raise InputError(" ".join([f"{path.name} holds no Green Button energy use.", *feed.notes]))
    return feed


def _text(element: Element | None, path: str) -> str:
    return "" if element is None else element.findtext(path, "").strip()


def _check_count(meters: int) -> None:
    if meters >= _MOST_METERS:
        raise ValueError(f"it has over {_MOST_METERS} meters")


def _seconds(text: str) -> int:
    seconds = int(text)
    if not 0 <= seconds < 2**32:
        raise ValueError(f"{text} is no time in seconds")
    return seconds


class _Feed:
    """The entries of a feed, tied together by their links."""

    def __init__(self, root: Element) -> None:
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
        self._entries = root.findall("entry") or [root]
        self._root = root
        self._types: dict[str, Element] = {}
        self._feed = GreenButton()
        self._by_link = {self._link(entry): entry for entry in self._entries}

    @staticmethod
    def _link(entry: Element) -> str:
        link = entry.find("link[@rel='self']")
        return "" if link is None else link.get("href", "")

    def read(self) -> GreenButton:
        feed = self._feed
        if offset := _text(self._root, ".//LocalTimeParameters/tzOffset"):
            feed.utc_offset_s = int(offset)
            feed.summer_shift_s = int(_text(self._root, ".//LocalTimeParameters/dstOffset") or 0)
        for entry in self._entries:
            if readings := list(entry.iter("IntervalReading")):
                self._add_readings(entry, readings)
            for name in ("UsageSummary", "ElectricPowerUsageSummary"):
                for summary in entry.iter(name):
                    self._add_summary(entry, summary)
        feed.notes = list(dict.fromkeys(feed.notes))
        return feed

    def _above(self, entry: Element, kind: str) -> str:
        """The link of the entry of that kind which this one belongs to."""
        found = re.match(rf".*/{kind}/[^/]+", self._link(entry))
        return found[0] if found else ""

    def _reading_type(self, meter_link: str) -> Element:
        owner = self._by_link.get(meter_link)
        links = owner.findall("link") if owner is not None else []
        related = (self._by_link.get(link.get("href", "")) for link in links)
        types = [t for one in related if one is not None for t in one.iter("ReadingType")]
        types = types or list(self._root.iter("ReadingType"))
        if len(types) != 1:
            raise ValueError("it does not say which unit its readings are in")
        return types[0]

    def _meter(
        self, among: list[Intervals], entry: Element, about: Element, measure: Element, link: str
    ) -> tuple[Intervals, float] | None:
        """Where these figures go and what multiplies them. None if they are not energy use."""
        point = self._by_link.get(self._above(entry, "UsagePoint"))
        unit, size = _UNITS.get(code := _text(measure, "uom"), ("", 0))
        fuel = (
            _COMMODITIES.get(_text(about, "commodity"))
            or _SERVICES.get(_text(point, ".//ServiceCategory/kind"))
            or FUEL_OF_UNIT.get(unit)
        )
        if not unit or not fuel or fuel == "water":
            self._feed.notes.append(f"Left out: readings that are not energy (unit code {code}).")
            return None
        if _text(about, "accumulationBehaviour") == _RUNNING_TOTAL:
            self._feed.notes.append("Left out: readings that are running totals.")
            return None
        fuel = "export" if _text(about, "flowDirection") == _REVERSE_FLOW else fuel
        name = "-".join(re.findall(r"/(?:UsagePoint|MeterReading)/([^/]+)", link))
        meter = next((m for m in among if (m.name, m.fuel, m.unit) == (name, fuel, unit)), None)
        if meter is None:
            _check_count(len(among))
            among.append(meter := Intervals(name, fuel, unit))
        return meter, size * 10.0 ** int(_text(measure, "powerOfTenMultiplier") or 0)

    def _add_readings(self, entry: Element, readings: list[Element]) -> None:
        if (link := self._above(entry, "MeterReading")) not in self._types:
            _check_count(len(self._types))
            self._types[link] = self._reading_type(link)
        kind = self._types[link]
        if found := self._meter(self._feed.meters, entry, kind, kind, link):
            for reading in readings:
                period, cost = reading.find("timePeriod"), _text(reading, "cost")
                _append(*found, period, _text(reading, "value"), cost)

    def _add_summary(self, entry: Element, summary: Element) -> None:
        use, link = summary.find("overallConsumptionLastPeriod"), self._above(entry, "UsagePoint")
        if use is not None and (
            found := self._meter(self._feed.summaries, entry, summary, use, link)
        ):
            period, cost = summary.find("billingPeriod"), _text(summary, "billLastPeriod")
            _append(*found, period, _text(use, "value"), cost)


def _append(meter: Intervals, size: float, period: Element | None, value: str, cost: str) -> None:
    if value and period is not None:
        meter.starts.append(_seconds(_text(period, "start")))
        meter.durations_s.append(_seconds(_text(period, "duration")))
        meter.amounts.append(round(_finite(value) * size, 9))
        meter.costs.append(_finite(cost) / _COST_PARTS if cost else None)


def _finite(text: str) -> float:
    if not abs(number := float(text)) < 1e18:
        raise ValueError(f"{text} is no reading")
    return number


# Bills from a Green Button feed.

_DAY_S = 86_400
_WHOLE_DAY_S = 22 * 3600
_Row = tuple[int, int, float, float | None]


def bills_of_feed(feed: GreenButton) -> list[Bill]:
    """For each fuel, the summaries or the readings by month: whichever cover more time."""
    bills = []
    for fuel in dict.fromkeys(one.fuel for one in feed.meters + feed.summaries):
        kinds = ([m for m in kind if m.fuel == fuel] for kind in (feed.summaries, feed.meters))
        best = max(kinds, key=lambda kind: sum(sum(meter.durations_s) for meter in kind))
        for meter in best:
            bills += _as_bills(meter, feed.utc_offset_s, named=len(best) > 1)
    return bills


def _as_bills(meter: Intervals, offset_s: int | None, *, named: bool) -> list[Bill]:
    """Long intervals as they are; short ones by month, broken wherever a day is incomplete."""
    rows = sorted(
        set(zip(meter.starts, meter.durations_s, meter.amounts, meter.costs, strict=True)),
        key=lambda row: row[:2],
    )
    if not rows:
        return []
    shift = (43_200 - rows[0][0]) % _DAY_S - 43_200 if offset_s is None else offset_s
    runs = [
        (round((row[0] + shift) / _DAY_S), round((row[0] + row[1] + shift) / _DAY_S), [row])
        for row in rows
        if row[1] > 1.5 * _DAY_S
    ]
    short = (row for row in rows if row[1] <= 1.5 * _DAY_S)
    months: list[tuple[int, int, list[_Row]]] = []
    for day, group in groupby(short, lambda row: (row[0] + row[1] // 2 + shift) // _DAY_S):
        of_day = list(group)
        if sum(row[1] for row in of_day) >= _WHOLE_DAY_S:
            goes_on = months and months[-1][1] == day and date_of(day).day != 1
            first, _, before = months.pop() if goes_on else (day, day, [])
            months.append((first, day + 1, before + of_day))
    return [
        Bill(
            meter.fuel,
            date_of(start).isoformat(),
            date_of(end - 1).isoformat(),
            round(sum(row[2] for row in held), 6),
            meter.unit,
            None if any(r[3] is None for r in held) else round(sum(r[3] or 0 for r in held), 2),
            meter.name if named else None,
        )
        for start, end, held in runs + months
    ]
