"""Many houses on a few pages."""

import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from engine.airtightness.blower_door.blocks import TEST_RESULTS
from engine.airtightness.cost.assess import likely_range
from engine.airtightness.energy.measures import planned_packages
from engine.airtightness.energy.report import stored
from engine.airtightness.fields import HOUSE
from engine.airtightness.present import present_figure
from engine.airtightness.report.house import bar_edges, histogram
from engine.airtightness.report.priorities import with_addresses
from engine.airtightness.retrofit.report import ach50_after_span, payback, saving_span
from engine.airtightness.wording import HEAT, MASS, POWER, ach50_text, flow, rounded_in, span_text
from engine.inputs import units
from engine.inputs.frames import Floats
from engine.inputs.records import Record
from engine.inputs.units import Quantity, UnitSystem
from engine.inputs.words import counted
from engine.results.blocks import (
    Basis,
    Block,
    Chart,
    Column,
    Figure,
    Headline,
    Message,
    Section,
    Table,
    from_rows,
)
from engine.results.entry_tables import entries, named, names
from engine.results.wording import money, rough_money, roughly, span

_FEWEST_SHARING = 4
_LETTERS_IN_A_LINE, _LETTERS_BETWEEN_COLUMNS = 124, 3
_SHORTEST_HEADER_LINE = 8
_PRINTED_ELSEWHERE = ("house_id", "address")


def problems_of(record: Record) -> list[str]:
    return HOUSE.problems(record) + record.text("cost_notes").splitlines()


def _by_kind(record: Record) -> dict[str, str]:
    """Each problem's sentence, under what it would be without the place of its cell."""
    unplaced = {name: replace(problem, place=None) for name, problem in record.problems.items()}
    kinds = problems_of(Record(record.values | unplaced, record.result))
    return dict(zip(kinds, problems_of(record), strict=True))


def problems_section(records: Sequence[Record]) -> list[Section]:
    """What many houses share is said once. No section if there are no problems."""
    found = list(zip(names(HOUSE, records), map(_by_kind, records), strict=True))
    houses: dict[str, list[str]] = {}
    for name, kinds in found:
        for kind in kinds:
            houses.setdefault(kind, []).append(name)
    shared = {kind: its for kind, its in houses.items() if len(its) >= _FEWEST_SHARING}
    blocks: list[Block] = [
        Message(f"{kind} {counted(len(its), 'house')}: {', '.join(its)}.")
        for kind, its in shared.items()
    ]
    rows = [
        (name, " ".join(sentence for kind, sentence in kinds.items() if kind not in shared))
        for name, kinds in found
    ]
    if rows := [row for row in rows if row[1]]:
        blocks.append(from_rows("", ("House", "Problems"), rows))
    return [Section("Problems", blocks, part="Survey problems")] if blocks else []


def inputs_section(records: Sequence[Record], system: UnitSystem) -> Section:
    """As many tables as the width of the columns needs, each with the houses that have an entry."""
    entered = [dict(_entries(record, system)) for record in records]
    used = set().union(*entered)
    columns = [
        _narrow(header, [one.get(header, "") for one in entered])
        for header in dict.fromkeys(field.header(system) for field in HOUSE)
        if header in used
    ]
    houses, tables = Column("House", names(HOUSE, records)), []
    for group in _side_by_side(columns, _LETTERS_IN_A_LINE - _width(houses)):
        rows = [row for row in range(len(records)) if any(c.values[row] for c in group)]
        cut = (Column(c.header, [c.values[row] for row in rows]) for c in (houses, *group))
        tables.append(Table("", tuple(cut)))
    return Section("Inputs", tables, part="Survey inputs")


def entries_in_a_line(record: Record, system: UnitSystem) -> str:
    pairs = _entries(record, system, left_out=_PRINTED_ELSEWHERE[:1])
    return "; ".join(f"{label}: {text}" for label, text in pairs)


def _entries(
    record: Record, system: UnitSystem, left_out: Sequence[str] = _PRINTED_ELSEWHERE
) -> list[tuple[str, str]]:
    kept = {name: cell for name, cell in record.values.items() if name not in left_out}
    return entries(HOUSE, Record(kept), system)


