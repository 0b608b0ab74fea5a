"""Jobs of baselines from files."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from engine import audit
from engine.api.options import AnswerOptions, Say, entry, several
from engine.api.readings import Day, SeriesOptions, excluded_periods, series_values
from engine.baseline import fields as baseline
from engine.inputs.fields import Unusable, as_text
from engine.inputs.problems import Cell, InputError, Problem, Row, with_cells
from engine.inputs.units import Unit
from engine.inputs.words import listed
from engine.job import Job, Site
from engine.site import fields as site
from engine.site import prices
from engine.site.bills import bills_in, unit_named
from engine.site.places import place_of
from engine.site.series import fields
from engine.site.series.units import REGISTER

_MOST_ASKED = 3
_ADJUSTMENT = re.compile(
    r"(?is)(?P<amount>[^:]*?)(?:\s+from\s+(?P<start>[^:]+?))?(?:\s+until\s+(?P<end>[^:]+?))?"
    r"\s*(?::(?P<reason>.*))?"
)


@dataclass(frozen=True, kw_only=True)
class BaselineOptions(SeriesOptions, AnswerOptions):
    target: Sequence[str]
    temperature: str | None = None
    city: str | None = None
    baseline_end: Day
    baseline_start: Day = None
    reporting_start: Day = None
    reporting_end: Day = None
    price: str | float | None = None
    holidays: str | None = None
    interval: str | None = None
    shape: str | None = None
    variable: str | None = None
    variable_kind: str | None = None
    adjustment: str | float | Sequence[str | float] | None = None
    adjustment_start: Day = None
    typical_year: str | Path | None = None
    keep_suspect: bool = False


_ENTRIES = {
    "city": site.CITY, "baseline_end": baseline.BASELINE_END,
    "baseline_start": baseline.BASELINE_START, "reporting_start": baseline.REPORTING_START,
    "reporting_end": baseline.REPORTING_END, "holidays": site.HOLIDAYS, "interval": baseline.MODEL,
    "shape": baseline.SHAPE, "variable_kind": baseline.VARIABLE_KIND,
    "adjustment_start": baseline.ADJUSTMENTS[0].start,
}  # fmt: skip
"""The field that each option fills."""


def baseline_job(paths: Sequence[Path], options: BaselineOptions, say: Say) -> Job:
    """A file may hold many buildings' meters, so each meter is a site of its own."""
    entries = with_cells({}, _entries(options))
    rows = [meter | entries for meter in _meters(paths, options, say)]
    if options.price is not None:
        rows = [row | {baseline.PRICE.name: _price(row, as_text(options.price))} for row in rows]
    named = (row | {site.BUILDING_NAME.name: row[baseline.NAME.name]} for row in rows)
    return Job({"building": tuple(audit.with_baseline(Site(), 0, row) for row in named)})


def _entries(options: BaselineOptions) -> Row:
    """Refuses what is wrong with them before any file is read."""
    from engine.baseline.periods import period_days
    from engine.readers.epw import read_epw
    from engine.site.weather import chosen_normals

    values: Row = {baseline.SUSPECT.name: "keep" if options.keep_suspect else None}
    values |= {one.name: entry(one, name, getattr(options, name)) for name, one in _ENTRIES.items()}
    values |= _adjustments(several(options.adjustment))
    if ".epw" in (typical := as_text(options.typical_year)).lower():
        values[site.TYPICAL_CLIMATE.name] = read_epw(Path(typical))
    else:
        values[site.TYPICAL_STATION.name] = typical or None
    if options.city and not (place := place_of(values)).city:
        unknown = f"“{options.city}” is not a known town. Name one nearby, or give a postal code."
        raise InputError(f"--city: {place.remark or unknown}")
    period_days(values)
    chosen_normals(values)
    return values


def _adjustments(given: Sequence[str | float]) -> Row:
    """Each is like `120 kWh from 2024-06-10 until 2024-09-01: a server room`."""
    if len(given) > len(baseline.ADJUSTMENTS):
        raise InputError(f"--adjustment: at most {len(baseline.ADJUSTMENTS)} can be given.")
    values: Row = {}
    for text, its_fields in zip(given, baseline.ADJUSTMENTS, strict=False):
        parts = _ADJUSTMENT.fullmatch(as_text(text))
        assert parts  # any text is at least an amount
        for name, field in its_fields._asdict().items():
            if parts[name] or name == "amount":
                values[field.name] = entry(field, "adjustment", parts[name])
    return values


