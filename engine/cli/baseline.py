"""The `baseline` command."""

from functools import partial
from pathlib import Path

from engine import audit
from engine.api.savings import BaselineOptions, baseline_job
from engine.baseline import SUBJECT
from engine.cli import common, tidy
from engine.cli.answers import add_answers
from engine.cli.common import Commands, Options
from engine.results.rendering import table_file

_ENTRIES = {
    "--temperature": ("COL", "the outdoor temperature's column"),
    "--city": ("NAME", "a town or postal code, for the bundled weather, the clock and holidays"),
    "--baseline-end": ("DATE", "the first day not used for fitting"),
    "--baseline-start": ("DATE", "default: the first reading"),
    "--reporting-start": ("DATE", "default: the baseline's end"),
    "--reporting-end": ("DATE", "the first day not counted"),
    "--price": ("PRICE", "like 0.14/kWh or 1.20/therm (default: the bills')"),
    "--holidays": ("PLACE", "like US, ON or none (default: by the town or the time zone)"),
    "--interval": ("daily|monthly", "a coarser model, whose coefficients can be checked"),
    "--shape": ("SHAPE", "1P, 2P, 3PH, 3PC, 4P or 5P (default: what the data support)"),
    "--variable": ("COL", "a second variable, such as occupancy"),
    "--variable-kind": ("level|count", "whether it is averaged (the default) or added up"),
    "--adjustment-start": ("DATE", "of the first adjustment (default: the start of reporting)"),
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
    for flag, (metavar, words) in _ENTRIES.items():
        add(flag, metavar=metavar, help=words, required=flag == "--baseline-end")
    add(
        "--adjustment",
        action="append",
        metavar="AMOUNT",
        help="non-routine use a day, added to the baseline, like '120 kWh from 2024-06-10 until "
        "2024-09-01: a server room'; may be repeated",
    )
    add("--typical-year", metavar="STATION|EPW", help="also give the saving in that typical year")
    add("--keep-suspect", action="store_true", help="keep dropouts, flat runs and spikes")
    add("--series", type=Path, metavar="OUT", help="measured and predicted, as .csv or .xlsx")
    tidy.add_series_options(command)
    add_answers(command, beside_series=True)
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