def _narrow(header: str, texts: list[str]) -> Column:
    """With its header broken into lines no longer than its entries need."""
    room = max(_SHORTEST_HEADER_LINE, *map(len, texts))
    return Column(textwrap.fill(header, room, break_long_words=False), texts)


def _width(column: Column) -> int:
    return max(map(len, (*column.header.splitlines(), *column.texts()))) + _LETTERS_BETWEEN_COLUMNS


def _side_by_side(columns: Sequence[Column], room: int) -> Iterator[list[Column]]:
    group: list[Column] = []
    left = room
    for column in columns:
        if group and _width(column) > left:
            yield group
            group, left = [], room
        group.append(column)
        left -= _width(column)
    if group:
        yield group


# A whole survey's result, as blocks.

_FEWEST_IN_A_CHART, _LEAKIEST_SHOWN = 5, 10


def tested_and_estimated(records: Sequence[Record]) -> tuple[list[float], list[float]]:
    """The ACH50 of each house that has one. The two kinds are never pooled."""
    tested = [ach50 for r in records if (ach50 := r.number("ach50"))]
    untested = (record for record in records if not record.number("ach50"))
    return tested, [ach50 for r in untested if (ach50 := r.number("ach50_estimate"))]


def overview_blocks(records: Sequence[Record], *, leakiest: bool = True) -> list[Block]:
    tested, untested = tested_and_estimated(records)
    kinds: dict[Basis, Floats] = {"measured": np.array(tested), "estimated": np.array(untested)}
    kinds = {basis: values for basis, values in kinds.items() if len(values)}
    counts = {"had a blower-door test": len(tested), "had only an estimate": len(untested)}
    had = [f"{'all' if n == len(records) else f'{n:,}'} {what}" for what, n in counts.items() if n]
    sentence = f"Of {counted(len(records), 'house')}, {' and '.join(had) or 'none has a figure'}."
    if unanswered := len(records) - len(tested) - len(untested):
        sentence += f" {unanswered:,} could not be answered."
    figures = tuple(_median(basis, values) for basis, values in kinds.items())
    edges = bar_edges(1.02 * max([1.0, *tested, *untested]))
    charts = (_spread(b, v, edges) for b, v in kinds.items() if len(v) >= _FEWEST_IN_A_CHART)
    many = len(tested) + len(untested) > 2 * _LEAKIEST_SHOWN
    ranking = [_leakiest(records)] if leakiest and many else []
    return [Headline(figures, sentence), *charts, *ranking]


def _leakiest(records: Sequence[Record]) -> Table:
    figures = zip(with_addresses(records), map(present_figure, records), strict=True)
    ranked = sorted(((name, now) for name, now in figures if now), key=lambda row: -row[1].ach50)
    shown = ranked[:_LEAKIEST_SHOWN]
    return Table(
        "The leakiest houses, in ACH50",
        (
            Column("House", [name for name, _ in shown]),
            Column(
                "Measured", [n.text if n.basis == "measured" else "" for _, n in shown], right=True
            ),
            Column(
                "Estimate", ["" if n.basis == "measured" else n.text for _, n in shown], right=True
            ),
            Column(
                "80 % range",
                ["" if n.basis == "measured" else span_text(n.low, n.high) for _, n in shown],
                right=True,
            ),
        ),
    )


def _median(basis: Basis, values: Floats) -> Figure:
    label = f"Median of {counted(len(values), f'{basis} house')}"
    detail = f"From {span_text(values.min(), values.max())}" if len(values) > 1 else "The only one"
    return Figure(label, ach50_text(float(np.median(values))), "ACH50", basis, detail)


def _spread(basis: Basis, values: Floats, edges: Floats) -> Chart:
    note = (
        "Estimates vary less than tests of the same houses would." if basis == "estimated" else ""
    )
    return histogram(f"{basis.capitalize()} houses", values, edges, basis, note)


