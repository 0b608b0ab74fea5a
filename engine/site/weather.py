"""A site's outdoor temperatures: those that really occurred, and those of a normal year.

The user's own file comes first, then a bill's own mean temperature, then the bundled monthly record
of the site's town. Days are numbered from 1970-01-01, and a span includes its start and not its
end. The modules of readings are loaded only for a site that has some.
"""

import gzip
import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from statistics import fmean
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

import resources
from engine.inputs.dates import MONTH_NAMES, date_of
from engine.inputs.fields import as_text
from engine.inputs.frames import Floats, Ints
from engine.inputs.problems import InputError, Row
from engine.inputs.words import key, listed
from engine.site.change_point import padded, row_means
from engine.site.fields import OUTDOOR, TYPICAL_CLIMATE, TYPICAL_STATION
from engine.site.places import Place, place_of
from engine.site.series.fields import READINGS
from engine.site.stations import stations
from engine.site.typical_year import OwnClimate

if TYPE_CHECKING:
    from engine.site.series.channel import Channel
    from engine.site.series.readings import Readings

RECORDS = resources.ROOT / "places" / "weather.json.gz"
Spans = Ints
"""A row for each bill: its first day, and the day after its last."""
_SOURCES = {
    "CA": "Environment Canada (climate.weather.gc.ca, Historical Data)",
    "US": "NOAA (ncei.noaa.gov, Climate Data Online)",
}
_KNOWN_DAYS_OF_A_BILL = 0.8
_BRIDGED_DAYS = 2
"""The longest gap in a file's daily means that a straight line fills."""
_IMPOSSIBLE_C = 60
_STUCK_DAYS = 5
_SHARED_DAYS = 180
"""Two records that share this many days show how much warmer one place is than the other."""
_YEAR_TO_YEAR_K = 0.3
"""How far a regional record moved against New York's own station from one year to the next."""
_PLACE_TO_PLACE_K = {"CA": 1.0, "US": 2.0}
"""How far a site can lie from the nearest station, or from the mean of its climate division."""
_DAYS_AT_ONCE = 1_000
"""Normal days are laid out in whole blocks, which the buildings of one town then share."""
_ANOTHER_PLACE_K = 4
"""No year is this much warmer or colder than its place's normal one."""


def through_monthly_means(first_month: int, means_c: Floats) -> tuple[int, Floats]:
    """The first day, and a smooth daily curve that keeps each month's mean. It serves a bill read
    in mid-month better than steps do, since the end of October is colder than its start."""
    edges = (first_month + np.arange(len(means_c) + 1)).astype("M8[M]").astype("M8[D]").astype(int)
    days, lengths = np.arange(edges[0], edges[-1]) + 0.5, np.diff(edges)
    curve, missed = np.zeros(len(days)), means_c
    for _ in range(4):  # each pass leaves about a third of the miss
        curve += np.interp(days, edges[:-1] + lengths / 2, missed)
        missed = means_c - np.add.reduceat(curve, edges[:-1] - edges[0]) / lengths
    return int(edges[0]), curve + np.repeat(missed, lengths)


@dataclass(frozen=True, eq=False)
class Daily:
    """Mean temperatures of days on end, with NaN for those that are not known."""

    first: int
    means_c: Floats

    @property
    def after(self) -> int:
        return self.first + len(self.means_c)

    def between(self, start: int, end: int) -> Floats:
        found = np.full(end - start, np.nan)
        low, high = max(start, self.first), min(end, self.after)
        if low < high:
            found[low - start : high - start] = self.means_c[low - self.first : high - self.first]
        return found

    def of_bills(self, spans: Spans) -> Floats:
        """The mean of each. A bill with too few of its days has none."""
        totals = self._running.take(spans - self.first, axis=1, mode="clip")
        sums = totals[..., 1] - totals[..., 0]
        days, degree_days = sums[0], sums[1]
        enough = days >= _KNOWN_DAYS_OF_A_BILL * (spans[:, 1] - spans[:, 0])
        return np.asarray(degree_days / np.where(enough, days, np.nan))

    def days_of_bills(self, spans: Spans) -> Floats:
        """A row of each one's own days, filled out with NaN."""
        rows = padded([self.between(start, end) for start, end in spans.tolist()])
        rows[np.isnan(self.of_bills(spans))] = np.nan
        return rows

    @cached_property
    def _running(self) -> Floats:
        """Totals of the known days, and of their temperatures."""
        terms = np.array([np.isfinite(self.means_c), np.nan_to_num(self.means_c)])
        return np.pad(terms.cumsum(axis=1), ((0, 0), (1, 0)))


