"""The `diagnose` command."""

import argparse
import datetime as dt
from pathlib import Path

from engine.cli import common, tidy
from engine.faults import SUBJECT, fields
from engine.faults.channels import LABELS
from engine.inputs.dates import Date
from engine.inputs.fields import as_text
from engine.inputs.problems import InputError, Row, with_cells
from engine.inputs.records import Record
from engine.inputs.words import listed
from engine.site.series.fields import periods_cell

_DAY = Date("day", "Day")


def add_commands(commands: common.Commands) -> None:
    about = "find faults and schedule problems in buildings' interval readings"
    command = common.add_command(commands, "diagnose", _diagnose, about)
    command.add_argument("files", nargs="+", type=Path, metavar="FILE", help="one per building")
    healthy = command.add_mutually_exclusive_group()
    healthy.add_argument(
        "--baseline-end", metavar="DATE", help="the first day after the healthy period"
    )
    healthy.add_argument(
        "--no-baseline", action="store_true", help="check against the opening hours only"
    )
    command.add_argument("--baseline-start", metavar="DATE", help="if not the first reading's day")
    command.add_argument("--opening-hours", metavar="HOURS", help="like 'Mon-Fri 08:00-18:00'")
    command.add_argument("--price", metavar="DOLLARS", help="of a kWh")
    command.add_argument(
        "--channel",
        action="append",
        default=[],
        metavar="ROLE=NAME",
        help="like total_kwh=Main, or zone_c= for none; may be repeated",
    )
    common.add_model(command)
    common.add_report_options(command)
    tidy.add_series_options(command)


def _diagnose(options: argparse.Namespace) -> None:
    common.check_output(options.output, options.files)
    shared: Row = {
        fields.HOURS.name: common.entry(fields.HOURS, "--opening-hours", options.opening_hours),
        fields.PRICE.name: common.entry(fields.PRICE, "--price", options.price),
        fields.COMPARE.name: "hours" if options.no_baseline else None,
    }
    start, end = (
        as_text(common.entry(_DAY, f"--baseline-{which}", getattr(options, f"baseline_{which}")))
        for which in ("start", "end")
    )
    if start and not start < end:
        raise InputError("--baseline-start needs a later --baseline-end.")
    records, refusals = [], []
    for path in options.files:
        name: Row = {fields.SOURCE.name: _stem(path)}
        try:
            records.append(Record(with_cells(name, shared | _values(path, options, start, end))))
        except InputError as refusal:
            refusals.append(refusal)
            records.append(Record(name, {"remarks": str(refusal)}))
    if len(refusals) == len(records):
        raise refusals[0]
    common.write_job(common.job_of(options, SUBJECT, records), options.output)


def _stem(path: Path) -> str:
    return Path(path.stem).stem if path.suffix.lower() in (".gz", ".bz2", ".xz") else path.stem


def _values(path: Path, options: argparse.Namespace, start: str, end: str) -> Row:
    from engine.faults.assignment import assigned, guess_channels
    from engine.faults.model import model_of
    from engine.faults.study.matching import matched
    from engine.site.series.stored import readings_in

    own = model_of(options.model).own if options.model else None
    values = tidy.series_values([path], options)
    readings = readings_in(values)
    chosen: Row = {}
    for role, _, name in (pair.partition("=") for pair in options.channel):
        if role not in LABELS:
            raise InputError(f"--channel: “{role}” is none of {', '.join(LABELS)}.")
        chosen[role] = readings[name].name if name else None
    guessed = {r: n for r, n in guess_channels(readings).items() if n not in chosen.values()}
    values = with_cells(values, guessed | chosen)
    try:
        if own:
            used = [channel.name for channel in matched(readings, values, own.reach)[0].values()]
        else:
            used = list(assigned(values).values())
    except InputError as refusal:
        advice = " Name it with --channel ROLE=NAME." * (not own)
        raise InputError(f"{path.name}: {refusal}{advice}") from None
    read_as = [f"“{n}” as {role}" for role, n in guessed.items() if role not in (n, *chosen)]
    if read_as and not own:
        common.say(f"{path.name}: read {listed(read_as)}.")
    if unused := [name for name in readings.names if name not in used]:
        common.say(f"{path.name}: unused channels: {', '.join(unused)}.")
    if end:
        first = min(channel.times[0].date() for channel in readings if len(channel.values))
        start = start or min(first, dt.date.fromisoformat(end) - dt.timedelta(1)).isoformat()
        period = dt.datetime.fromisoformat(start), dt.datetime.fromisoformat(end)
        values[fields.HEALTHY.name] = periods_cell([period])
    return values