def results_table(records: Sequence[Record]) -> Table:
    """The summary, cut to the width of a page."""

    def texts(name: str) -> list[str]:
        return [ach50_text(r.number(name)) for r in records]

    spans = [span_text(r.number("ach50_low"), r.number("ach50_high")) for r in records]
    return Table(
        "",
        (
            Column("House", with_addresses(records)),
            Column(
                "Built",
                [f"{y:.0f}" if (y := r.number("year_built")) else "" for r in records],
                right=True,
            ),
            Column("Measured", [r.number("ach50") for r in records], 2),
            Column("Estimate", texts("ach50_estimate"), right=True),
            Column("80 % range", spans, right=True),
            Column("In 10 years", texts("ach50_in_10y"), right=True),
            Column("In 25 years", texts("ach50_in_25y"), right=True),
            Column("Problems", ["see below" if problems_of(r) else "" for r in records]),
        ),
        "All in ACH50. Projections start from the measurement where there is one, and are "
        "scenarios.",
    )


# A survey's tests, costs and retrofits as printed tables, in the report's units.

MOST_HOUSES_WITH_A_PAGE = 20
MOST_HOUSES_IN_A_PDF = 3_000


def advice_sections(records: Sequence[Record], system: UnitSystem) -> list[Section]:
    """Those that have any rows."""
    tables = {
        "Tests": blower_door_page_table(records, system),
        "Energy": _energies(records, system),
        "Costs": _costs(records, system),
        "Retrofits": _retrofits(records, system),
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

    def column(name: str, label: str) -> Column:
        result = TEST_RESULTS[name]._replace(label=label)
        values = [record.number(name) for record in tested]
        return _column(result.header(system), values, lambda value: result.text(value, system))

    columns = (
        column("ach50", "ACH50"),
        column("q50_l_s", "Q50"),
        column("ela_10pa_cm2", "Area at 10 Pa"),
        column("nlr50_l_s_m2", "NLR50"),
        column("c", "C"),
        column("n", "n"),
        column("r", "r"),
    )
    return _table(houses, columns, "Measured. Q50 is the flow at 50 Pa, and C the flow at 1 Pa.")


def _energies(records: Sequence[Record], system: UnitSystem) -> Table:
    houses, known = _with("energy_gj", records)

    def ranged(header: str, stem: str, ending: str, quantity: Quantity) -> Column:
        unit, ranges = quantity.shown_in(system), (stored(r, stem, ending) for r in known)
        texts = [one.text(rounded_in(unit, one.digits)) if one else "" for one in ranges]
        return Column(f"{header}, {unit.symbol}", texts, right=True)

    columns = (
        ranged("Energy a year", "energy", "gj", HEAT),
        ranged("Design heat loss", "design_heat_loss", "kw", POWER),
        ranged("Suggested measures save", "at_stake", "gj", HEAT),
        _column("Worth", [record.number("at_stake_cost") for record in known], rough_money),
    )
    return _table(houses, columns, "Estimates, with their 80 % ranges.")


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


def _retrofits(records: Sequence[Record], system: UnitSystem) -> Table:
    planned = [
        (f"{name}, package {letter}", record, prefix)
        for name, record in named(HOUSE, records)
        for letter, prefix in planned_packages(record).items()
    ]

    def column(name: str, header: str, show: Callable[[float], str]) -> Column:
        return _column(header, [r.number(prefix + name) for _, r, prefix in planned], show)

    def texts(header: str, text: Callable[[Record, str], str]) -> Column:
        return Column(header, [text(record, prefix) for _, record, prefix in planned], right=True)

    columns = (
        column("ach50_estimate", "ACH50 after", ach50_text),
        texts("80 % range", ach50_after_span),
        column(
            "saving_gj", f"Saves, {HEAT.shown_in(system).symbol}", rounded_in(HEAT.shown_in(system))
        ),
        column("saving", "Saving", rough_money),
        texts("Its range", saving_span),
        column("cost", "Cost", money),
        texts("Payback, years", payback),
    )
    note = "Estimates for a year. Where no energy is given, the saving is on air leakage alone."
    return _table([name for name, *_ in planned], columns, note)