_UNKNOWN = Daily(0, np.empty(0))


@dataclass(frozen=True, eq=False)
class Normals:
    name: str
    months_c: Floats

    @cached_property
    def _year_c(self) -> Floats:
        return through_monthly_means(0, np.tile(self.months_c, 4))[1][730:1096]  # 1972, a leap year

    def between(self, start: int, end: int) -> Floats:
        dates = np.arange(start, end).astype("M8[D]")
        return np.asarray(self._year_c[(dates - dates.astype("M8[Y]")).astype(int)])

    def of_bills(self, spans: Spans) -> Floats:
        """The mean of each."""
        days = spans.ravel().tolist()
        first, last = min(days) // _DAYS_AT_ONCE, max(days) // _DAYS_AT_ONCE
        return _normal_days(self, first * _DAYS_AT_ONCE, (last + 1) * _DAYS_AT_ONCE).of_bills(spans)


@lru_cache(maxsize=256)
def _normal_days(normals: Normals, start: int, end: int) -> Daily:
    return Daily(start, normals.between(start, end))


# The bundled monthly records.


@dataclass(frozen=True, eq=False)
class StationRecord:
    station: str
    days: Daily
    normals: Normals
    carried_by: str
    """The airport whose departures from normal give its last months, if any."""

    @cached_property
    def last_month(self) -> str:
        return _month_in_words(self.days.after - 1)

    def __str__(self) -> str:
        return self.description

    @cached_property
    def description(self) -> str:
        span = f"{_month_in_words(self.days.first)} to {self.last_month}"
        carried = f", the last year by way of {self.carried_by}" if self.carried_by else ""
        return f"{self.station} (monthly means, {span}{carried})"


def _month_in_words(day: int) -> str:
    date = date_of(day)
    return f"{MONTH_NAMES[date.month - 1]} {date.year}"


@cache
def _records() -> dict[str, dict[str, Any]]:
    table: dict[str, dict[str, Any]] = json.loads(gzip.decompress(RECORDS.read_bytes()))
    return table


@cache
def record_of(station: str) -> StationRecord | None:
    """By `Place.station`."""
    if not station:
        return None
    stored = _records()[station]
    normals_c, departures = np.array(stored["normals_c"]), np.array(stored["departures"]) / 10
    means_c = np.resize(normals_c, len(departures)) + departures
    return StationRecord(
        stored["name"],
        Daily(*through_monthly_means(12 * (stored["first_year"] - 1970), means_c)),
        Normals(f"{stored['name']}, ten-year mean", normals_c),
        stored.get("carried_by", ""),
    )


# The user's own file.


def outdoor_air(readings: "Readings") -> str:
    """The channel that holds it, if there is no rival."""
    from engine.site.series.roles import may_be_outdoor_air, outdoor_airs

    names = outdoor_airs(readings) or [
        one.name for one in readings if one.is_temperature and may_be_outdoor_air(one)
    ]
    if len(names) != 1:
        found = f"it could be {listed(names, 'or')}" if names else "none was found"
        raise InputError(f"The weather must hold one outdoor temperature: {found}.")
    return names[0]


def sound_weather(outdoor: "Channel") -> "Channel":
    """Without false zeros, a stuck sensor, and codes for a missing value such as -99."""
    from engine.site.series.channel import DAY
    from engine.site.series.quality import quality_of

    kept, quality = np.abs(outdoor.values.to_numpy()) < _IMPOSSIBLE_C, quality_of(outdoor)
    flat = zip(*quality.flat_runs, strict=True)
    stuck = [(start, end) for start, end in flat if end - start >= _STUCK_DAYS * DAY]
    for span in (*zip(*quality.dropouts, strict=True), *stuck):
        kept[slice(*np.searchsorted(outdoor.starts, span))] = False
    return outdoor.keeping(kept)


