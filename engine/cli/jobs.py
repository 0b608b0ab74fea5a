"""The `report` and `template` commands."""

from dataclasses import replace
from pathlib import Path

from engine.analysis import NAMES
from engine.cli import common
from engine.cli.common import Commands, Options
from engine.files import write_file
from engine.inputs.problems import InputError
from engine.inputs.units import UnitSystem
from engine.inputs.words import listed
from engine.job import load_job
from engine.reporting import subject_named

_SURVEYS = ("airtightness", "benchmarking")


def add_commands(commands: Commands) -> None:
    report = common.add_command(commands, "report", _report, "print a saved job as it was reported")
    report.add_argument("job", type=Path, metavar="JOB")
    report.add_argument("--subject", choices=NAMES, help="only this tab's records")
    common.add_each(report)
    template = common.add_command(
        commands, "template", _template, "write a blank workbook", [".xlsx"], needs_output=True
    )
    template.add_argument("--subject", choices=_SURVEYS, default=_SURVEYS[0])
    common.add_units(template)


def _report(options: Options) -> None:
    common.check_output(options.output, [options.job])
    job = load_job(options.job)
    others = [name for name in NAMES if job.tables.get(name) and name != options.subject]
    if options.subject:
        job = replace(job, tables={n: t for n, t in job.tables.items() if n not in others})
    elif len(others) > 1 and (not options.output or options.output.suffix.lower() == ".csv"):
        common.say(f"CSV holds {others[0]} only. Use --subject for {listed(others[1:], 'or')}.")
    common.write_job(job, options.output, options.each)


def _template(options: Options) -> None:
    from engine.readers.template import blank_template

    common.check_output(options.output, [], [".xlsx"])
    if options.output.exists():
        raise InputError(f"{options.output} exists and may hold a survey. Choose another name.")
    schema = subject_named(options.subject).schema
    write_file(options.output, blank_template(schema, UnitSystem(options.units)))
