"""A job as a workbook: a first sheet for people, then each analysis's own sheets."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from engine import audit
from engine.airtightness.wording import HEAT
from engine.analysis import Analysis, Assessed
from engine.benchmarking.energy.fields import EUI
from engine.inputs.fields import as_text
from engine.inputs.records import Record
from engine.inputs.units import MONEY, PERCENT, Quantity, Unit, UnitSystem
from engine.job import KINDS, Job
from engine.measures.advice import Advice
from engine.measures.blocks import summary_table
from engine.measures.measure import Measure
from engine.results.blocks import Column, Section, Table, sheet_of
from engine.results.entry_tables import own_columns
from engine.site.fields import ADDRESS, BUILDING_NAME, CLIENT, NOTES

SUMMARY = "Summary"
_LONGEST_SHEET_NAME = 31
_MOST_SITES_WITH_SUGGESTIONS = 500
"""A larger survey's workbook lists only the measures that the auditor has touched."""
_KW = Quantity((Unit("kW"), Unit("kBtu/h", 0.293071)))
_KWH, _ACH50 = Quantity((Unit("kWh"),)), Quantity((Unit("ACH50"),))


class _Label(NamedTuple):
    words: str
    quantity: Quantity | None = None


def _ranged(names: str, words: str, quantity: Quantity) -> dict[str, _Label]:
    """A figure and the ends of its range, whose names stand in that order."""
    ends = (words, f"{words}, low", f"{words}, high")
    return {name: _Label(end, quantity) for name, end in zip(names.split(), ends, strict=True)}


_LABELS = {
    "house_id": _Label("House"),
    "building_id": _Label("Building ID"),
    "source": _Label("Building"),
    "site_id": _Label("Site"),
    "meter": _Label("Meter"),
    "ach50": _Label("Measured leakage", _ACH50),
    **_ranged("ach50_estimate ach50_low ach50_high", "Estimated leakage", _ACH50),
    **_ranged("energy_gj energy_low_gj energy_high_gj", "Energy a year", HEAT),
    "design_heat_loss_kw": _Label("Design heat loss", _KW),
    "post_ach50_estimate": _Label("Leakage after the planned work", _ACH50),
    **_ranged("saving_gj saving_low_gj saving_high_gj", "Saving of the planned work", HEAT),
    "site_eui_kwh_m2": _Label("Site EUI", EUI),
    "normalised_site_eui_kwh_m2": _Label("In normal weather", EUI),
    **_ranged("expected_site_eui_kwh_m2 expected_low expected_high", "Expected EUI", EUI),
    "percentile": _Label("Peers that use more", PERCENT),
    "peers": _Label("Peers"),
    "median_saves_kwh": _Label("Gap to the peers' median", _KWH),
    "median_saves_cost": _Label("Cost of that gap a year", MONEY),
    "limit_t": _Label("Emission limit (t)"),
    "law_emissions_t": _Label("Emissions under that law (t)"),
    "penalty": _Label("Penalty", MONEY),
    **_ranged("savings_pct savings_low_pct savings_high_pct", "Saving", PERCENT),
    **_ranged("avoided_cost avoided_cost_low avoided_cost_high", "Cost avoided", MONEY),
    "verdict": _Label("Verdict"),
    "equipment": _Label("Equipment"),
    "fault": _Label("Check"),
    "status": _Label("Result"),
    "severity": _Label("Severity"),
    "onset": _Label("From"),
    "last_day": _Label("To"),
    "excess_kwh": _Label("Energy lost", _KWH),
    "evidence": _Label("What was seen"),
    "next_check": _Label("What to do next"),
    "measure": _Label("Measure"),
    **_ranged("saving_kwh saving_low_kwh saving_high_kwh", "Energy saved a year", _KWH),
    "saving_cost": _Label("Money saved a year", MONEY),
    "cost": _Label("Cost", MONEY),
    "payback_years": _Label("Payback (years)"),
    "saving_t": _Label("CO₂e saved a year (t)"),
    "net_present_value": _Label("Net present value", MONEY),
    "description": _Label("Description"),
    "problems": _Label("Problems"),
}
"""The columns of the commands' tables that a person wants at a glance."""
_CODED = ("fault", "status", "severity", "verdict")


def sheets(job: Job, assessed: Sequence[tuple[Analysis, Assessed]]) -> list[Section]:
    """Of a completed job."""
    measures = measures_table(job, only_touched=len(job.every_site) > _MOST_SITES_WITH_SUGGESTIONS)
    made: list[Section] = []
    for analysis, its in assessed:
        own = analysis.workbook(its)
        (results,) = own[0].blocks
        assert isinstance(results, Table)
        own.insert(0, sheet_of(_summary(results, its)))
        prefix = f"{analysis.name.capitalize()} " if len(assessed) > 1 else ""
        made += [replace(one, title=(prefix + one.title)[:_LONGEST_SHEET_NAME]) for one in own]
    if measures.columns[0].values:
        made.insert(1, sheet_of(replace(measures, columns=tuple(_labelled(measures, job.units)))))
    return made


def _summary(results: Table, its: Assessed) -> Table:
    name, *figures = _labelled(results, its.system)
    if len(name.values) != len(its.records):  # a diagnosis has many rows for a building
        return Table(SUMMARY, (name, *figures))
    labels = list(_labels(its.records, name))
    taken = [column.header for column in (name, *labels, *figures)]
    return Table(SUMMARY, (name, *labels, *figures, *own_columns(its.records, taken)))


def _labels(records: Sequence[Record], name: Column) -> Iterator[Column]:
    for field in (BUILDING_NAME, ADDRESS, CLIENT, NOTES):
        if any(field.name in record.values for record in records):
            texts = [as_text(record.values.get(field.name)) or None for record in records]
            if texts != list(name.values):
                yield Column(field.label, texts)


def _labelled(table: Table, system: UnitSystem) -> Iterator[Column]:
    """In the job's units, and without those that are empty."""
    for column in table.columns:
        label = _LABELS.get(column.header)
        if not label or all(value is None for value in column.values):
            continue
        unit, values = label.quantity and label.quantity.shown_in(system), column.values
        if unit and unit.in_si != 1:
            values = [unit.from_si(v) if isinstance(v, float | int) else v for v in values]
        elif column.header in _CODED:
            values = [
                as_text(v).removeprefix("schedule_").replace("_", " ").capitalize() for v in values
            ]
        header = f"{label.words} ({unit.symbol})" if unit else label.words
        decimals = 2 if unit and unit.in_si > 100 else column.decimals
        yield replace(column, header=header, values=values, decimals=decimals)


def measures_table(job: Job, *, remedies: bool = False, only_touched: bool = False) -> Table:
    """Of a completed job. With `remedies`, the measure that each finding would make is listed."""

    def listed(advice: Advice) -> list[Measure]:
        taken = {measure.key for measure in advice.measures}
        offered = (one.measure for one in advice.standing_findings if remedies and one.remedy)
        return advice.standing_measures + [one for one in offered if one.key not in taken]

    def advised() -> Iterator[tuple[str, Advice]]:
        for kind in KINDS:
            for position, site in enumerate(job.of_kind(kind), 1):
                if site.measures or not only_touched:
                    yield audit.site_id(kind, site, position), audit.advice_of(site, job.units)

    return summary_table((name, listed(advice), advice.terms) for name, advice in advised())
