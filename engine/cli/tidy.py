"""`tidy`, and the options of every command that reads a series."""

import argparse
import datetime as dt
from collections.abc import Sequence
from pathlib import Path

from engine.cli import common
from engine.inputs.problems import InputError, Row, with_cells
from engine.readers.questions import Answers
from engine.site.series import fields
from engine.site.series.units import INTERVAL, KWH, REGISTER, is_known_unit


def add_commands(commands: common.Commands) -> None:
    about = "Show how meter, logger, trend or weather files are read."
    command = common.add_command(commands, "tidy", _tidy, about)
    command.add_argument("files", nargs="+", type=Path, metavar="FILE", help="joined on time")
    add_series_options(command)


def add_series_options(command: argparse.ArgumentParser) -> None:
    """Those that `series_values` reads."""
    group = command.add_argument_group("reading a series")
    group.add_argument("--timezone", metavar="TZ", help="the building's, like America/Toronto")
    group.add_argument(
        "--unit",
        action="append",
        default=[],
        metavar="CHANNEL=UNIT",
        help="like TEMP=F, '*.RT=F', main=kW or 'main=kWh register'; may be repeated",
    )
    group.add_argument(
        "--exclude",
        action="append",
        default=[],
        metavar="START/END",
        help="a period to leave out, like 2024-03-01/2024-03-08; may be repeated",
    )
    common.add_date_order(group)
    group.add_argument("--decimal", choices=(".", ","), metavar="MARK", help="in 1,250: . or ,")
    group.add_argument(
        "--interval-ending", action="store_true", help="times mark the end of their interval"
    )
    group.add_argument(
        "--start",
        type=dt.datetime.fromisoformat,
        metavar="TIME",
        help="when a file that counts seconds began",
    )


def series_values(paths: Sequence[Path], options: common.Options) -> Row:
    """The cells of a record that holds these files, joined. Says how they were read."""
    from engine.readers.series.reading import read_source
    from engine.site.series.joining import means
    from engine.site.series.stored import attach, readings_in

    values: Row = {}
    for field, flag, text in (
        (fields.TIMEZONE, "--timezone", options.timezone),
        (fields.EXCLUDED, "--exclude", "; ".join(options.exclude)),
    ):
        values[field.name] = common.entry(field, flag, text or None)
    units = fields.corrections_in("\n".join(options.unit))
    if "" in units:
        raise InputError("--unit: write it like TEMP=F.")
    answers = Answers(options.dates, options.decimal, options.interval_ending, options.start)
    values[fields.READINGS.name] = attach([read_source(path, answers) for path in paths])
    values = with_cells(values, {fields.UNITS.name: fields.corrections_cell(units)})
    readings = readings_in(values)
    for given, unit in units.items():
        if not any(means(given, name) for name in readings.names):
            raise InputError(f"--unit: {readings.lacks(given)}")
        if not is_known_unit(unit.removesuffix(REGISTER).removesuffix(INTERVAL).strip() or KWH):
            common.say(f"--unit: “{unit}” is not a unit that is converted; it is only a label.")
    common.say(*readings.notes)
    return values


def _tidy(options: common.Options) -> None:
    from engine.reporting.tidy import overview, render
    from engine.site.series.stored import readings_in

    common.check_output(options.output, options.files)
    readings = readings_in(series_values(options.files, options))
    common.write_output(options.output, lambda ending: render(readings, ending))
    common.say(overview(readings))
