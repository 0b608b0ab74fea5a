"""Jobs of buildings to diagnose, and the roles of point names, from files."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from engine import faults
from engine.analysis import Model
from engine.api.options import ModelSource, Say, entry, model_file, several
from engine.api.readings import Day, SeriesOptions, series_values
from engine.faults import fields
from engine.faults.channels import LABELS, OUTDOOR, TOTAL
from engine.faults.trends.roles import ROLES, Point, corrections_cell
from engine.inputs.dates import Date
from engine.inputs.fields import as_text
from engine.inputs.problems import InputError, Row, with_cells
from engine.inputs.records import Record
from engine.inputs.words import key, listed
from engine.job import Job
from engine.readers.opening import read_grids
from engine.results.blocks import Table, from_rows
from engine.site import fields as site
from engine.site import prices
from engine.site.places import locate
from engine.site.series.fields import periods_cell

if TYPE_CHECKING:
    from engine.faults.custom.model import CustomFaultModel
    from engine.site.series.readings import Readings

_DAY = Date("day", "Day")
_NAME_HEADERS = ("name", "pointname", "point", "objectname")
_ROWS_ABOVE_A_HEADER = 20


@dataclass(frozen=True, kw_only=True)
class DiagnoseOptions(SeriesOptions):
    baseline_start: Day = None
    baseline_end: Day = None
    no_baseline: bool = False
    opening_hours: str | None = None
    price: str | float | None = None
    fuel: str | None = None
    airflow: Mapping[str, str] | Sequence[str] | str = ()
    heating_fuel: str | None = None
    heating_price: str | None = None
    cooling_fuel: str | None = None
    city: str | None = None
    point: Mapping[str, str | None] | Sequence[str] = ()
    channel: Mapping[str, str | None] | Sequence[str] = ()
    model: ModelSource = None


def diagnose_job(paths: Sequence[Path], options: DiagnoseOptions, say: Say) -> Job:
    """A file that is refused keeps its row, unless all are."""
    price, model = prices.FIELDS["electricity"], model_file(options.model)
    shared: Row = {
        site.OPENING_HOURS.name: entry(site.OPENING_HOURS, "opening_hours", options.opening_hours),
        price.name: entry(price, "price", options.price),
        fields.COMPARE.name: "hours" if options.no_baseline else None,
        site.CITY.name: entry(site.CITY, "city", options.city),
        fields.METER_FUEL.name: entry(fields.METER_FUEL, "fuel", options.fuel),
        fields.AIRFLOWS.name: entry(
            fields.AIRFLOWS, "airflow", "; ".join(several(options.airflow)) or None
        ),
        fields.COIL_COOLING.name: entry(fields.COIL_COOLING, "cooling_fuel", options.cooling_fuel),
        fields.COIL_HEAT.name: entry(fields.COIL_HEAT, "heating_fuel", options.heating_fuel),
    }
    if options.heating_price:
        if not isinstance(heat := shared[fields.COIL_HEAT.name], str):
            raise InputError("--heating-price needs --heating-fuel.")
        its_price = prices.FIELDS[heat]
        shared[its_price.name] = entry(its_price, "heating_price", options.heating_price)
    if options.city:
        place = locate(options.city)
        if not place.city:
            raise InputError(f"--city: {place.remark or f'“{options.city}” is not a known town.'}")
        options = replace(options, timezone=options.timezone or place.timezone)
    start = as_text(entry(_DAY, "baseline_start", options.baseline_start))
    end = as_text(entry(_DAY, "baseline_end", options.baseline_end))
    if start and not start < end:
        raise InputError("--baseline-start needs a later --baseline-end.")
    records, refusals = [], []
    for path in paths:
        name: Row = {site.BUILDING_NAME.name: _stem(path)}
        try:
            values = _with_channels(path, shared, options, model, say)
            records.append(Record(with_cells(name, shared | values | _healthy(values, start, end))))
        except InputError as refusal:
            refusals.append(refusal)
            records.append(Record(name, {"remarks": str(refusal)}))
    if len(refusals) == len(records):
        raise refusals[0]
    return Job.of(faults.SUBJECT, records, model)


def _stem(path: Path) -> str:
    return Path(path.stem).stem if path.suffix.lower() in (".gz", ".bz2", ".xz") else path.stem


def _with_channels(
    path: Path, shared: Row, options: DiagnoseOptions, model: Model, say: Say
) -> Row:
    from engine.faults.assignment import assigned, guess_channels
    from engine.faults.trends.equipment import grouped, mapped
    from engine.site.series.roles import fuel_of
    from engine.site.series.stored import readings_in

    custom = _custom_model(model)
    values = series_values([path], options, say)
    readings = readings_in(values)
    chosen = _chosen_channels(readings, options)
    guessed = {r: n for r, n in guess_channels(readings).items() if n not in chosen.values()}
    corrections = _corrections(readings, options)
    units = {} if custom else grouped(mapped(readings, corrections))
    if not (custom or (guessed | chosen).get(TOTAL)):
        guessed = {role: name for role, name in guessed.items() if role == OUTDOOR}
    values = with_cells(values, guessed | chosen)
    if units:
        cells: Row = {fields.TRENDS.name: "yes", fields.POINTS.name: corrections_cell(corrections)}
        values = with_cells(values, cells)
    main = values.get(TOTAL)
    if isinstance(main, str) and options.price and not (options.fuel or fuel_of(readings[main])):
        values[fields.METER_FUEL.name] = "electricity"  # --price is electricity's
    try:
        if custom:
            from engine.faults.custom.diagnosis import matched

            used = [one.name for one in matched(readings, values, custom.domain)[0].values()]
        else:
            used = list(assigned(values).values())
            _check_needed(values, bool(shared[site.OPENING_HOURS.name]), bool(units))
    except InputError as refusal:
        advice = "" if custom else " Name it with --channel ROLE=NAME."
        raise InputError(f"{path.name}: {refusal}{advice}") from None
    read_as = [f"“{n}” as {role}" for role, n in guessed.items() if role not in (n, *chosen)]
    if read_as and not custom:
        say(f"{path.name}: read {listed(read_as)}.")
    used += _say_points(path, units, say)
    if unused := [name for name in readings.names if name not in used]:
        say(f"{path.name}: unused channels: {', '.join(unused)}.")
    return values


def _custom_model(model: Model) -> "CustomFaultModel | None":
    if not model:
        return None
    from engine.faults.model import model_of

    return model_of(model).custom


def _chosen_channels(readings: "Readings", options: DiagnoseOptions) -> Row:
    chosen: Row = {}
    for role, _, name in (pair.partition("=") for pair in several(options.channel)):
        if role not in LABELS:
            raise InputError(f"--channel: “{role}” is none of {', '.join(LABELS)}.")
        chosen[role] = readings[name].name if name else None
    return chosen


def _say_points(path: Path, units: Mapping[str, Mapping[str, list[str]]], say: Say) -> list[str]:
    """Says how each unit's points were read, and returns their names."""
    used = []
    for unit, roles in units.items():
        used += [name for names in roles.values() for name in names]
        points = [f"“{n}” as {role}" for role, names in roles.items() for n in names if n != role]
        if points:
            say(f"{path.name}: {unit}: read {listed(points)}.")
    return used


