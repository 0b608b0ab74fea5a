"""A survey's tests, costs and retrofits as printed tables, in the report's units."""

from collections.abc import Callable, Sequence

from engine.airtightness.blower_door.blocks import NLR
from engine.airtightness.cost.likely import likely_range
from engine.airtightness.cost.wording import HEAT, MASS, flow, rounded_in
from engine.airtightness.fields import HOUSE
from engine.airtightness.retrofit.fields import PACKAGES
from engine.airtightness.retrofit.wording import ach50_after_span, payback, saving_span
from engine.airtightness.wording import ach50_text
from engine.inputs import units
from engine.inputs.records import Record
from engine.inputs.units import Quantity, UnitSystem
from engine.results.blocks import Column, Section, Table
from engine.results.entry_tables import named
from engine.results.wording import money, rough_money, roughly, span

MOST_HOUSES_WITH_A_PAGE = 20
MOST_HOUSES_IN_A_PDF = 3_000


def advice_sections(records: Sequence[Record], system: UnitSystem) -> list[Section]:
    """Those that have any rows."""
    tables = {
        "Tests": blower_door_page_table(records, system),
        "Costs": _costs(records, system),
        "Retrofits": _retrofits(records),
    }
    return [Section(title, [table]) for title, table in tables.items() if table.columns[0].values]


def _with(result: str, records: Sequence[Record]) -> tuple[list[str], list[Record]]:
    """The names and records of the houses that have a result."""
    kept = [
        pair for pair in named(HOUSE, records) if not result or pair[1].number(result) is not None
    ]
    return [name for name, _ in kept], [record for _, record in kept]


def _column(header: str, values: Sequence[float | None], show: Callable[[float], str]) -> Column:
    return Column(header, ["" if value is None else show(value) for value in values], right=True)


def _table(houses: list[str], columns: Sequence[Column], note: str) -> Table:
    """A column that is blank for every house is left out."""
    return Table("", (Column("House", houses), *(c for c in columns if any(c.values))), note)


def blower_door_page_table(
    records: Sequence[Record], system: UnitSystem, *, everyone: bool = False
) -> Table:
    houses, tested = _with("" if everyone else "q50_l_s", records)

    def column(name: str, label: str, decimals: int, quantity: Quantity | None = None) -> Column:
        unit = quantity.shown_in(system) if quantity else None
        return _column(
            f"{label}, {unit.symbol}" if unit else label,
            [record.number(name) for record in tested],
            lambda value: f"{unit.from_si(value) if unit else value:,.{decimals}f}",
        )

    columns = (
        column("ach50", "ACH50", 2),
        column("q50_l_s", "Q50", 0, units.FLOW),
        column("ela_10pa_cm2", "Area at 10 Pa", 0, units.SMALL_AREA),
        column("nlr50_l_s_m2", "NLR50", 2, NLR),
        column("c", "C", 1, units.FLOW),
        column("n", "n", 3),
        column("r", "r", 4),
    )
    return _table(houses, columns, "Measured. Q50 is the flow at 50 Pa, and C the flow at 1 Pa.")


def _costs(records: Sequence[Record], system: UnitSystem) -> Table:
    houses, costed = _with("leakage_heat_gj", records)

    def column(name: str, header: str, show: Callable[[float], str]) -> Column:
        return _column(header, [record.number(name) for record in costed], show)

    def ranged(name: str, header: str, show: Callable[[float], str]) -> list[Column]:
        spans = [span(likely_range(record, name), show) for record in costed]
        return [column(name, header, show), Column("Likely", spans, right=True)]

    heat, mass, fan = (one.shown_in(system) for one in (HEAT, MASS, units.FLOW))
    columns = (
        column("natural_ach", "Natural ACH", roughly),
        *ranged("leakage_heat_gj", heat.symbol, rounded_in(heat)),
        *ranged("leakage_cost", "Cost", rough_money),
        *ranged("leakage_co2e_kg", f"{mass.symbol} CO₂e", rounded_in(mass)),
        column("ventilation_fan_l_s", f"Fan, {fan.symbol}", lambda l_s: flow(l_s, system)),
    )
    note = (
        "Estimates for a year: the heat lost to leaks, its cost and its emissions. Fan is the "
        "balanced flow that ASHRAE 62.2-2019 asks for now."
    )
    return _table(houses, columns, note)


def _retrofits(records: Sequence[Record]) -> Table:
    planned = [
        (f"{name}, package {letter}", record, prefix)
        for name, record in named(HOUSE, records)
        for letter, prefix in PACKAGES.items()
        if record.number(f"{prefix}ach50_estimate")
    ]

    def column(name: str, header: str, show: Callable[[float], str]) -> Column:
        return _column(header, [r.number(prefix + name) for _, r, prefix in planned], show)

    def texts(header: str, text: Callable[[Record, str], str]) -> Column:
        return Column(header, [text(record, prefix) for _, record, prefix in planned], right=True)

    columns = (
        column("ach50_estimate", "ACH50 after", ach50_text),
        texts("80 % range", ach50_after_span),
        column("best_tenth", "Best tenth", ach50_text),
        column("saving", "Saving", rough_money),
        texts("Its range", saving_span),
        column("cost", "Cost", money),
        texts("Payback, years", payback),
    )
    note = (
        "Estimates. The saving is a year's, on air leakage alone; the payback also counts any "
        "other saving that was typed. Best tenth is what the best of similar retrofits reached."
    )
    return _table([name for name, *_ in planned], columns, note)
