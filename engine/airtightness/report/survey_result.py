"""A whole survey's result, as blocks."""

from collections.abc import Sequence

import numpy as np

from engine.airtightness.fields import HOUSE
from engine.airtightness.report.house_charts import bar_edges, histogram
from engine.airtightness.report.survey_lists import problems_of
from engine.airtightness.standing import present_figure
from engine.airtightness.wording import ach50_text, span_text
from engine.inputs.frames import Floats
from engine.inputs.records import Record
from engine.inputs.words import counted
from engine.results.blocks import (
    Basis,
    Block,
    Chart,
    Column,
    Figure,
    Headline,
    Table,
)
from engine.results.entry_tables import named

_FEWEST_IN_A_CHART, _LEAKIEST_SHOWN = 5, 10


def overview_blocks(records: Sequence[Record]) -> list[Block]:
    """Measured and estimated houses are never pooled."""
    tested = [ach50 for r in records if (ach50 := r.number("ach50"))]
    untested = [a for r in records if not r.number("ach50") and (a := r.number("ach50_estimate"))]
    kinds: dict[Basis, Floats] = {"measured": np.array(tested), "estimated": np.array(untested)}
    kinds = {basis: values for basis, values in kinds.items() if len(values)}
    sentence = (
        f"Of {counted(len(records), 'house')}, {len(tested):,} had a blower-door test and "
        f"{len(untested):,} had only an estimate."
    )
    if unanswered := len(records) - len(tested) - len(untested):
        sentence += f" {unanswered:,} could not be answered: see Problems."
    figures = tuple(_median(basis, values) for basis, values in kinds.items())
    edges = bar_edges(1.02 * max([1.0, *tested, *untested]))
    charts = (_spread(b, v, edges) for b, v in kinds.items() if len(v) >= _FEWEST_IN_A_CHART)
    ranking = [_leakiest(records)] if len(tested) + len(untested) > 2 * _LEAKIEST_SHOWN else []
    return [Headline(figures, sentence), *charts, *ranking]


def _with_addresses(records: Sequence[Record]) -> list[str]:
    return [
        " · ".join(filter(None, (name, record.text("address"))))
        for name, record in named(HOUSE, records)
    ]


def _leakiest(records: Sequence[Record]) -> Table:
    figures = zip(_with_addresses(records), map(present_figure, records), strict=True)
    ranked = sorted(((name, now) for name, now in figures if now), key=lambda row: -row[1].ach50)
    shown = ranked[:_LEAKIEST_SHOWN]
    return Table(
        "The leakiest houses, in ACH50",
        (
            Column("House", [name for name, _ in shown]),
            Column("Measured", [n.text * (n.basis == "measured") for _, n in shown], right=True),
            Column("Estimate", [n.text * (n.basis != "measured") for _, n in shown], right=True),
            Column(
                "80 % range",
                [span_text(n.low, n.high) * (n.basis != "measured") for _, n in shown],
                right=True,
            ),
        ),
    )


def _median(basis: Basis, values: Floats) -> Figure:
    label = f"Median of {counted(len(values), f'{basis} house')}"
    detail = f"From {span_text(values.min(), values.max())}" if len(values) > 1 else "The only one"
    return Figure(label, ach50_text(float(np.median(values))), "ACH50", basis, detail)


def _spread(basis: Basis, values: Floats, edges: Floats) -> Chart:
    note = "Estimates vary less than tests of the same houses would." * (basis == "estimated")
    return histogram(f"{basis.capitalize()} houses", values, edges, basis, note)


def results_table(records: Sequence[Record]) -> Table:
    """The summary, cut to the width of a page."""

    def texts(name: str) -> list[str]:
        return [ach50_text(r.number(name)) for r in records]

    spans = [span_text(r.number("ach50_low"), r.number("ach50_high")) for r in records]
    return Table(
        "",
        (
            Column("House", _with_addresses(records)),
            Column(
                "Year", [f"{y:.0f}" if (y := r.number("year")) else "" for r in records], right=True
            ),
            Column("Measured", [r.number("ach50") for r in records], 2),
            Column("Estimate", texts("ach50_estimate"), right=True),
            Column("80 % range", spans, right=True),
            Column("In 10 years", texts("ach50_in_10y"), right=True),
            Column("In 25 years", texts("ach50_in_25y"), right=True),
            Column("Problems", ["see below" if problems_of(r) else "" for r in records]),
        ),
        "All in ACH50. Projections start from the measurement where there is one; they are "
        "scenarios, and studies range from no aging to about 15 % in ten years.",
    )
