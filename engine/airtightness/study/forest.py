"""The paper's random forest, what its out-of-bag houses tell about it, and its page."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestRegressor

from engine.airtightness.estimate.features import Matrix
from engine.airtightness.study.fitting import SEED
from engine.inputs.frames import Floats
from engine.learning.study_result import ranked_bars
from engine.progress import Tick
from engine.results.axes import around
from engine.results.blocks import Axis, Block, Chart, Column, Line, Message, Points, Table, series

TREES, LEAF = 100, 10
"""The paper's."""
_ROWS_OF_TREES_AT_ONCE = 300_000
"""About a second's work, between chances to cancel."""
_ROWS_FOR_ALL_CORES = 2_000
"""Smaller trees grow in less time than it takes to hand them to a thread."""
_TREES_FOR_ASSOCIATION, _DEPTH_FOR_ASSOCIATION = 10, 6


class Forest:
    """Each split tries a third of the predictors, as MATLAB's, which the paper used, does."""

    def __init__(
        self, inputs: Matrix, ach50: Floats, tick: Tick, trees: int = TREES, leaf: int = LEAF
    ) -> None:
        self._inputs, self._ach50, self._tick = np.ascontiguousarray(inputs), ach50, tick
        self._forest = RandomForestRegressor(
            min_samples_leaf=leaf,
            max_features=-(-inputs.shape[1] // 3),
            random_state=SEED,
            warm_start=True,
            n_jobs=-1 if len(inputs) >= _ROWS_FOR_ALL_CORES else 1,
        )
        step = max(_ROWS_OF_TREES_AT_ONCE // len(inputs), 1)
        for grown in range(0, trees, step):
            tick()
            self._forest.set_params(n_estimators=min(grown + step, trees)).fit(self._inputs, ach50)

    def predict(self, inputs: Matrix) -> Floats:
        return np.asarray(self._forest.predict(inputs))

    def _out_of_bag(self) -> Iterator[tuple[Any, NDArray[np.intp]]]:
        """Each tree with the houses that it did not see."""
        forest = self._forest
        for tree, drawn in zip(forest.estimators_, forest.estimators_samples_, strict=True):
            self._tick()
            yield tree, np.flatnonzero(np.bincount(drawn, minlength=len(self._ach50)) == 0)

    def out_of_bag(self) -> tuple[Floats, Floats]:
        """Each house's estimate by the trees that did not see it, and the RMSE after each tree."""
        sums, counts = np.zeros((2, len(self._ach50)))
        errors = []
        for tree, rows in self._out_of_bag():
            sums[rows] += tree.predict(self._inputs[rows], check_input=False)
            counts[rows] += 1
            seen = counts > 0
            errors.append(np.sqrt(np.mean((sums[seen] / counts[seen] - self._ach50[seen]) ** 2)))
        return sums / np.where(counts > 0, counts, np.nan), np.array(errors)

    def importance(self) -> Floats:
        """The rise of a tree's squared out-of-bag error when a predictor is shuffled, in %."""
        random, count = np.random.default_rng(SEED), self._inputs.shape[1]
        errors = np.zeros(count + 1)
        for tree, rows in self._out_of_bag():
            copies = np.tile(self._inputs[rows], (count + 1, 1, 1))
            for column in range(count):
                copies[column + 1, :, column] = random.permutation(copies[0, :, column])
            found = tree.predict(copies.reshape(-1, count), check_input=False)
            errors += ((found.reshape(count + 1, -1) - self._ach50[rows]) ** 2).sum(axis=1)
        return np.asarray(100 * (errors[1:] / (errors[0] or 1) - 1))

    def association(self) -> Floats:
        """How well each predictor (column) can stand in for the splits on another (row)."""
        count = self._inputs.shape[1]
        sums, splits = np.zeros((count, count)), np.zeros(count)
        for estimator in self._forest.estimators_[:_TREES_FOR_ASSOCIATION]:
            self._tick()
            tree, nodes = estimator.tree_, [(0, self._inputs, 1)]
            while nodes:
                node, inputs, depth = nodes.pop()
                if tree.children_left[node] < 0 or depth > _DEPTH_FOR_ASSOCIATION:
                    continue
                left = inputs[:, tree.feature[node]] <= tree.threshold[node]
                sums[tree.feature[node]] += len(left) * surrogate_association(inputs, left)
                splits[tree.feature[node]] += len(left)
                nodes.append((tree.children_left[node], inputs[left], depth + 1))
                nodes.append((tree.children_right[node], inputs[~left], depth + 1))
        matrix = sums / np.where(splits > 0, splits, np.nan)[:, None]
        np.fill_diagonal(matrix, 1)
        return np.asarray(matrix)


def surrogate_association(inputs: Matrix, left: NDArray[np.bool_]) -> Floats:
    """Breiman's predictive measure of association of each column with one split: the share of the
    houses that "go with the majority" misplaces, and which the column's own best split
    places rightly (Breiman and others, 1984, section 5.3)."""
    order = np.argsort(inputs, axis=0)
    values, lefts = np.take_along_axis(inputs, order, axis=0), np.cumsum(left[order], axis=0)[:-1]
    count, on_left = len(left), int(left.sum())
    misplaced = (np.arange(1, count)[:, None] - lefts) + (on_left - lefts)
    misplaced = np.where(values[1:] > values[:-1], np.minimum(misplaced, count - misplaced), count)
    return np.asarray(np.maximum(1 - misplaced.min(axis=0) / min(on_left, count - on_left), 0))


# The paper's checks on its forest (Figure 13 and the text around it), as blocks.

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
