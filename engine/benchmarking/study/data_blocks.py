"""The records before any model: what is missing from them, and which stand out."""

import numpy as np

from engine.benchmarking.own.terms import MIX
from engine.benchmarking.study.design import Design
from engine.benchmarking.study.labels import column_label
from engine.benchmarking.study.outliers import MOST_COOK, MOST_DELETED, Outliers
from engine.benchmarking.study.sample import Prepared
from engine.inputs.frames import Flags
from engine.inputs.units import Unit
from engine.learning.own_records import OwnRecords
from engine.results.axes import around
from engine.results.blocks import Axis, Block, Chart, Column, Line, Message, Points, Table, series

_MOST_LISTED, _MOST_POINTS = 200, 1_500


def missing_blocks(prepared: Prepared, records: OwnRecords, design: Design) -> list[Block]:
    """The paper's Table 2."""
    buildings, explained = prepared.sample.buildings, design.imputer.explained()
    lacking = records.count - prepared.with_eui
    rows: list[tuple[str, int, int, str, float | None]] = [
        ("Site EUI", prepared.with_eui, lacking, "Left out, never imputed" * bool(lacking), None)
    ]
    for name in prepared.predicted:
        cells = buildings[name]
        blanks = 0 if name == MIX else int((cells.isna() | (cells == "")).sum())
        terms = [index for index, term in enumerate(design.terms) if term.column == name]
        imputed = bool(blanks and terms and design.terms[terms[0]].blank is None)
        fate = "Imputed" if imputed else "The latest" * bool(blanks) if terms else "Column not used"
        quality = float(explained[terms[0]]) if imputed and len(terms) == 1 else None
        rows.append((column_label(name), len(cells) - blanks, blanks, fate, quality))
    names, given, missing, fates, qualities = zip(*rows, strict=True)
    columns = (
        Column("Column", names),
        Column("Given", given, 0),
        Column("Missing", missing, 0),
        Column("Missing, %", [100 * b / (a + b) for a, b in zip(given, missing, strict=True)], 0),
        Column("Blanks", fates, right=True),
        Column("R² of the imputation", qualities, 2),
    )
    note = (
        "Inputs are counted on the rows that can be used. A blank becomes its regression on the "
        "building's other inputs, never on the EUI; with a low R² that is little more than the "
        "mean. A column is not used if it is nearly empty or constant, or is one of your own that "
        "tells less than the others."
    )
    return [Table("Given and missing, by column", columns, note)]


def outlier_blocks(
    prepared: Prepared, outliers: Outliers, taught: Flags, unit: Unit
) -> list[Block]:
    rule = (
        f"As in the paper, an outlier has a Cook's distance above {MOST_COOK} or a deleted "
        f"studentized residual beyond ±{MOST_DELETED}, here in a regression of the log EUI on all "
        "the inputs. Those that you confirmed are left out of every fit, but not of the scores."
    )
    if not len(outliers.rows):
        return [Message(f"There are no outliers. {rule}"), _chart(outliers)]
    found, rows, names = outliers.influence, outliers.rows[:_MOST_LISTED], prepared.names()
    columns = (
        Column("Building", [names[row] for row in rows]),
        Column(f"EUI, {unit.symbol}", (prepared.sample.eui[rows] / unit.in_si).tolist(), 1),
        Column("Buildings like it", (np.exp(found.without[rows]) / unit.in_si).tolist(), 0),
        Column("Deleted residual", found.deleted[rows].tolist(), 1),
        Column("Cook's distance", found.cook[rows].tolist(), 3),
        Column("In the fit", ["Kept" if taught[row] else "Left out" for row in rows], right=True),
    )
    note = f"The {len(rows)} farthest of {len(outliers.rows):,}." * (len(rows) < len(outliers.rows))
    return [Message(rule), _chart(outliers), Table("The farthest out first", columns, note)]


def _chart(outliers: Outliers) -> Chart:
    cook, deleted = outliers.influence.cook, outliers.influence.deleted
    rest = np.setdiff1d(np.arange(len(cook)), outliers.rows)
    rest, odd = rest[:: len(rest) // _MOST_POINTS + 1], outliers.rows[:_MOST_POINTS]
    top = max(1.1 * float(cook.max()), 0.01)
    return Chart(
        "Each building's residual and influence",
        Axis("Cook's distance", -0.02 * top, top),
        around("Deleted studentized residual", deleted, -MOST_DELETED, MOST_DELETED),
        (
            *(
                Line((0, top), (y, y), "context", dashed=True)
                for y in (-MOST_DELETED, MOST_DELETED)
            ),
            Points(series(cook[rest]), series(deleted[rest]), "measured"),
            *[Points(series(cook[odd]), series(deleted[odd]), "warning", "Outliers")]
            * bool(len(odd)),
        ),
        narrow=False,
    )
