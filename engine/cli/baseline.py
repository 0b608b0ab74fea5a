"""The `baseline` command."""

from functools import partial
from pathlib import Path

from engine import audit
from engine.api.savings import BaselineOptions, baseline_job
from engine.baseline import SUBJECT
from engine.cli import common, tidy
from engine.cli.common import Commands, Options
from engine.results.rendering import table_file

_ENTRIES = {
    "--baseline-end": ("DATE", "the first day not used for fitting"),
    "--baseline-start": ("DATE", "default: the first reading"),
    "--reporting-start": ("DATE", "default: the baseline's end"),
    "--reporting-end": ("DATE", "the first day not counted"),
    "--price": ("PRICE", "like 0.14/kWh or 1.20/therm (default: the bills' average)"),
    "--holidays": ("PLACE", "like US, ON or none (default: by the time zone)"),
    "--adjustment": ("AMOUNT", "non-routine use a day, added to the baseline"),
    "--adjustment-start": ("DATE", "default: the start of reporting"),
}


def add_commands(commands: Commands) -> None:
    about = "fit weather-normalised baselines and verify savings, for many meters at once"
    command = common.add_command(commands, "baseline", _baseline, about)
    add = command.add_argument
    add("files", nargs="+", type=Path, metavar="FILE", help="a series or bills, and weather files")
    add(
        "--target",
        action="append",
        required=True,
        metavar="COL",
        help="a meter's column or, of bills, a fuel or a building; may be repeated",
    )
    add("--temperature", required=True, metavar="COL", help="the outdoor temperature's column")
    for flag, (metavar, words) in _ENTRIES.items():
        add(flag, metavar=metavar, help=words, required=flag == "--baseline-end")
    add("--typical-year", metavar="STATION|EPW", help="also give the saving in that typical year")
    add("--keep-suspect", action="store_true", help="keep dropouts, flat runs and spikes")
    add("--series", type=Path, metavar="OUT", help="measured and predicted, as .csv or .xlsx")
    tidy.add_series_options(command)
    common.add_each(command)
    common.add_report_options(command)


def _baseline(options: Options) -> None:
    common.check_outputs(options, options.files, "series")
    job = baseline_job(options.files, common.keywords(BaselineOptions, options), common.say)
    job = audit.completed(common.headed(job, options))
    if options.series:
        from engine.baseline.report.tables import series_table

        common.write_output(options.series, partial(table_file, series_table(job.records(SUBJECT))))
    common.write_job(job, options)