def bridged(values: Floats, longest: int) -> Floats:
    """With a straight line through each gap of at most so many values."""
    known = np.flatnonzero(np.isfinite(values))
    if not len(known):
        return values
    every = np.arange(len(values))
    gap = np.diff(known, prepend=-1, append=len(values))[np.searchsorted(known, every)] - 1
    filled = np.where(gap <= longest, np.interp(every, known, values[known]), np.nan)
    return np.where(np.isfinite(values), values, filled)


@lru_cache(maxsize=4)
def daily_means(readings: "Readings", name: str) -> Daily:
    from engine.site.days import day_numbers
    from engine.site.series.channel import DAY
    from engine.site.series.readings import Readings

    outdoor = sound_weather(readings.with_outdoor(name)[name])
    if outdoor.values.empty:
        return _UNKNOWN
    if outdoor.step.total_seconds() <= DAY:
        daily = Readings((outdoor,)).frame([name], "1D")[name]
        return Daily(int(day_numbers(daily.index)[0]), bridged(daily.to_numpy(), _BRIDGED_DAYS))
    starts, lengths = day_numbers(outdoor.times), np.round((outdoor.ends - outdoor.starts) / DAY)
    days_c = np.full(int(starts[-1] + lengths[-1] - starts[0]), np.nan)
    for start, length, mean_c in zip(starts - starts[0], lengths, outdoor.values, strict=True):
        days_c[start : start + int(length)] = mean_c
    return Daily(int(starts[0]), days_c)


def own_weather(values: Row) -> Daily:
    name = values.get(OUTDOOR.name)
    if READINGS.name not in values or not name or not isinstance(name, str):
        return _UNKNOWN
    from engine.site.series.stored import all_readings_in

    return daily_means(all_readings_in(values), name)


def chosen_normals(values: Row) -> Normals | None:
    """The typical year that the auditor named or loaded."""
    if isinstance(own := values.get(TYPICAL_CLIMATE.name), str):
        name, numbers = OwnClimate.read(own)
        return Normals(name, np.array(numbers[:12]))
    if named := as_text(values.get(TYPICAL_STATION.name)):
        known = stations()
        for name, months in zip(known.names, known.months, strict=True):
            if key(name) == key(named):
                return Normals(name, months[:12])
        raise InputError(f"“{named}” is not among the weather stations. Use an EPW file instead.")
    return None


# The weather of bills.


@dataclass(frozen=True, eq=False)
class BillWeather:
    temperatures_c: Floats
    """A row for each bill, all NaN if its weather is not known: its days' means where the user's
    file gives them for every bill, and otherwise its one mean."""
    origin: str
    """Where they come from, as a phrase."""
    question: str
    """What to ask for, if a bill has no weather."""
    uncertainty_k: float
    """How far one year's temperatures may be off against another's."""
    offset_k: float | None
    """How much warmer they run than the bundled record. None if nothing tells."""

    @property
    def means_c(self) -> Floats:
        return row_means(self.temperatures_c)


def weather_of_bills(
    values: Row, spans: ArrayLike, stated_c: Sequence[float | None] = ()
) -> BillWeather:
    """`stated_c` holds the bills' own mean temperatures. Where the bundled record fills in beside
    the user's temperatures, it is first moved to their level."""
    place, own = place_of(values), own_weather(values)
    record = record_of(place.station)
    days = np.asarray(spans, np.int64).reshape(-1, 2)
    bundled_c = (record.days if record else _UNKNOWN).of_bills(days)
    if own is _UNKNOWN and all(stated is None for stated in stated_c):
        known = np.count_nonzero(np.isfinite(bundled_c))
        question = weather_question(place) if known < len(days) or not known else ""
        origin, uncertainty_k = (str(record), _YEAR_TO_YEAR_K) if known else ("", 0)
        return BillWeather(bundled_c[:, None], origin, question, uncertainty_k, 0)
    of_file = own.of_bills(days)
    given_c = np.where(np.isnan(of_file), np.array(stated_c or [None], float), of_file)
    fills, is_given = np.isnan(given_c) & np.isfinite(bundled_c), np.isfinite(given_c)
    offset_k = _offset_k(own, record, given_c - bundled_c, days) if is_given.any() else 0.0
    means_c = np.where(fills, bundled_c + (offset_k or 0), given_c)
    sources = {
        "the site's weather file": np.isfinite(of_file),
        "the bills' own temperatures": is_given & np.isnan(of_file),
        str(record): fills,
    }
    uncertainty_k = 0.0
    if fills.any():
        uncertainty_k = _PLACE_TO_PLACE_K[place.country] if offset_k is None else _YEAR_TO_YEAR_K
    all_filed = own is not _UNKNOWN and np.array_equal(np.isnan(of_file), np.isnan(means_c))
    return BillWeather(
        own.days_of_bills(days) if all_filed else means_c[:, None],
        listed([source for source, used in sources.items() if used.any()] or [""]),
        weather_question(place) if np.isnan(means_c).any() else "",
        uncertainty_k,
        offset_k,
    )


