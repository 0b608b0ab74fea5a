"""Tables of results with one row for each house. Users' scripts rely on their column names."""

from collections.abc import Mapping, Sequence
from typing import Any

from engine.airtightness.assess import PROJECTED_YEARS
from engine.airtightness.cost.assess import likely_range
from engine.airtightness.energy.measures import planned_packages
from engine.airtightness.estimate.paper_regression import BELOW_ZERO
from engine.airtightness.fields import HOUSE
from engine.airtightness.wording import PART_NAMES
from engine.inputs.problems import Value
from engine.inputs.records import Record, result_names
from engine.inputs.words import counted
from engine.results.blocks import Column, Table
from engine.results.entry_tables import named

Figures = Mapping[str, tuple[int, str]]
"""For each result: the decimals to show, and its meaning."""


def _with_range(stem: str, unit: str, meaning: str) -> Figures:
    return {
        f"{stem}_{unit}": (1, meaning),
        f"{stem}_low_{unit}": (1, "Lower end of its 80 % range."),
        f"{stem}_high_{unit}": (1, "Upper end of its 80 % range."),
    }


_STORED_AS = {name: f"post_{name}" for name in _with_range("saving", "gj", "")}
_ALSO_TYPED = {"ach50", "q50_l_s", "ela_10pa_cm2", "ela_4pa_cm2"}
_MEASURED = (2, "Measured ACH50, typed or from the readings; blank without a test.")
_RESULTS: Figures = {
    "ach50": _MEASURED,
    "ach50_estimate": (2, "Estimated ACH50. A measurement never feeds it."),
    "ach50_low": (2, "Lower end of the estimate's 80 % range."),
    "ach50_high": (2, "Upper end of the estimate's 80 % range."),
    "ach50_paper_regression": (2, "The published regression, as built, where it is valid."),
    **{
        f"ach50_in_{years}y": (
            2,
            f"ACH50 after {counted(years, 'year')}, from the measurement if any.",
        )
        for years in PROJECTED_YEARS
    },
    "post_ach50_estimate": (2, "ACH50 after the planned measures (package A)."),
    "post_ach50_low": (2, "Lower end of its 80 % range."),
    "post_ach50_high": (2, "Upper end of its 80 % range."),
    **_with_range("energy", "gj", "Energy used in a year, under HOT2000's standard conditions."),
    **_with_range("design_heat_loss", "kw", "Design heat loss."),
    "natural_ach": (2, "Mean natural air change per hour."),
    **{
        f"loss_{part}_gj": (1, f"Heat lost in a year: {PART_NAMES[part].lower()}.")
        for part in ("ceiling", "walls", "windows_doors", "foundation", "air")
    },
    **_with_range("saving", "gj", "Energy that package A saves in a year."),
    "at_stake_gj": (1, "Energy that the suggested measures would save in a year."),
    "at_stake_cost": (0, "Money that the suggested measures would save in a year."),
    "test_settles_cost": (0, "Yearly cost of leakage that is in doubt until the house is tested."),
    "ach50_as_built": (2, "ACH50 at completion that the curve implies, up to 12 years of age."),
    "tighter_peers_pct": (0, "Share of similar houses that are tighter, in %."),
}
_TESTS: Figures = {
    "ach50": _MEASURED,
    "c": (2, "Flow coefficient, in L/s at 1 Pa."),
    "n": (3, "Flow exponent."),
    "ela_10pa_cm2": (0, "Equivalent leakage area at 10 Pa."),
    "ela_4pa_cm2": (0, "Effective leakage area at 4 Pa."),
    "q50_l_s": (1, "Flow at 50 Pa."),
    "r": (4, "Correlation of the fit; blank when n was not fitted."),
    "nla_cm2_m2": (2, "Leakage area at 10 Pa over envelope area."),
    "nlr50_l_s_m2": (2, "Flow at 50 Pa over envelope area."),
    "ach50_95_low": (2, "Lower 95 % confidence limit of the fitted ACH50."),
    "ach50_95_high": (2, "Its upper limit."),
}
_COSTS: Figures = {
    "natural_ach": (2, "Mean natural air change per hour."),
    "leakage_heat_gj": (1, "Heat lost to leaks in a year."),
    "leakage_cost": (0, "Its cost."),
    "leakage_cost_low": (0, "Lower end of the likely cost."),
    "leakage_cost_high": (0, "Upper end of the likely cost."),
    "leakage_co2e_kg": (0, "Its emissions."),
    "ventilation_total_l_s": (0, "Ventilation that ASHRAE 62.2 asks for in all."),
    "ventilation_fan_l_s": (0, "The part of it that a balanced system must supply now."),
    "leakage_heat_gj_low": (1, "Lower end of the likely heat."),
    "leakage_heat_gj_high": (1, "Upper end of the likely heat."),
    "leakage_co2e_kg_low": (0, "Lower end of the likely emissions."),
    "leakage_co2e_kg_high": (0, "Upper end of the likely emissions."),
}
_PACKAGE: Figures = {
    "ach50_estimate": (2, "ACH50 after the measures."),
    "ach50_low": (2, "Lower end of its 80 % range."),
    "ach50_high": (2, "Upper end of its 80 % range."),
    "best_quarter": (2, "ACH50 that the best quarter of similar retrofits reached."),
    "best_tenth": (2, "ACH50 that the best tenth reached."),
    "reached_pct": (0, "Share of them that reached the target, in %."),
    **_with_range("saving", "gj", "Energy saved in a year."),
    "saving": (0, "Money saved in a year. Without a saving of energy, on leakage alone."),
    "payback_years": (1, "Cost over the money saved."),
}
Named = Sequence[tuple[str, Record]]


