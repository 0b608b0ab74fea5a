"""From entered buildings to their figures. One path serves a form and a portfolio."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from engine.benchmarking import end_uses
from engine.benchmarking.climate import climate_of
from engine.benchmarking.energy.weather import weather_results
from engine.benchmarking.energy.year import assess_energy
from engine.benchmarking.epa.equations import assess_epa
from engine.benchmarking.expectation import Described, expectations, inputs_of
from engine.benchmarking.limits import assess_limit
from engine.benchmarking.mixes import as_surveyed, named_mix
from engine.benchmarking.model import BenchmarkModel, Estimates, bundled_model
from engine.benchmarking.shanghai import assess_shanghai
from engine.benchmarking.standing import curve_cell, is_believable, is_whole, standing
from engine.benchmarking.survey.regression import ESTIMATE, HIGH, LOW
from engine.benchmarking.uses import OTHER, USES
from engine.inputs.frames import Floats
from engine.inputs.problems import Problem, Row
from engine.inputs.records import Record
from engine.progress import Progress, silent
from engine.results.pending import all_at_once
from engine.results.wording import percent
from engine.site.opening_hours import openings
from engine.site.places import place_of

_ROWS_AT_ONCE = 1_000
_WEEK_MINUTES = 7 * 24 * 60


def calculated(
    records: Sequence[Record], progress: Progress = silent, model: BenchmarkModel | None = None
) -> tuple[Record, ...]:
    return all_at_once(records, lambda rows: _results(rows, model or bundled_model(), progress))


def _results(rows: list[Row], model: BenchmarkModel, progress: Progress) -> Iterator[Row]:
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        progress(start / len(rows), "Benchmarking")
        buildings = [describe(values, model) for values in rows[start : start + _ROWS_AT_ONCE]]
        buildings = _with_weather([_awaiting_place(one, model) for one in buildings])
        records = [one.record for one in buildings]
        inputs = inputs_of(records, model.fields)
        found = expectations(buildings, model, inputs)
        splits = end_uses.estimated(records, [one.mix for one in buildings], inputs)
        for row, building in enumerate(buildings):
            yield _result(building, found, row, splits[row], model)


def describe(values: Row, model: BenchmarkModel) -> Described:
    """All that needs no estimate and no fit to the weather."""
    entered, remarks, of_climate = Record(values), list[str](), list[str]()
    place = place_of(values)
    named = named_mix(entered, remarks, OTHER if model.takes_any_type else "")
    result = climate_of(entered, place, model.survey.tables["zones"], of_climate)
    energy, year = assess_energy(values, place, remarks)
    result |= energy
    if "weekly_hours" not in values and (hours := entered.text("opening_hours")):
        result["weekly_hours"] = hours_a_week(hours)
    if entered.number("floor_area_m2") is None:
        if result.get("site_eui_kwh_m2") and type(values.get("floor_area_m2")) is not Problem:
            remarks.append("No floor area is given, so the peers are of every size.")
        else:
            remarks.append("No EUI and no benchmark without the floor area.")
            result |= assess_shanghai(Record(values, result), as_surveyed(named))
            named = []
    mix, custom = as_surveyed(named), model.own("predicted")
    if mix and custom and custom.answers_for(mix):
        if not custom.knows_climate:
            of_climate = []
        elif result["hdd_used"] is None and not result["place_asked"]:
            of_climate = ["The climate is not known, so the usual one of your records stands in."]
    if mix or result["place_asked"]:
        remarks += of_climate
    return Described(Record(values, result), mix, remarks, named, place.state, year)


def _awaiting_place(building: Described, model: BenchmarkModel) -> Described:
    """With no uses to benchmark while its climate is asked for, unless the user's model does
    without one."""
    record = building.record
    if not record.number("place_asked"):
        return building
    if (custom := model.own("predicted")) and not custom.knows_climate:
        return building
    result = (record.result or {}) | assess_shanghai(record, building.mix)
    return replace(building, record=Record(record.values, result), mix=[], named=[])


def _with_weather(buildings: list[Described]) -> list[Described]:
    results = iter(weather_results([(one.record, one.year) for one in buildings if one.year]))

    def with_result(building: Described) -> Described:
        values, result = building.record.values, building.record.result or {}
        return replace(building, record=Record(values, result | next(results)))

    return [with_result(one) if one.year else one for one in buildings]


@lru_cache(maxsize=256)
def hours_a_week(opening_hours: str) -> float:
    """Hours that are written twice count once."""
    minutes = {
        minute % _WEEK_MINUTES
        for day, opens, closes in openings(opening_hours)
        for minute in range(round(60 * (24 * day + opens)), round(60 * (24 * day + closes)))
    }
    return len(minutes) / 60


def _result(
    building: Described, found: Estimates, row: int, split: Floats, model: BenchmarkModel
) -> Row:
    record, mix, remarks = building.record, building.mix, building.remarks
    site, predicted = found.site[row].tolist(), found.predicted[row].tolist()
    whole = is_whole(record, remarks)
    trusted = whole and is_believable(record, site[ESTIMATE], remarks)
    uses = (
        USES[u].label + (f" {percent(share)}" if share < 1 else "") for u, share in building.named
    )
    result = (record.result or {}) | {
        "uses": ", ".join(uses) or None,
        "expected_site_eui_kwh_m2": site[ESTIMATE],
        "expected_low": site[LOW],
        "expected_high": site[HIGH],
        "predicted_site_eui_kwh_m2": predicted[ESTIMATE],
        "predicted_low": predicted[LOW],
        "predicted_high": predicted[HIGH],
        "heating_share": float(found.shares[row, 0]),
        "cooling_share": float(found.shares[row, 1]),
        "model": model.id,
        "survey_model": model.survey.id,
    }
    if not math.isnan(site[ESTIMATE]):
        result |= {"peers": found.peers[row], "peer_tables": found.tables[row]}
        if not trusted:
            result["peer_curve"] = curve_cell(found.site[row])
    if trusted:
        result |= standing(record, found.site[row], found.source[row])
    elif record.number("site_eui_kwh_m2") is not None:
        result["energy_unsure"] = 1
    if whole:
        result |= end_uses.end_use_cells(record, split, remarks)
    result |= assess_limit(record, building.named, remarks, trusted=trusted)
    result |= assess_epa(record, mix, ranked=trusted) | assess_shanghai(record, mix)
    result["remarks"] = "\n".join(remarks) or None
    return {
        name: round(cell, 4) if type(cell) is float else cell
        for name, cell in result.items()
        if cell is not None and not (isinstance(cell, float) and math.isnan(cell))
    }
