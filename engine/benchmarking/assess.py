"""From entered buildings to their figures. One path serves a form and a portfolio."""

from collections.abc import Iterator, Sequence

from engine.benchmarking.climate import climate_of
from engine.benchmarking.energy.year import assess_energy
from engine.benchmarking.epa.equations import assess_epa
from engine.benchmarking.expectation import Described, expectations
from engine.benchmarking.mixes import NO_TYPE, mix_of
from engine.benchmarking.model import BenchmarkModel, Estimates, bundled_model
from engine.benchmarking.shanghai import assess_shanghai
from engine.benchmarking.standing import curve_cell, is_believable, standing
from engine.benchmarking.survey.regression import ESTIMATE, HIGH, LOW
from engine.benchmarking.uses import OTHER, USES
from engine.inputs.problems import Problem, Row
from engine.inputs.records import Record
from engine.progress import Progress, silent
from engine.results.pending import all_at_once
from engine.site.places import place_of

_ROWS_AT_ONCE = 1_000


def calculated(
    records: Sequence[Record], progress: Progress = silent, model: BenchmarkModel | None = None
) -> tuple[Record, ...]:
    return all_at_once(records, lambda rows: _results(rows, model or bundled_model(), progress))


def _results(rows: list[Row], model: BenchmarkModel, progress: Progress) -> Iterator[Row]:
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        progress(start / len(rows), "Benchmarking")
        buildings = [describe(values, model) for values in rows[start : start + _ROWS_AT_ONCE]]
        found = expectations(buildings, model)
        yield from (_result(one, found, row, model) for row, one in enumerate(buildings))


def describe(values: Row, model: BenchmarkModel) -> Described:
    """All that needs no estimate."""
    entered, remarks, of_climate = Record(values), list[str](), list[str]()
    place, mix = place_of(values), mix_of(entered, remarks)
    if remarks == [NO_TYPE] and model.takes_any_type:
        mix, remarks = [(OTHER, 1.0)], []
    result = climate_of(entered, place, model.survey.tables["zones"], of_climate)
    result |= assess_energy(values, place, remarks)
    if entered.number("floor_area_m2") is None:
        if result.get("site_eui_kwh_m2") and type(values.get("floor_area_m2")) is not Problem:
            remarks.append("No floor area is given, so a usual size stands in.")
        else:
            remarks.append("No EUI and no benchmark without the floor area.")
            result |= assess_shanghai(Record(values, result), mix)
            mix = []
    return Described(Record(values, result), mix, remarks + of_climate * bool(mix))


def _result(building: Described, found: Estimates, row: int, model: BenchmarkModel) -> Row:
    record, mix, remarks = building.record, building.mix, building.remarks
    site, predicted = found.site[row].tolist(), found.predicted[row].tolist()
    ranked = is_believable(record, site[ESTIMATE], remarks)
    result = (record.result or {}) | {
        "uses": ", ".join(USES[u].label + f" {share:.0%}" * (share < 1) for u, share in mix)
        or None,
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
    if site[ESTIMATE] == site[ESTIMATE]:
        result |= {"peers": found.peers[row], "peer_curve": curve_cell(found.site[row])}
    if ranked:
        result |= standing(record, found.site[row], found.source[row])
    result |= assess_epa(record, mix, ranked=ranked) | assess_shanghai(record, mix)
    result["remarks"] = "\n".join(remarks) or None
    return {
        name: round(cell, 4) if type(cell) is float else cell
        for name, cell in result.items()
        if cell is not None and cell == cell
    }
