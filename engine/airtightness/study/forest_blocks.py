"""The paper's checks on its forest (Figure 13 and the text around it), as blocks."""

import numpy as np
import pandas as pd

from engine.airtightness.study.forest import LEAF, TREES, Forest
from engine.inputs.frames import Floats
from engine.learning.study_charts import ranked_bars
from engine.progress import Tick
from engine.results.axes import around
from engine.results.blocks import Axis, Block, Chart, Column, Line, Message, Points, Table, series

QUICK_ROWS, QUICK_TREES = 5_000, 40
LEAVES = (1, 3, 5, 10, 20, 50, 100)
_RMSE = "Out-of-bag RMSE, ACH50"


def forest_blocks(numbers: pd.DataFrame, ach50: Floats, trees: int, tick: Tick) -> list[Block]:
    """`trees` is the size of the many forests that try leaves and leave predictors out."""
    names, inputs = list(numbers.columns), numbers.to_numpy()
    forest = Forest(inputs, ach50, tick)
    importance = dict(zip(names, forest.importance().tolist(), strict=True))
    leaves = [leaf for leaf in LEAVES if leaf <= max(len(ach50) / 4, LEAF)]
    by_leaf = np.array([_error(Forest(inputs, ach50, tick, trees, leaf)) for leaf in leaves])
    return [
        Message(
            f"The paper's forest has {TREES} trees with at least {LEAF} houses in a leaf. Each "
            f"tree is checked on the houses that it did not draw, out of {len(ach50):,}. A house's "
            "look-alikes may be among those drawn, so these errors rank choices; the accuracy is "
            "in the Result."
        ),
        _by_trees(forest.out_of_bag()[1]),
        _by_leaf(leaves, by_leaf, trees),
        ranked_bars(
            "Permutation importance",
            importance,
            "Rise of the squared error, %",
            "When the predictor is shuffled among a tree's out-of-bag houses.",
        ),
        _elimination(numbers, ach50, trees, tick),
        _association(names, forest.association()),
    ]


def _error(forest: Forest) -> float:
    return float(forest.out_of_bag()[1][-1])


def _by_trees(errors: Floats) -> Chart:
    return Chart(
        "Error against the number of trees",
        Axis("Trees", 0, len(errors), whole=True),
        around(_RMSE, errors),
        (Line(series(range(1, len(errors) + 1)), series(errors), "estimated"),),
        f"{errors[-1]:.2f} with all {len(errors)}.",
    )


def _by_leaf(leaves: list[int], errors: Floats, trees: int) -> Chart:
    places = series(range(len(leaves)))
    return Chart(
        "Error against the size of a leaf",
        Axis(
            "Fewest houses in a leaf",
            -0.3,
            len(leaves) - 0.7,
            ticks=tuple(enumerate(map(str, leaves))),
        ),
        around(_RMSE, errors),
        (Line(places, series(errors), "estimated"), Points(places, series(errors), "estimated")),
        f"Least with {leaves[int(errors.argmin())]}: {errors.min():.2f}. Forests of {trees} trees.",
    )


def _elimination(numbers: pd.DataFrame, ach50: Floats, trees: int, tick: Tick) -> Table:
    names, weakest, errors = list(numbers.columns), [], []
    while names:
        forest = Forest(numbers[names].to_numpy(), ach50, tick, trees)
        errors.append(_error(forest))
        weakest.append(names.pop(int(forest.importance().argmin())))
    best = int(np.argmin(errors))
    return Table(
        "Recursive feature elimination",
        (
            Column("Weakest, removed next", weakest),
            Column("Predictors", list(range(len(errors), 0, -1)), 0),
            Column("RMSE", errors, 3),
        ),
        f"The out-of-bag error is least with {len(errors) - best} of the {len(errors)}. "
        f"Forests of {trees} trees.",
        narrow=True,
    )


def _association(names: list[str], matrix: Floats) -> Table:
    columns = (
        Column(str(number), [None if np.isnan(value) else value for value in column.tolist()], 2)
        for number, column in enumerate(matrix.T, 1)
    )
    return Table(
        "Predictive measure of association",
        (Column("Splits on", [f"{n}. {name}" for n, name in enumerate(names, 1)]), *columns),
        "How well the predictor of each column can stand in for the forest's upper splits on that "
        "of the row: 1 perfectly, 0 no better than following the majority.",
    )
