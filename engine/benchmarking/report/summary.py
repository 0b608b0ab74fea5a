"""Tables with one row for each building or bill. Users' scripts rely on the column names."""

from collections.abc import Sequence
from functools import lru_cache, partial

from engine.benchmarking import end_uses
from engine.benchmarking.audit_fields import END_USES
from engine.benchmarking.fields import BUILDING
from engine.benchmarking.standing import gap_to, target_of
from engine.inputs.fields import as_text
from engine.inputs.problems import Value
from engine.inputs.records import Record
from engine.inputs.units import UnitSystem
from engine.results.blocks import Column, Table
from engine.site.bills import BILL, Bill, bills_in

_RESULTS = {
    "site_eui_kwh_m2": (1, "A year's energy on site over the floor area."),
    "source_eui_kwh_m2": (1, "The same with the losses upstream."),
    "expected_site_eui_kwh_m2": (1, "Of buildings of this use, size and climate."),
    "expected_low": (1, "Lower end of its 80 % range."),
    "expected_high": (1, "Upper end of its 80 % range."),
    "predicted_site_eui_kwh_m2": (1, "From the walk-through too. It never sees the energy."),
    "percentile": (0, "Share of peers that use more, in %. Higher is better."),
    "epa_2018_score": (0, "Unofficial estimate by EPA's 2018 method."),
    "shanghai_eui_mj_m2": (1, "Primary EUI by the Shanghai model."),
    "predicted_low": (1, "Lower end of the prediction's 80 % range."),
    "predicted_high": (1, "Upper end of the prediction's 80 % range."),
    "primary_eui_mj_m2": (1, "The building's own, to set beside the Shanghai model."),
    "cost_per_m2": (2, "A year's cost, of the fuels that have one."),
    "emissions_kg_m2": (1, "A year's CO2e."),
    "median_saves_kwh": (0, "Site energy saved in a year by reaching the peers' median."),
    "median_saves_cost": (0, "Its cost."),
    "median_saves_t": (1, "Its emissions, in tonnes of CO2e."),
    "best_quarter_saves_kwh": (0, "Site energy saved in a year by reaching their best quarter."),
    "best_quarter_saves_cost": (0, "Its cost."),
    "best_quarter_saves_t": (1, "Its emissions, in tonnes of CO2e."),
    "normalised_site_eui_kwh_m2": (1, "The site EUI in a year of normal weather."),
    **{
        name: (0, f"{label}: its estimated part of the year's site energy.")
        for name, label in zip(end_uses.RESULTS, END_USES.values(), strict=True)
    },
    "limit_t": (1, "The emission law's limit for the year asked, in tonnes of CO2e."),
    "law_emissions_t": (1, "The building's emissions by that law's factors."),
    "penalty": (0, "The estimated penalty for that year, in the law's dollars."),
}


def ids(records: Sequence[Record]) -> list[str]:
    """One with no ID goes by its name, or else its position."""
    return [
        as_text(record.values.get("building_id") or record.values.get("building_name")) or str(at)
        for at, record in enumerate(records, 1)
    ]


def names(records: Sequence[Record]) -> list[str]:
    """As a reader knows them."""
    return [
        record.text("building_name") or (f"Building {name}" if name[0].isdigit() else name)
        for record, name in zip(records, ids(records), strict=True)
    ]


def summary_table(records: Sequence[Record]) -> Table:
    results = [record.result or {} for record in records]

    def figures(name: str) -> list[Value | None]:
        return [
            c if isinstance(c := result.get(name), float | int | str) else None
            for result in results
        ]

    problems = [" ".join(BUILDING.problems(record)) or None for record in records]
    gaps = [gap_to(record, target_of(record)) for record in records]
    to_target = [gap and gap.kwh and round(gap.kwh, 4) for gap in gaps]
    return Table(
        "Results",
        (
            Column("building_id", ids(records), help="Its ID, or else its name or position."),
            *(Column(n, figures(n), places, help=text) for n, (places, text) in _RESULTS.items()),
            Column(
                "target_saves_kwh", to_target, 0, help="Saved in a year by reaching its target."
            ),
            Column("peers", figures("peers"), help="Whom it was set against."),
            Column("problems", problems, help="What was left out, or why to trust it less."),
        ),
    )


def bills_table(records: Sequence[Record], owners: Sequence[str], system: UnitSystem) -> Table:
    """As they were entered, in a form that imports again unchanged."""
    fields = [BILL[name] for name in Bill._fields]
    exports = [lru_cache(2_048)(partial(field.export, system=system)) for field in fields]
    named: list[Value | None] = []
    cells: list[list[Value | None]] = [[] for _ in fields]
    for owner, record in zip(owners, records, strict=True):  # one at a time, to spare memory
        bills = bills_in(record.values.get("bills"))
        named += [owner] * len(bills)
        for column, export, own in zip(cells, exports, zip(*bills, strict=True), strict=False):
            column += map(export, own)
    columns = (
        Column(field.header(system), column)
        for field, column in zip(fields, cells, strict=True)
        if field.needed or column.count(None) < len(column)
    )
    return Table("Bills", (Column(BILL.identity.label, named), *columns))
