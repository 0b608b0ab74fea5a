"""Jobs of buildings to diagnose, from files."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from engine import faults
from engine.analysis import Model
from engine.api.options import ModelSource, Say, entry, model_file, several
from engine.api.readings import Day, SeriesOptions, series_values
from engine.faults import fields
from engine.faults.channels import LABELS
from engine.inputs.dates import Date
from engine.inputs.fields import as_text
from engine.inputs.problems import InputError, Row, with_cells
from engine.inputs.records import Record
from engine.inputs.words import listed
from engine.job import Job
from engine.site import fields as site
from engine.site import prices
from engine.site.series.fields import periods_cell

_DAY = Date("day", "Day")


@dataclass(frozen=True, kw_only=True)
class DiagnoseOptions(SeriesOptions):
    baseline_start: Day = None
    baseline_end: Day = None
    no_baseline: bool = False
    opening_hours: str | None = None
    price: str | float | None = None
    channel: Mapping[str, str | None] | Sequence[str] = ()
    model: ModelSource = None


def diagnose_job(paths: Sequence[Path], options: DiagnoseOptions, say: Say) -> Job:
    """A file that is refused keeps its row, unless all are."""
    price, model = prices.FIELDS["electricity"], model_file(options.model)
    shared: Row = {
        site.OPENING_HOURS.name: entry(site.OPENING_HOURS, "opening_hours", options.opening_hours),
        price.name: entry(price, "price", options.price),
        fields.COMPARE.name: "hours" if options.no_baseline else None,
    }
    start = as_text(entry(_DAY, "baseline_start", options.baseline_start))
    end = as_text(entry(_DAY, "baseline_end", options.baseline_end))
    if start and not start < end:
        raise InputError("--baseline-start needs a later --baseline-end.")
    records, refusals = [], []
    for path in paths:
        name: Row = {site.BUILDING_NAME.name: _stem(path)}
        try:
            values = _with_channels(path, options, model, say)
            records.append(Record(with_cells(name, shared | values | _healthy(values, start, end))))
        except InputError as refusal:
            refusals.append(refusal)
            records.append(Record(name, {"remarks": str(refusal)}))
    if len(refusals) == len(records):
        raise refusals[0]
    return Job.of(faults.SUBJECT, records, model)


def _stem(path: Path) -> str:
    return Path(path.stem).stem if path.suffix.lower() in (".gz", ".bz2", ".xz") else path.stem


def _with_channels(path: Path, options: DiagnoseOptions, model: Model, say: Say) -> Row:
    from engine.faults.assignment import assigned, guess_channels
    from engine.faults.custom.diagnosis import matched
    from engine.faults.model import model_of
    from engine.site.series.stored import readings_in

    own = model_of(model).own if model else None
    values = series_values([path], options, say)
    readings = readings_in(values)
    chosen: Row = {}
    for role, _, name in (pair.partition("=") for pair in several(options.channel)):
        if role not in LABELS:
            raise InputError(f"--channel: “{role}” is none of {', '.join(LABELS)}.")
        chosen[role] = readings[name].name if name else None
    guessed = {r: n for r, n in guess_channels(readings).items() if n not in chosen.values()}
    values = with_cells(values, guessed | chosen)
    try:
        if own:
            used = [channel.name for channel in matched(readings, values, own.domain)[0].values()]
        else:
            used = list(assigned(values).values())
    except InputError as refusal:
        advice = "" if own else " Name it with --channel ROLE=NAME."
        raise InputError(f"{path.name}: {refusal}{advice}") from None
    read_as = [f"“{n}” as {role}" for role, n in guessed.items() if role not in (n, *chosen)]
    if read_as and not own:
        say(f"{path.name}: read {listed(read_as)}.")
    if unused := [name for name in readings.names if name not in used]:
        say(f"{path.name}: unused channels: {', '.join(unused)}.")
    return values


def _healthy(values: Row, start: str, end: str) -> Row:
    from engine.site.series.stored import readings_in

    if not end:
        return {}
    first = min(channel.times[0].date() for channel in readings_in(values) if len(channel.values))
    start = start or min(first, dt.date.fromisoformat(end) - dt.timedelta(1)).isoformat()
    period = dt.datetime.fromisoformat(start), dt.datetime.fromisoformat(end)
    return {fields.HEALTHY.name: periods_cell([period])}