def _table(
    title: str, houses: Named, figures: Figures, prefixes: Sequence[str] = (), **more: Column
) -> Table:
    results = [record.result or {} for _, record in houses]

    def cells(name: str) -> list[Any]:
        if prefixes:
            return [one.get(start + name) for one, start in zip(results, prefixes, strict=True)]
        if name in _ALSO_TYPED:
            return [record.number(name) for _, record in houses]
        stored = _STORED_AS.get(name, name)
        return [result.get(stored) for result in results]

    numbers = (
        Column(name, cells(name), decimals, help=meaning)
        for name, (decimals, meaning) in figures.items()
    )
    ids = Column("house_id", [name for name, _ in houses], help="The house's ID, or its position.")
    return Table(title, (ids, *numbers, *more.values()))


def _problems(texts: Sequence[str]) -> Column:
    meaning = "Entries left out, why there is no answer, or why to trust it less."
    return Column("problems", [text or None for text in texts], help=meaning)


def summary_table(records: Sequence[Record]) -> Table:
    years: list[Value | None] = [
        int(y) if (y := record.number("year")) else None for record in records
    ]
    return _table(
        "Results",
        named(HOUSE, records),
        _RESULTS,
        year=Column("year", years, right=True, help="The year that the figures are for."),
        problems=_problems([problems(record) for record in records]),
    )


def problems(record: Record) -> str:
    sentences = HOUSE.problems(record)
    if record.text("paper_regression_note") == BELOW_ZERO:
        sentences.append("The published regression does not apply: it falls below zero.")
    return " ".join(sentences)


def blower_door_table(records: Sequence[Record], *, everyone: bool = False) -> Table:
    """The houses with a test's figures, or `everyone`."""
    houses = [pair for pair in named(HOUSE, records) if everyone or pair[1].number("q50_l_s")]
    return _table(
        "Tests",
        houses,
        _TESTS,
        problems=_problems([" ".join(HOUSE.problems(r)) for _, r in houses]),
    )


def _with_ranges(record: Record) -> Record:
    result = dict(record.result or {})
    for name in ("leakage_heat_gj", "leakage_cost", "leakage_co2e_kg"):
        if ends := likely_range(record, name):
            result[f"{name}_low"], result[f"{name}_high"] = (round(end, 3) for end in ends)
    return Record(record.values, result)


def costs_table(records: Sequence[Record]) -> Table:
    houses = [
        (name, _with_ranges(record))
        for name, record in named(HOUSE, records)
        if record.text("climate") or record.text("cost_notes")
    ]
    climates = Column(
        "climate", [r.text("climate") or None for _, r in houses], help="The weather used."
    )
    notes = _problems([" ".join(r.text("cost_notes").splitlines()) for _, r in houses])
    return _table("Costs", houses, _COSTS, climate=climates, problems=notes)


def packages_table(records: Sequence[Record]) -> Table:
    """One row for each package of each house."""
    planned = [
        (pair, letter, prefix)
        for pair in named(HOUSE, records)
        for letter, prefix in planned_packages(pair[1]).items()
    ]
    letters = Column("package", [row[1] for row in planned], help="A, B or C.")
    table = _table("Retrofits", [row[0] for row in planned], _PACKAGE, [row[2] for row in planned])
    return Table(table.title, (table.columns[0], letters, *table.columns[1:]))


def advice_tables(records: Sequence[Record]) -> list[Table]:
    """The tables of tests, costs and retrofits that have any rows."""
    makers = {
        "q50_l_s": blower_door_table,
        "used_shelter": costs_table,
        "cost_notes": costs_table,
        "retrofit_model": packages_table,
    }
    held = result_names(records)
    tables = (
        make(records) for make in dict.fromkeys(make for key, make in makers.items() if key in held)
    )
    return [table for table in tables if table.columns[0].values]
