"""Jobs of baselines from files."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from engine import audit
from engine.api.options import Say, entry, several
from engine.api.readings import Day, SeriesOptions, excluded_periods, series_values
from engine.baseline import fields as baseline
from engine.inputs.fields import Unusable, as_text
from engine.inputs.problems import Cell, InputError, Problem, Row, with_cells
from engine.inputs.units import Unit
from engine.inputs.words import listed
from engine.job import Job, Site
from engine.readers.answers import TableAnswers
from engine.site import fields as site
from engine.site import prices
from engine.site.bills import bills_in, unit_named
from engine.site.series import fields
from engine.site.series.units import REGISTER

if TYPE_CHECKING:
    pass


@dataclass(frozen=True, kw_only=True)
class BaselineOptions(SeriesOptions):
    target: Sequence[str]
    temperature: str
    baseline_end: Day
    baseline_start: Day = None
    reporting_start: Day = None
    reporting_end: Day = None
    price: str | float | None = None
    holidays: str | None = None
    adjustment: str | float | None = None
    adjustment_start: Day = None
    typical_year: str | Path | None = None
    keep_suspect: bool = False


_ENTRIES = (
    baseline.BASELINE_END, baseline.BASELINE_START, baseline.REPORTING_START,
    baseline.REPORTING_END, site.HOLIDAYS, baseline.ADJUSTMENT, baseline.ADJUSTMENT_START,
)  # fmt: skip
"""The fields that an option of the same name fills."""


def baseline_job(paths: Sequence[Path], options: BaselineOptions, say: Say) -> Job:
    """A file may hold many buildings' meters, so each meter is a site of its own."""
    entries = _entries(options)
    rows = [with_cells(meter, entries) for meter in _meters(paths, options, say)]
    if options.price is not None:
        rows = [row | {baseline.PRICE.name: _price(row, as_text(options.price))} for row in rows]
    named = (row | {site.BUILDING_NAME.name: row[baseline.NAME.name]} for row in rows)
    return Job({"building": tuple(audit.with_baseline(Site(), 0, row) for row in named)})


def _entries(options: BaselineOptions) -> Row:
    from engine.baseline.periods import period_days
    from engine.baseline.savings import typical_months
    from engine.readers.epw import read_epw

    values: Row = {baseline.SUSPECT.name: "keep" if options.keep_suspect else None}
    values |= {one.name: entry(one, one.name, getattr(options, one.name)) for one in _ENTRIES}
    if ".epw" in (typical := as_text(options.typical_year)).lower():
        values[site.TYPICAL_CLIMATE.name] = read_epw(Path(typical))
    else:
        values[site.TYPICAL_STATION.name] = typical or None
    period_days(values)  # both refuse before any file is read
    typical_months(values)
    return values


def _meters(paths: Sequence[Path], options: BaselineOptions, say: Say) -> list[Row]:
    from engine.baseline.bill_files import asked_meters
    from engine.baseline.meters import of_channel
    from engine.readers.contents import holds_bills
    from engine.site.series.stored import readings_in

    billed, targets = list(filter(holds_bills, paths)), several(options.target)
    others = [path for path in paths if path not in billed]
    meters: list[Row] = []
    shared = series_values(others, options, say) if others else {}
    read = readings_in(shared) if others else None
    own_weather = False
    for path in billed:
        found, notes, own = asked_meters(
            path, targets, options.temperature, TableAnswers(order=options.date_order)
        )
        meters, own_weather = meters + found, own_weather or own
        say(*notes)
    if read and (options.temperature in read or not own_weather):
        say(*read.with_outdoor(options.temperature).notes[len(read.notes) :])
        shared[site.OUTDOOR.name] = read[options.temperature].name
    elif not own_weather:
        raise InputError(
            f"{billed[0].name} has no column “{options.temperature}”. Give each bill its mean "
            "temperature, or name a weather file too."
        )
    if read and not billed:
        meters = [of_channel(read[target]) for target in targets]
    return [shared | {fields.EXCLUDED.name: excluded_periods(options)} | meter for meter in meters]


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
