"""NSGA-II (Deb and others, 2002) on the paper's two objectives.

It stands apart from the other searches because pymoo is slow to import and seldom asked for.
"""

from typing import Any

import numpy as np
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.config import Config
from pymoo.core.problem import Problem
from pymoo.operators.crossover.pntx import TwoPointCrossover
from pymoo.operators.mutation.bitflip import BitflipMutation
from pymoo.optimize import minimize

from engine.baseline.arx.searches import Objectives, Subset
from engine.inputs.frames import Floats
from engine.progress import Progress, silent

GENERATIONS = 200
_POPULATION = 100
_FEWEST_TO_CROSS = 3
Config.warnings["not_compiled"] = False  # it would print among the command's CSV


class _Selection(Problem):  # type: ignore[misc]
    def __init__(self, objectives: Objectives) -> None:
        size = len(objectives.with_target)
        super().__init__(n_var=size, n_obj=2, n_ieq_constr=2, xl=0, xu=1, vtype=bool)
        self._objectives = objectives

    def _evaluate(self, x: Floats, out: dict[str, Any], *_: object, **__: object) -> None:
        taken, goal = x.astype(float), self._objectives
        overlap = ((taken @ goal.between) * taken).sum(axis=1) / 2
        out["F"] = np.column_stack([overlap, -taken @ goal.with_target])
        out["G"] = np.column_stack([taken.sum(axis=1) - goal.most_terms, 1 - taken.sum(axis=1)])


def nsga2(
    objectives: Objectives, progress: Progress = silent, generations: int = GENERATIONS
) -> list[Subset]:
    size = len(objectives.with_target)
    if size < _FEWEST_TO_CROSS:
        return objectives.front([(0,), (size - 1,), tuple(range(objectives.most_terms))])
    random = np.random.default_rng(1)
    counts = random.integers(1, objectives.most_terms + 1, (_POPULATION, 1))
    algorithm = NSGA2(
        pop_size=_POPULATION,
        sampling=random.random((_POPULATION, size)).argsort(axis=1) < counts,
        crossover=TwoPointCrossover(),
        mutation=BitflipMutation(),
        eliminate_duplicates=True,
    )
    found = minimize(
        _Selection(objectives),
        algorithm,
        ("n_gen", generations),
        seed=1,
        callback=lambda state: progress(state.n_gen / generations, "Searching with NSGA-II"),
    )
    return objectives.front(tuple(np.flatnonzero(x).tolist()) for x in np.atleast_2d(found.X))
