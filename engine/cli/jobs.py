"""The `report` and `template` commands."""

from dataclasses import replace
from importlib import import_module
from pathlib import Path

from engine import audit
from engine.airtightness import SUBJECT as HOUSES
from engine.cli import common
from engine.cli.common import Commands, Options
from engine.files import write_file
from engine.inputs.problems import InputError
from engine.inputs.units import UnitSystem
from engine.inputs.words import listed
from engine.job import ANALYSES
from engine.job_file import load_job
from engine.reporting import details

_SURVEYS = ("airtightness", "benchmarking")


def add_commands(commands: Commands) -> None:
    report = common.add_command(commands, "report", _report, "print a saved job as it was reported")
    report.add_argument("job", type=Path, metavar="JOB")
    report.add_argument("--subject", choices=list(ANALYSES), help="only this tab's records")
    common.add_kind(report)
    common.add_each(report)
    common.add_measures(report)
    template = common.add_command(
        commands, "template", _template, "write a blank workbook", [".xlsx"], needs_output=True
    )
    template.add_argument("--subject", choices=_SURVEYS, default=_SURVEYS[0])
    common.add_units(template)


def _report(options: Options) -> None:
    common.check_outputs(options, [options.job], "measures")
    job = load_job(options.job)
    if options.kind:
        job = replace(job, details=job.details | {details.KIND: options.kind})
    asked = [analysis.name for analysis in audit.analyses_of(job)]
    if options.subject:
        job = audit.with_only(job, options.subject)
    elif len(asked) > 1 and (not options.output or options.output.suffix.lower() == ".csv"):
        common.say(f"CSV holds {asked[0]} only. Use --subject for {listed(asked[1:], 'or')}.")
    if job.of_kind("house") and options.output and options.output.suffix.lower() in common.PRINTED:
        with audit.loading(HOUSES, job.models.get(HOUSES)):
            import_module("engine.results.charts")  # it takes as long as their models do
    common.write_job(job, options)


def _template(options: Options) -> None:
    from engine.readers.template import blank_template

    common.check_output(options.output, [], [".xlsx"])
    if options.output.exists():
        raise InputError(f"{options.output} exists and may hold a survey. Choose another name.")
    schema = audit.SCHEMAS[options.subject]
    write_file(options.output, blank_template(schema, UnitSystem(options.units)))