def _meters(paths: Sequence[Path], options: BaselineOptions, say: Say) -> list[Row]:
    from engine.baseline.bill_files import asked_meters
    from engine.baseline.meters import of_channel
    from engine.readers.contents import holds_bills
    from engine.site.series.stored import readings_in

    billed, targets = list(filter(holds_bills, paths)), several(options.target)
    others = [path for path in paths if path not in billed]
    shared = series_values(others, options, say) if others else {}
    meters: list[Row] = []
    in_bills = False
    with options.answering() as answers:
        for path in billed:
            found, notes, own = asked_meters(path, targets, options.temperature or "", answers)
            meters, in_bills = meters + found, in_bills or own
            say(*notes)
    shared |= _outdoor(shared, options, billed, in_bills, say)
    if options.variable:
        if not others or options.variable not in readings_in(shared):  # a column of the bills
            shared |= series_values(paths, options, lambda *lines: None)
        shared[baseline.VARIABLE.name] = readings_in(shared)[options.variable].name
    if not billed:
        channels = [readings_in(shared)[target] for target in targets]
        say(*(channel.unit_wanted for channel in channels[:_MOST_ASKED] if not channel.unit))
        meters = list(map(of_channel, channels))
    shared = with_cells(shared, {fields.EXCLUDED.name: excluded_periods(options)})
    return [shared | meter for meter in meters]


def _outdoor(
    shared: Row, options: BaselineOptions, billed: list[Path], in_bills: bool, say: Say
) -> Row:
    """The channel of the outdoor air: the one named, or else the only one that the files hold."""
    from engine.site.series.roles import outdoor_airs
    from engine.site.series.stored import readings_in

    read, name = readings_in(shared) if shared else None, options.temperature
    if not name:
        airs = outdoor_airs(read) if read else []
        if len(airs) > 1:
            raise InputError(f"The outdoor air could be {listed(airs, 'or')}. Give --temperature.")
        if not airs and not options.city and not billed:
            raise InputError("Name the outdoor air's column with --temperature, or give --city.")
        name = airs[0] if airs else None
    if read and name and (name in read or not in_bills):
        say(*read.with_outdoor(name).notes[len(read.notes) :])
        return {site.OUTDOOR.name: read[name].name}
    if name and not in_bills:
        raise InputError(
            f"{billed[0].name} has no column “{name}”. Give each bill its mean temperature, name "
            "a weather file too, or give --city in place of --temperature."
        )
    return {}


def _price(meter: Row, text: str) -> Cell:
    """A bare number is for the one unit, of those that the meter is read in, that can cost it."""
    from engine.site.series.stored import readings_in

    try:
        amount, written = prices.written_price(text)
    except Unusable as reason:
        raise InputError(f"--price: {reason}") from None
    if isinstance(target := meter.get(baseline.TARGET.name), str):
        channel = readings_in(meter)[target]
        if not channel.unit:
            return Problem(text, "the meter has no unit to price. Give it with --unit.")
        units = [channel.written_in.removesuffix(REGISTER).strip(), channel.unit]
    else:
        units = [as_text(bill.unit) for bill in bills_in(meter.get(site.BILLS.name))]
    field = prices.PriceField(baseline.PRICE.name, "", fuel=as_text(meter.get(baseline.FUEL.name)))
    known: list[Unit | None] = [*dict.fromkeys(filter(None, map(unit_named, units)))]
    cells = [field.parse(text, unit) for unit in (known if known and not written else [None])]
    possible = [cell for cell in cells if isinstance(cell, str)]
    if len(possible) == 1:
        return possible[0]
    if isinstance(refused := cells[0], Problem) and not possible:
        return Problem(text, f"{refused.message} Give it with --price.")
    return Problem(text, f"{amount:g} for what unit? Give --price {listed(possible, 'or')}.")
