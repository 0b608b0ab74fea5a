"""The `baseline` command."""

from functools import partial
from pathlib import Path

from engine import reporting
from engine.baseline import SUBJECT, fields
from engine.cli import common, tidy
from engine.cli.common import Commands, Options
from engine.inputs.problems import InputError, Row, with_cells
from engine.inputs.records import Record
from engine.results.rendering import table_file
from engine.site.series.fields import EXCLUDED

_ENTRIES = {
    "--baseline-end": (fields.BASELINE_END, "DATE", "the first day not used for fitting"),
    "--baseline-start": (fields.BASELINE_START, "DATE", "default: the first reading"),
    "--reporting-start": (fields.REPORTING_START, "DATE", "default: the baseline's end"),
    "--reporting-end": (fields.REPORTING_END, "DATE", "the first day not counted"),
    "--price": (fields.PRICE, "DOLLARS", "for a kWh, or for the unit billed"),
    "--holidays": (fields.HOLIDAYS, "PLACE", "like US, ON or none (default: by the time zone)"),
    "--adjustment": (fields.ADJUSTMENT, "AMOUNT", "non-routine use a day, added to the baseline"),
    "--adjustment-start": (fields.ADJUSTMENT_START, "DATE", "default: the start of reporting"),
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
    for flag, (field, metavar, words) in _ENTRIES.items():
        add(flag, dest=field.name, metavar=metavar, help=words, required=field.needed)
    add("--typical-year", metavar="STATION|EPW", help="also give the saving in that typical year")
    add("--keep-suspect", action="store_true", help="keep dropouts, flat runs and spikes")
    add("--series", type=Path, metavar="OUT", help="measured and predicted, as .csv or .xlsx")
    tidy.add_series_options(command)
    common.add_each(command)
    common.add_report_options(command)


def _entries(options: Options) -> Row:
    from engine.baseline.periods import period_days
    from engine.baseline.savings import typical_months
    from engine.readers.epw import read_epw

    values: Row = {fields.SUSPECT.name: "keep" if options.keep_suspect else None}
    for flag, (field, *_) in _ENTRIES.items():
        values[field.name] = common.entry(field, flag, getattr(options, field.name))
    if ".epw" in (typical := options.typical_year or "").lower():
        values[fields.CLIMATE.name] = read_epw(Path(typical))
    else:
        values[fields.STATION.name] = typical or None
    period_days(values)  # both refuse before any file is read
    typical_months(values)
    return values


def _meters(options: Options) -> list[Row]:
    from engine.baseline import bill_files
    from engine.site.series.stored import readings_in

    billed = list(filter(bill_files.holds_bills, options.files))
    others = [path for path in options.files if path not in billed]
    meters: list[Row] = []
    shared = tidy.series_values(others, options) if others else {}
    readings = readings_in(shared) if others else None
    own_weather = False
    for path in billed:
        found, notes, own = bill_files.asked_meters(
            path, options.target, options.temperature, options.dates
        )
        meters, own_weather = meters + found, own_weather or own
        common.say(*notes)
    if readings and (options.temperature in readings or not own_weather):
        said = len(readings.notes)
        common.say(*readings.with_outdoor(options.temperature).notes[said:])
        shared[fields.TEMPERATURE.name] = readings[options.temperature].name
    elif not own_weather:
        raise InputError(
            f"{billed[0].name} has no column “{options.temperature}”. Give each bill its mean "
            "temperature, or name a weather file too."
        )
    if readings and not billed:
        names = [readings[target].name for target in options.target]
        meters = [{fields.NAME.name: name, fields.TARGET.name: name} for name in names]
    excluded: Row = {EXCLUDED.name: EXCLUDED.parse("; ".join(options.exclude))}
    return [shared | excluded | meter for meter in meters]


def _baseline(options: Options) -> None:
    common.check_outputs(options, "series")
    entries = _entries(options)
    records = [Record(with_cells(meter, entries)) for meter in _meters(options)]
    job = reporting.completed(common.job_of(options, SUBJECT, records))
    if options.series:
        from engine.baseline.report.tables import series_table

        common.write_output(options.series, partial(table_file, series_table(job.tables[SUBJECT])))
    common.write_job(job, options.output, options.each)
