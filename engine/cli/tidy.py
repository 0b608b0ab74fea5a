"""`tidy`, and the options of every command that reads a series."""

import argparse
import datetime as dt
from pathlib import Path

from engine.api.readings import SeriesOptions, read
from engine.cli import common
from engine.cli.answers import add_notation


def add_commands(commands: common.Commands) -> None:
    about = "Show how meter, logger, trend or weather files are read."
    command = common.add_command(commands, "tidy", _tidy, about)
    command.add_argument("files", nargs="+", type=Path, metavar="FILE", help="joined on time")
    add_series_options(command)


def add_series_options(command: argparse.ArgumentParser) -> None:
    """Those of `SeriesOptions`."""
    group = command.add_argument_group("reading a series")
    group.add_argument(
        "--timezone", metavar="TZ", help="the building's town, or like America/Toronto"
    )
    group.add_argument(
        "--unit",
        action="append",
        default=[],
        metavar="[CHANNEL=]UNIT",
        help="like kWh for every meter without one, or TEMP=F, '*.RT=F', main=kW or "
        "'main=kWh register'; may be repeated",
    )
    group.add_argument(
        "--exclude",
        action="append",
        default=[],
        metavar="START/END",
        help="a period to leave out, like 2024-03-01/2024-03-08; may be repeated",
    )
    add_notation(group, group.add_mutually_exclusive_group())
    marks = group.add_mutually_exclusive_group()
    for option, end, ending in (("ending", "end", True), ("starting", "start", False)):
        marks.add_argument(
            f"--interval-{option}",
            dest="interval_ending",
            action="store_const",
            const=ending,
            help=f"times mark the {end} of their interval",
        )
    group.add_argument(
        "--start",
        type=dt.datetime.fromisoformat,
        metavar="TIME",
        help="when a file that counts seconds began",
    )


def _tidy(options: common.Options) -> None:
    from engine.reporting.tidy import overview, render

    common.check_output(options.output, options.files)
    chosen = common.keywords(SeriesOptions, options)
    readings = read(options.files, chosen, common.say)
    common.write_output(options.output, lambda ending: render(readings, ending))
    common.say(overview(readings))