def _offset_k(
    own: Daily, record: StationRecord | None, by_bill_k: Floats, spans: Spans
) -> float | None:
    if not record:
        return None
    shared, lengths = np.isfinite(by_bill_k), spans[:, 1] - spans[:, 0]
    if lengths[shared].sum() >= _SHARED_DAYS:
        return float(np.average(by_bill_k[shared], weights=lengths[shared]))
    by_day_k = own.means_c - record.days.between(own.first, own.after)
    return float(np.nanmean(by_day_k)) if np.isfinite(by_day_k).sum() >= _SHARED_DAYS else None


@lru_cache(maxsize=1024)
def weather_question(place: Place) -> str:
    """Why some days have no weather, and how to get it."""
    source = _SOURCES.get(place.country, "a weather service such as open-meteo.com")
    cure = f"daily temperatures from {source}, and add that file to the site."
    if record := record_of(place.station):
        return (
            f"The bundled weather of {record.station} runs from "
            f"{_month_in_words(record.days.first)} to {record.last_month}. For other dates, "
            f"download {cure}"
        )
    if place.city:
        return f"No weather is bundled for {place.name}. Download {cure}"
    return f"{place.remark or 'The weather needs a town or a postal code.'} Or download {cure}"


@dataclass(frozen=True, eq=False)
class NormalWeather:
    name: str
    temperatures_c: Floats
    """The same rows as the weather that occurred, each moved to its normal mean."""
    uncertainty_k: float


def normal_weather(values: Row, spans: Spans, occurred: BillWeather) -> NormalWeather | None:
    """Of the same bills: the auditor's typical year, or else the ten-year mean of the town."""
    place, normals = place_of(values), chosen_normals(values)
    offset_k, uncertainty_k = 0.0, occurred.uncertainty_k
    if not normals:
        if not (record := record_of(place.station)):
            return None
        normals, offset_k = record.normals, occurred.offset_k or 0
        uncertainty_k = (
            _PLACE_TO_PLACE_K[place.country] if occurred.offset_k is None else _YEAR_TO_YEAR_K
        )
    warmer_k = occurred.means_c - normals.of_bills(spans)
    check_same_place(normals, fmean(warmer_k[np.isfinite(warmer_k)].tolist()))
    shifted_c = occurred.temperatures_c + (offset_k - warmer_k)[:, None]
    return NormalWeather(normals.name, shifted_c, uncertainty_k)


def check_same_place(normals: Normals, warmer_k: float) -> None:
    """`warmer_k` is how much warmer the weather that occurred was."""
    if abs(warmer_k) > _ANOTHER_PLACE_K:
        raise InputError(
            f"The typical year of {normals.name} is much {'colder' if warmer_k > 0 else 'warmer'} "
            "than the weather that occurred, so one of them is probably of another place."
        )


def daily_temperatures_c(values: Row, start: int, end: int) -> Floats:
    """Each day's mean, for filling a gap by degree-days: the user's file, then the bundled record,
    then a normal year. NaN where the site has none of them."""
    found = own_weather(values).between(start, end)
    record = record_of(place_of(values).station)
    for source in (record and record.days, chosen_normals(values), record and record.normals):
        if source:
            found = np.where(np.isnan(found), source.between(start, end), found)
    return found
