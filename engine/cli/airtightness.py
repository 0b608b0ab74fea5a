"""The `airtightness` and `blower-door` commands."""

from pathlib import Path

from engine import reporting
from engine.airtightness import SUBJECT, sources
from engine.airtightness.fields import HOUSE
from engine.cli import common
from engine.cli.common import Commands, Options
from engine.inputs.problems import Row
from engine.inputs.records import Record


def add_commands(commands: Commands) -> None:
    houses = common.add_command(
        commands, "airtightness", _airtightness, "estimate ACH50, aging and retrofits for houses"
    )
    common.add_model(houses)
    common.add_each(houses)
    tests = common.add_command(commands, "blower-door", _blower_door, "fit blower-door readings")
    for one, tables in ((houses, "surveys"), (tests, "tables of readings")):
        one.add_argument(
            "files", nargs="+", type=Path, metavar="FILE", help=f"{tables}, .h2k files or a folder"
        )
        common.add_report_options(one)


def _read(options: Options, *, readings: bool) -> list[Row]:
    files = sources.files_in(options.files)
    common.check_output(options.output, files)
    houses, notes = sources.read_houses(files, readings=readings, own_model=bool(options.model))
    common.say(*notes)
    return houses


def _airtightness(options: Options) -> None:
    houses = map(Record, _read(options, readings=False))
    common.write_job(common.job_of(options, SUBJECT, houses), options.output, options.each)


def _blower_door(options: Options) -> None:
    houses = _read(options, readings=True)
    from engine.airtightness.blower_door import report
    from engine.airtightness.blower_door.analysis import tested
    from engine.airtightness.report.summary import blower_door_table

    job = common.job_of(options, SUBJECT, map(tested, houses))
    records = job.tables[SUBJECT]
    common.write_output(
        options.output,
        lambda ending: reporting.render_parts(
            job,
            "Blower-door report",
            ending,
            summary=lambda: blower_door_table(records, everyone=True),
            workbook=lambda: report.workbook_sections(records, job.units),
            pdf=lambda: report.pdf_sections(records, job.units),
        ),
    )
    common.say_count(HOUSE, records)
