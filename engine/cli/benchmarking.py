"""The `benchmark` command."""

from pathlib import Path

from engine.api.options import several
from engine.api.portfolios import BenchmarkOptions, benchmark_job
from engine.cli import common
from engine.cli.common import Commands, Options

_FOR_ALL = {
    "city": "for buildings that name none",
    "peers": "Ontario, Singapore, Washington or San Francisco, for the US survey",
    "timezone": "of the weather file's site, like America/Toronto",
}


def add_commands(commands: Commands) -> None:
    command = common.add_command(
        commands, "benchmark", _benchmark, "benchmark the energy use of commercial buildings"
    )
    command.add_argument(
        "file", type=Path, metavar="FILE", help="buildings, or a Portfolio Manager export"
    )
    command.add_argument(
        "--bills",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="a table of bills or Green Button XML; may be repeated",
    )
    command.add_argument(
        "--weather", type=Path, metavar="FILE", help="outdoor temperatures for the bills' dates"
    )
    for option, about in _FOR_ALL.items():
        command.add_argument(f"--{option}", metavar="NAME", help=about)
    common.add_date_order(command)
    common.add_model(command)
    common.add_report_options(command)
    common.add_each(command)
    common.add_measures(command)


def _benchmark(options: Options) -> None:
    inputs = [options.file, *options.bills, *several(options.weather)]
    common.check_outputs(options, inputs, "measures")
    job = benchmark_job(options.file, common.keywords(BenchmarkOptions, options), common.say)
    common.write_job(common.headed(job, options), options)