def _check_needed(values: Row, has_hours: bool, has_trends: bool) -> None:
    needed = () if has_trends else (TOTAL,) if has_hours else (TOTAL, OUTDOOR)
    if lacking := [f"{LABELS[role].lower()} ({role})" for role in needed if role not in values]:
        raise InputError(f"No channel is chosen for the {listed(lacking)}.")


def _corrections(readings: "Readings", options: DiagnoseOptions) -> dict[str, Point]:
    """From `NAME=ROLE` or `NAME=EQUIPMENT:ROLE`, with `:closed` after it for per cent closed."""
    from engine.faults.trends.equipment import mapped
    from engine.faults.trends.naming import AIR_HANDLER

    corrections, given = {}, several(options.point)
    guessed = mapped(readings, {}) if given else {}
    for name, _, meant in (pair.rpartition("=") for pair in given):
        equipment, _, role = meant.removesuffix(":closed").rpartition(":")
        if role and role not in ROLES:
            raise InputError(f"--point: “{role}” is none of {', '.join(ROLES)}.")
        name = readings[name].name
        equipment = equipment or guessed[name].equipment or AIR_HANDLER
        corrections[name] = Point(equipment, role, meant.endswith(":closed"))
    return corrections


def points_table(path: Path) -> Table:
    """The equipment and the role of each name in a table's `name` column, row for row."""
    from engine.faults.trends.naming import identified

    names = _point_names(path)
    points = identified(names)
    rows = [(n, p.equipment or None, p.role or None) for n, p in zip(names, points, strict=True)]
    return from_rows("Points", ("name", "equipment", "role"), rows)


def _point_names(path: Path) -> list[str]:
    for grid in read_grids(path):
        rows = [row for row in grid.rows if any(map(as_text, row))]
        for top, row in enumerate(rows[:_ROWS_ABOVE_A_HEADER]):
            headers = [key(as_text(cell)) for cell in row]
            if columns := [headers.index(one) for one in _NAME_HEADERS if one in headers]:
                at = columns[0]
                return [as_text(r[at]) if at < len(r) else "" for r in rows[top + 1 :]]
    raise InputError(f"{path.name} has no column “name” to hold the names of the points.")


def _healthy(values: Row, start: str, end: str) -> Row:
    from engine.site.series.stored import readings_in

    if not end:
        return {}
    first = min(channel.times[0].date() for channel in readings_in(values) if len(channel.values))
    start = start or min(first, dt.date.fromisoformat(end) - dt.timedelta(1)).isoformat()
    period = dt.datetime.fromisoformat(start), dt.datetime.fromisoformat(end)
    return {fields.HEALTHY.name: periods_cell([period])}
