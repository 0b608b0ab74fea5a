"""The `airtightness` and `blower-door` commands."""

from pathlib import Path

from engine import reporting
from engine.airtightness import SUBJECT, sources
from engine.airtightness.fields import HOUSE
from engine.api import houses as api
from engine.api.options import AnswerOptions
from engine.cli import common
from engine.cli.answers import add_answers
from engine.cli.common import Commands, Options


def add_commands(commands: Commands) -> None:
    houses = common.add_command(
        commands, "airtightness", _airtightness, "estimate houses' leakage, energy and savings"
    )
    common.add_model(houses)
    common.add_each(houses)
    common.add_measures(houses)
    tests = common.add_command(commands, "blower-door", _blower_door, "fit blower-door readings")
    for one, tables in ((houses, "surveys"), (tests, "tables of readings")):
        one.add_argument(
            "files", nargs="+", type=Path, metavar="FILE", help=f"{tables}, .h2k files or a folder"
        )
        common.add_report_options(one)
        add_answers(one)


def _airtightness(options: Options) -> None:
    common.check_outputs(options, sources.files_in(options.files), "measures")
    job = api.survey_job(options.files, common.keywords(api.HouseOptions, options), common.say)
    common.write_job(common.headed(job, options), options)


def _blower_door(options: Options) -> None:
    common.check_outputs(options, sources.files_in(options.files))
    answers = common.keywords(AnswerOptions, options)
    job = common.headed(api.tests_job(options.files, answers, common.say), options)
    from engine.airtightness.blower_door import report

    records = job.records(SUBJECT)

    def rendered(ending: str) -> bytes:
        if options.kind not in (None, "technical") and ending in (".pdf", ".docx"):
            return reporting.render(job, ending)
        return reporting.render_parts(
            job,
            "Blower-door report",
            ending,
            summary=lambda: api.tests_table(job),
            workbook=lambda: report.workbook_sections(records, job.units),
            pdf=lambda: report.pdf_sections(records, job.units),
        )

    common.write_output(options.output, rendered)
    common.say_count(HOUSE, records)
