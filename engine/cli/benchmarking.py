"""The `benchmark` command."""

from pathlib import Path

from engine import audit
from engine.api.options import several
from engine.api.portfolios import BenchmarkOptions, benchmark_job
from engine.cli import common
from engine.cli.answers import add_answers
from engine.cli.common import Commands, Options
from engine.inputs.problems import InputError
from engine.job import Job

_XML = ".xml"
_FOR_ALL = {
    "city": "for buildings that name none",
    "peers": "us_survey, ontario_public, ontario, singapore, washington or san_francisco",
    "target": "median, best quarter, a cut like 20%%, or a site EUI with its unit",
    "law": "nyc_ll97, boston_berdo or vancouver, in place of the city's",
    "timezone": "of the weather file's site, like America/Toronto",
}


def add_commands(commands: Commands) -> None:
    command = common.add_command(
        commands,
        "benchmark",
        _benchmark,
        "benchmark the energy use of commercial buildings",
        (*common.OUTPUTS, _XML),
    )
    command.add_argument(
        "file",
        type=Path,
        metavar="FILE",
        help="buildings, a Portfolio Manager export, or BuildingSync",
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
    command.add_argument("--law-year", metavar="YEAR", help="of the limit (default this year)")
    add_answers(command)
    common.add_model(command)
    common.add_report_options(command)
    common.add_each(command)
    common.add_measures(command)


def _benchmark(options: Options) -> None:
    inputs = [options.file, *options.bills, *several(options.weather)]
    xml = options.output if options.output and options.output.suffix.lower() == _XML else None
    if xml:
        common.check_output(xml, inputs, [_XML])
        options.output = None
    common.check_outputs(options, inputs, "measures")
    job = benchmark_job(options.file, common.keywords(BenchmarkOptions, options), common.say)
    job = common.headed(job, options)
    if xml:
        job = _write_xml(job, xml)
    if not xml or options.measures or options.each:
        common.write_job(job, options)


def _write_xml(job: Job, path: Path) -> Job:
    from engine.reporting.buildingsync import write_buildingsync

    if (count := len(job.every_site)) != 1:
        raise InputError(
            f"A BuildingSync file holds one building's audit, and there are {count:,}."
        )
    done = audit.completed(job)
    common.say(write_buildingsync(done, done.every_site[0], path))
    return done
