from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pymoo.indicators.hv import HV

from engine.baseline.arx.nsga2 import nsga2
from engine.baseline.arx.searches import Objectives, gcs, grasp


def objectives(seed, size, most_terms):
    random = np.random.default_rng(seed)
    values = random.normal(size=(size + 1, 4)) @ random.normal(size=(4, 300))
    return Objectives.of(np.corrcoef(values + random.normal(size=values.shape)), most_terms)


def test_the_objectives_are_the_papers_sums():
    matrix = np.array([[1, -0.5, 0.2, 0.9], [-0.5, 1, 0.1, -0.6], [0.2, 0.1, 1, 0.3], [0] * 4])
    matrix[3] = [0.9, -0.6, 0.3, 1]
    assert Objectives.of(matrix, 3).point((0, 1, 2)) == pytest.approx((0.8, 1.8))


@pytest.mark.parametrize("search", [gcs, grasp, lambda goal: nsga2(goal, generations=20)])
def test_each_search_comes_near_the_true_front(search):
    goal = objectives(1, 12, 5)
    everything = [s for size in range(1, 6) for s in combinations(range(12), size)]
    assert 0.98 < goal.hypervolume(search(goal)) / goal.hypervolume(everything) <= 1 + 1e-9


@given(st.integers(0, 1000), st.integers(1, 15), st.integers(1, 6), st.sampled_from([gcs, grasp]))
def test_no_point_of_a_front_dominates_another(seed, size, most_terms, search):
    goal = objectives(seed, size, most_terms)
    front = search(goal)
    assert all(len(set(subset)) == len(subset) <= most_terms for subset in front)
    points = np.array([goal.point(subset) for subset in front])
    assert (np.diff(points, axis=0) > 0).all()


def test_hypervolume_agrees_with_pymoo():
    goal = objectives(2, 30, 8)
    front = gcs(goal)
    points = np.array([goal.point(subset) for subset in front]) * [1, -1]
    assert goal.hypervolume(front, 3) == pytest.approx(HV(ref_point=np.array([3, 0]))(points))
