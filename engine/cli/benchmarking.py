"""The `benchmark` command."""

from pathlib import Path

from engine.benchmarking import SUBJECT
from engine.cli import common
from engine.cli.common import Commands, Options
from engine.inputs.problems import Row, with_cells
from engine.inputs.records import Record

_FOR_ALL = {
    "city": ("city", "for buildings that name none"),
    "peers": ("peer_table", "Ontario, Singapore, Washington or San Francisco, for the US survey"),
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
    for option, (_, about) in _FOR_ALL.items():
        command.add_argument(f"--{option}", metavar="NAME", help=about)
    common.add_date_order(command)
    common.add_model(command)
    common.add_report_options(command)
    common.add_each(command)


def _defaults(options: Options) -> Row:
    from engine.benchmarking.fields import BUILDING

    cells = {
        name: common.entry(BUILDING[name], f"--{option}", getattr(options, option))
        for option, (name, _) in _FOR_ALL.items()
    }
    return with_cells({}, cells)


def _benchmark(options: Options) -> None:
    from engine.benchmarking.files.billing import with_weather
    from engine.benchmarking.files.sources import read_portfolio

    defaults = _defaults(options)
    inputs = [options.file, *options.bills, *filter(None, [options.weather])]
    common.check_output(options.output, inputs)
    portfolio = read_portfolio(options.file, options.bills, options.dates, options.model)
    common.say(*portfolio.notes, *portfolio.warnings)
    buildings = [defaults | building for building in portfolio.buildings]
    if options.weather:
        buildings = with_weather(buildings, options.weather)
    job = common.job_of(options, SUBJECT, map(Record, buildings))
    common.write_job(job, options.output, options.each)
