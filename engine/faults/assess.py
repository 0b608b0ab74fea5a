"""From records to their diagnoses: the checks of the meters, and those of the trends.

The models and their libraries take over a second to load, so trends alone do not load them.
"""

from __future__ import annotations

import datetime as dt
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from engine.faults.channels import OUTDOOR, TOTAL
from engine.faults.fields import (
    AIRFLOWS,
    BUILDING,
    COIL_COOLING,
    COIL_HEAT,
    HEALTHY,
    POINTS,
    TRENDS,
    design_airflows,
)
from engine.faults.finding import Diagnosis
from engine.faults.trends.diagnose import trend_findings
from engine.faults.trends.equipment import mapped, units_of
from engine.faults.trends.roles import corrections_in
from engine.faults.trends.symptoms import Plant
from engine.inputs.dates import day_of
from engine.inputs.fields import as_text
from engine.inputs.problems import InputError, Row
from engine.inputs.records import Record
from engine.learning.ridge import one_blas_thread
from engine.progress import Progress
from engine.results.pending import one_by_one
from engine.site.fields import OPENING_HOURS
from engine.site.opening_hours import Opening, openings
from engine.site.prices import prices_of
from engine.site.series.channel import DAY
from engine.site.series.readings import ZONE_WANTED, Readings
from engine.site.series.stored import readings_in
from engine.site.weather import daily_temperatures_c

if TYPE_CHECKING:
    from engine.faults.model import FaultModel

_NOTHING_TO_CHECK = "No channel is chosen for the main meter, and there are no trends to examine."
_A_NORMAL_YEAR = day_of(dt.date(2101, 1, 1))
"""No record reaches it, so its weather is the place's normal year."""


def calculated(
    records: Sequence[Record], progress: Progress, model: FaultModel | None
) -> tuple[Record, ...]:
    def result_for(values: Row, its_progress: Progress) -> Row:
        its_progress(0, "Diagnosing")
        return _result(Record(values), model)

    return one_by_one(records, result_for, progress)


def _result(record: Record, model: FaultModel | None) -> Row:
    try:
        if HEALTHY.name in record.problems:  # a suggested period must not stand in for it
            raise InputError(f"Correct the {BUILDING[HEALTHY.name].label.lower()}.")
        with one_blas_thread():
            diagnosis = diagnosis_for(record.values, model)
    except InputError as refusal:
        return {"remarks": str(refusal)}
    prices = {fuel: price.per_kwh for fuel, price in prices_of(record.values).items()}
    found = diagnosis.found
    return {
        **replace(diagnosis, prices=prices).cells(),
        **({"model": _or_bundled(model).file.id} if diagnosis.channels else {}),
        "likely": sum(finding.status == "likely" for finding in found),
        "possible": sum(finding.status == "possible" for finding in found),
        "remarks": "\n".join(diagnosis.remarks),
    }


def diagnosis_for(values: Row, model: FaultModel | None) -> Diagnosis:
    """Raises `InputError` when neither the meters nor the trends can be answered."""
    if model and model.custom:
        from engine.faults.custom.diagnosis import custom_diagnosis

        return custom_diagnosis(values, model.custom)
    readings = readings_in(values)
    text = values.get(OPENING_HOURS.name)
    hours = openings(text) if isinstance(text, str) else []
    trends = _of_trends(values, readings, hours) if values.get(TRENDS.name) == "yes" else None
    if TOTAL not in values:
        if not trends:
            raise InputError(_NOTHING_TO_CHECK)
        return trends
    from engine.faults.meters import meter_diagnosis

    try:
        meters = meter_diagnosis(values, readings, hours, _or_bundled(model))
    except InputError as refusal:
        if not trends:
            raise
        return replace(trends, remarks=[str(refusal), *trends.remarks])
    if not trends:
        return meters
    return replace(
        meters,
        findings=meters.findings + trends.findings,
        remarks=list(dict.fromkeys(meters.remarks + trends.remarks)),
        units=trends.units,
        trended=trends.trended,
    )


def _or_bundled(model: FaultModel | None) -> FaultModel:
    from engine.faults.model import bundled_model

    return model or bundled_model()


def _of_trends(values: Row, readings: Readings, hours: list[Opening]) -> Diagnosis | None:
    points = mapped(readings, corrections_in(values.get(POINTS.name)))
    units, remarks = units_of(readings, points, as_text(values.get(OUTDOOR)))
    if not units:
        if remarks and TOTAL not in values:
            raise InputError(" ".join(remarks))
        return None
    if hours and not readings.on_local_clock:
        hours, remarks = [], [*remarks, ZONE_WANTED]
    remarks += [
        f"“{unit.channels[role].name}” behaves as per cent closed, and is read so."
        for unit in units
        for role in unit.reversed
        if points[unit.channels[role].name].reversed is None
    ]
    plant = Plant(
        as_text(values.get(COIL_HEAT.name)),
        as_text(values.get(COIL_COOLING.name)) or "electricity",
        daily_temperatures_c(values, _A_NORMAL_YEAR, _A_NORMAL_YEAR + 365),
    )
    findings = trend_findings(units, plant, hours, design_airflows(values.get(AIRFLOWS.name)))
    span = min(int(u.wall[0]) for u in units) // DAY, max(int(u.wall[-1]) for u in units) // DAY + 1
    names = [unit.name for unit in units]
    return Diagnosis(findings, span, remarks=remarks, units=names, trended=span)
