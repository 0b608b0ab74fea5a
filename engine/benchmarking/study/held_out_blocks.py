"""How the saved and the bundled model did on buildings that were held out."""

import numpy as np

from engine.benchmarking.study.contest import BUNDLED, CLOSE, scores
from engine.benchmarking.study.packing import Learned
from engine.benchmarking.study.verdict import compared_rows
from engine.benchmarking.uses import USES
from engine.inputs.frames import Flags
from engine.inputs.units import Unit
from engine.learning.study_charts import predicted_against_measured
from engine.results.blocks import (
    Axis,
    Block,
    Chart,
    Column,
    Histogram,
    Message,
    Spans,
    Table,
    series,
)

_EDGES_PCT = np.arange(-100, 201, 10)
_FEWEST_OF_A_TYPE = 5


def predicted_blocks(learned: Learned, unit: Unit) -> list[Block]:
    contest, rows = learned.contest, compared_rows(learned.contest)
    measured = contest.sample.eui[rows] / unit.in_si
    charts = [
        predicted_against_measured(name, measured, estimates / unit.in_si, unit.symbol)
        for name in (learned.method, BUNDLED)
        if not np.isnan(estimates := contest.estimates(name)[rows, 1]).any()
    ]
    return [*charts, _errors(learned, rows), _by_type(learned)]


def expected_blocks(learned: Learned) -> list[Block]:
    about = Message(
        "The expected EUI knows only use, size and climate, so that it does not excuse bad "
        f"equipment. Buildings are ranked against it. Your model holds “{learned.method}”."
    )
    return [about, learned.comparison.evidence().table(), _by_type(learned)]


def _errors(learned: Learned, rows: Flags) -> Chart:
    """The paper's Figure 5."""
    sample = learned.contest.sample.part(rows)
    errors = 100 * (learned.contest.estimates(learned.method)[rows, 1] / sample.eui - 1)
    shares = 100 * sample.weights / sample.weights.sum()
    heights = np.histogram(np.minimum(errors, _EDGES_PCT[-1]), _EDGES_PCT, weights=shares)[0]
    return Chart(
        f"Errors of “{learned.method}”",
        Axis("Predicted against measured EUI, %", _EDGES_PCT[0], _EDGES_PCT[-1]),
        Axis("Share of the buildings, %", 0, 1.1 * float(heights.max())),
        (
            Spans((-100 * CLOSE,), (100 * CLOSE,), "context", "Within ±20 %"),
            Histogram(series(_EDGES_PCT), series(heights), "estimated"),
        ),
        f"{learned.comparison.best_own.scores['within_20_pct']:.0f} % lie within ±20 %. The last "
        "bar holds all beyond it. The paper's 78 % was on the buildings that it was fitted to.",
        narrow=False,
    )


def _by_type(learned: Learned) -> Table:
    contest, sample = learned.contest, learned.contest.sample
    kinds, estimates = sample.kinds, contest.estimates(learned.method)
    groups = {"All": np.ones(len(kinds), bool)} | {
        USES[kind].label: kinds == kind
        for kind in sorted(set(kinds) - {""}, key=lambda kind: (-(kinds == kind).sum(), kind))
        if _FEWEST_OF_A_TYPE <= (kinds == kind).sum() < len(kinds)
    }
    own = [scores(sample, estimates, rows) for rows in groups.values()]
    bundled = [
        None
        if np.isnan(contest.bundled[rows]).any()
        else scores(sample, contest.bundled, rows)["mean_error_pct"]
        for rows in groups.values()
    ]
    return Table(
        f"“{learned.method}” by type",
        (
            Column("Type", list(groups)),
            Column("Rows", [int(rows.sum()) for rows in groups.values()], 0),
            Column("Mean error, %", [one["mean_error_pct"] for one in own], 1),
            Column("Bundled model's, %", bundled, 1),
            Column("Share within ±20 %", [one["within_20_pct"] for one in own], 0),
            Column("In range, %", [one["inside_pct"] for one in own], 0),
        ),
        "All held out. The bundled model's is blank where it does not answer every row.",
    )
