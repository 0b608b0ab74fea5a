"""The `diagnose` command."""

import argparse
from pathlib import Path

from engine.api.diagnoses import DiagnoseOptions, diagnose_job
from engine.cli import common, tidy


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
    command.add_argument("--price", metavar="PRICE", help="of electricity, like 0.14 or 14¢ a kWh")
    command.add_argument(
        "--channel",
        action="append",
        default=[],
        metavar="ROLE=NAME",
        help="like total_kwh=Main, or zone_c= for none; may be repeated",
    )
    common.add_model(command)
    common.add_measures(command)
    common.add_report_options(command)
    tidy.add_series_options(command)


def _diagnose(options: argparse.Namespace) -> None:
    common.check_outputs(options, options.files, "measures")
    job = diagnose_job(options.files, common.keywords(DiagnoseOptions, options), common.say)
    common.write_job(common.headed(job, options), options)
