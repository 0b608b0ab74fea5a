"""The `diagnose` and `points` commands."""

import argparse
from functools import partial
from pathlib import Path

from engine.api.diagnoses import DiagnoseOptions, diagnose_job, points_table
from engine.cli import common, tidy
from engine.results.rendering import table_file

_TABLES = (".csv", ".xlsx")


def add_commands(commands: common.Commands) -> None:
    about = "find faults and opportunities in buildings' trends and meter readings"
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
    command.add_argument("--price", metavar="PRICE", help="of electricity, like 0.14 or 14¢ a kWh")
    command.add_argument(
        "--channel",
        action="append",
        default=[],
        metavar="ROLE=NAME",
        help="like total_kwh=Main, or zone_c= for none; may be repeated",
    )
    command.add_argument("--fuel", help="the main meter's, where its name does not tell")
    command.add_argument("--city", metavar="NAME", help="gives the clock and a typical year")
    trends = command.add_argument_group("for trends")
    trends.add_argument(
        "--point",
        action="append",
        default=[],
        metavar="NAME=[UNIT:]ROLE",
        help="like T4=AHU-1:mixed_c, or T4= for none; add :closed for per cent closed",
    )
    trends.add_argument(
        "--airflow",
        action="append",
        default=[],
        metavar="[UNIT=]FLOW",
        help="the design airflow, like 'AHU-1=12000 cfm'; may be repeated",
    )
    trends.add_argument("--heating-fuel", metavar="FUEL", help="of the coils, like gas")
    trends.add_argument("--heating-price", metavar="PRICE", help="of that fuel, like 0.40/m3")
    trends.add_argument("--cooling-fuel", metavar="FUEL", help="chilled_water, where it is bought")
    common.add_model(command)
    common.add_measures(command)
    common.add_report_options(command)
    tidy.add_series_options(command)

    about = "give each name of a control system's points its equipment and its role"
    command = common.add_command(commands, "points", _points, about, _TABLES)
    command.add_argument("file", type=Path, metavar="FILE", help="a table with a name column")


def _points(options: argparse.Namespace) -> None:
    common.check_output(options.output, [options.file], _TABLES)
    common.write_output(options.output, partial(table_file, points_table(options.file)))


def _diagnose(options: argparse.Namespace) -> None:
    common.check_outputs(options, options.files, "measures")
    job = diagnose_job(options.files, common.keywords(DiagnoseOptions, options), common.say)
    common.write_job(common.headed(job, options), options)
