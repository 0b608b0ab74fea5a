"""The `arx` command."""

from functools import partial
from pathlib import Path

from engine.api.options import entry
from engine.api.readings import SeriesOptions, series_values
from engine.baseline.arx import fields
from engine.cli import common, tidy
from engine.cli.common import Commands, Options
from engine.inputs.problems import InputError, Row, with_cells
from engine.inputs.records import Record
from engine.job import Job, Site
from engine.results.rendering import table_file


def add_commands(commands: Commands) -> None:
    about = "model one channel from the others: a virtual sensor, a forecast and alarms"
    command = common.add_command(commands, "arx", _arx, about)
    add = command.add_argument
    add("files", nargs="+", type=Path, metavar="FILE", help="series, joined on time")
    add("--target", required=True, metavar="COL", help="the channel to model")
    add(
        "--train-end",
        metavar="DATE",
        help="the first day not used to fit or choose (default: keep the last fifth to test)",
    )
    add("--lags", metavar="1,2,3", help="in the target's intervals (default: from its interval)")
    add("--virtual-sensor", action="store_true", help="leave out the target's own past")
    methods = ", ".join(fields.METHOD.labels)
    add("--method", metavar="NAME", help=f"{methods} (default auto: gcs and partial)")
    add("--leave-out", action="append", default=[], metavar="COL", help="may be repeated")
    add("--series", type=Path, metavar="OUT", help="every interval's estimate, as .csv or .xlsx")
    add("--forecast", type=Path, metavar="OUT", help="the day after the target's last reading")
    tidy.add_series_options(command)
    common.add_report_options(command)


def _entries(options: Options) -> Row:
    values: Row = {fields.PURPOSE.name: "virtual_sensor" if options.virtual_sensor else None}
    for field, name, text in (
        (fields.TARGET, "target", options.target),
        (fields.TRAIN_END, "train_end", options.train_end),
        (fields.LAGS, "lags", options.lags),
        (fields.METHOD, "method", options.method),
        (fields.LEFT_OUT, "leave_out", "; ".join(options.leave_out) or None),
    ):
        values[field.name] = entry(field, name, text)
    if options.forecast and options.virtual_sensor:
        raise InputError("--forecast starts from the target's own past: drop --virtual-sensor.")
    return values


def _arx(options: Options) -> None:
    entries = _entries(options)
    common.check_outputs(options, options.files, "series", "forecast")
    reading = common.keywords(SeriesOptions, options)
    values = with_cells(series_values(options.files, reading, common.say), entries)
    from engine import reporting
    from engine.baseline.arx import assess, report

    outcome = assess.outcome_for(values)
    record = Record(values, assess.result_of(outcome))
    job = common.headed(Job({"building": (Site(),)}), options)
    named = [(options.files[0].name.partition(".")[0], record)]

    def render(ending: str) -> bytes:
        return reporting.render_parts(
            job,
            "ARX model report",
            ending,
            summary=lambda: report.summary_table(outcome),
            workbook=lambda: report.workbook_sections(named, job.units),
            pdf=lambda: report.pdf_sections(named, job.units),
        )

    for path, table in (
        (options.series, report.series_table),
        (options.forecast, report.forecast_table),
    ):
        if path:
            common.write_output(path, partial(table_file, table(outcome)))
    common.write_output(options.output, render)
    common.say(*outcome.notes, outcome.verdict, *filter(None, [report.gist(record, job.units)]))
