"""The closed-form search against one that solves each pair of balance points in turn."""

from itertools import combinations

import numpy as np
import pytest

from engine.site import change_point
from engine.site.change_point import ChangePoint

OUTDOOR = np.array([0.1, 0.6, 1.1, 1.4, 2.2, 2.6, 3.1, 3.3, 3.9, 4.4, 4.9, 5.1, 5.4, 6.2, 7])
GRID = np.arange(0.75, 6.2, 0.25)  # from the second coldest period to the second warmest
PEOPLE = np.array([3.0, 9, 4, 8, 1, 6, 7, 2, 9, 5, 3, 8, 6, 9, 12])
CURVES = {
    "flat": 20 + 0 * OUTDOOR, "line": 12 + 0.4 * OUTDOOR, "heated": 5 + np.maximum(4 - OUTDOOR, 0),
    "valley": 9 + np.abs(OUTDOOR - 3), "bowl": 4 + (OUTDOOR - 3.5) ** 2 / 3,
    "to_nothing": np.maximum(5 - OUTDOOR, 0) ** 2, "from_nothing": OUTDOOR**3 / 9,
    "hill": 20 - (OUTDOOR - 3) ** 2 / 4,
}  # fmt: skip


def searched(use, days, variable):
    """For each shape that is possible: the least variance, and what that fit predicts."""
    tries = [("1P", None, None), ("2P", 7, None), ("2P", None, 0.1)]
    tries += [one for p in GRID for one in (("3PH", p, None), ("3PC", None, p), ("4P", p, p))]
    tries += [("5P", *pair) for pair in combinations(GRID, 2)]
    weights, best = days / days.sum(), {}
    more = [] if variable is None else [variable - weights @ variable]
    for shape, below, above in tries:
        at = np.r_[OUTDOOR, below or 0.1, above or 7]
        terms = [np.maximum(s * (at - p), 0) for s, p in ((-1, below), (1, above)) if p]
        curve = np.column_stack([at**0, *terms])
        design = np.column_stack([curve[:-2], *more])
        found = np.linalg.solve(design.T * weights @ design, design.T * weights @ use)
        slopes = found[1 : 1 + len(terms)]
        rises = slopes.sum() > 0 if shape == "4P" else (slopes > 0).all()
        if rises and (curve @ found[: 1 + len(terms)]).min() >= 0:
            variance = weights @ (use - design @ found) ** 2
            if variance < best.get(shape, [np.inf])[0]:
                best[shape] = variance, design @ found
    return best


@pytest.mark.parametrize("variable", [None, PEOPLE], ids=["weather", "and people"])
@pytest.mark.parametrize("curve", CURVES)
def test_each_shape_is_the_least_squares_fit_and_the_criterion_chooses(curve, variable):
    random = np.random.default_rng(len(curve))
    days, extra = random.integers(20, 60, 15).astype(float), variable is not None
    use = CURVES[curve] + random.uniform(0, 1.5, 15) + (PEOPLE / 5 if extra else 0)
    best = searched(use, days, variable)
    for shape in ("1P", "2P", "3PH", "3PC", "4P", "5P"):
        model = change_point.fit(OUTDOOR, use, days, shape=shape, variable=variable)
        assert (model.shape == shape) == (shape in best)
        assert model.predict(OUTDOOR, variable) == pytest.approx(best[model.shape][1])
        assert model.parameters == int(model.shape[0]) + extra
    for share in (1, 0.8, 0.6, 0.45, 0.3, 0.2, 0.1):
        count, sizes = 15 * share, {shape: int(shape[0]) + extra for shape in best}
        scores = {
            shape: count * np.log(best[shape][0]) + 15 / (14 - p) * p * max(np.log(count), 2)
            for shape, p in sizes.items()
        }
        chosen = change_point.fit(OUTDOOR, use, days, share, variable=variable)
        assert chosen.shape == min(scores, key=scores.get)


def test_few_periods_allow_few_parameters():
    def shape(count, **more):
        outdoor = np.linspace(-10, 30, count)
        use = 9 + np.maximum(3 - outdoor, 0) + np.maximum(outdoor - 17, 0)
        return change_point.fit(outdoor, use, **more).shape

    assert shape(12) == "5P" != shape(11)
    assert shape(6, shape="5P") == "5P" != shape(5, shape="5P")
    two = np.array([0.0, 10])
    assert change_point.fit(two, 5 + two).shape == "1P"
    assert change_point.fit(two, 5 + two, variable=two).variable_slope == pytest.approx(1)


def test_weather_within_one_kelvin_explains_nothing():
    steps = np.arange(12) / 11
    assert [change_point.fit(8 + k * steps, 5 + steps).shape for k in (0.99, 1)] == ["1P", "2P"]


def test_a_meter_that_exports_may_have_a_curve_below_zero():
    use = 3 - OUTDOOR
    assert change_point.fit(OUTDOOR, use).predict(OUTDOOR) == pytest.approx(use)
    summer_off = np.maximum(4 - OUTDOOR, 0)
    assert change_point.fit(OUTDOOR, summer_off).predict(OUTDOOR) == pytest.approx(summer_off)


@pytest.mark.parametrize(("warmest", "step"), [(30, 0.25), (45, 0.5), (75, 0.75)])
def test_the_grid_widens_with_the_temperatures(warmest, step):
    outdoor = 30 + np.linspace(0, warmest, 100)
    for bend in 30 + step * np.array([3, 11, 12.3, 0.3 + np.round(warmest * 0.8 / step)]):
        model = change_point.fit(outdoor, 5 + np.maximum(bend - outdoor, 0), shape="3PH")
        lowest = np.ceil(outdoor[7] / step) * step  # 8 % of the periods lie on each side
        assert model.balance_points_c == pytest.approx((max(round(bend / step) * step, lowest),))


def test_beyond_the_temperatures_seen_a_curve_rises_on_but_falls_no_further():
    beyond = np.array([-10.0, 40])
    cooled = ChangePoint("2P", 10, 0, 30, 2, 0, 0, 30)
    assert cooled.predict(beyond) == pytest.approx([10, 90])
    falling = ChangePoint("4P", 50, 3, 10, -1, 10, 0, 30)
    assert falling.predict(beyond) == pytest.approx([110, 30])
    rising = ChangePoint("4P", 50, -1, 10, 3, 10, 0, 30)
    assert rising.predict(beyond) == pytest.approx([40, 140])


def test_the_split_of_bills_of_unequal_lengths():
    days = change_point.padded([np.array([0.0, 10, 30]), np.array([5.0]), np.array([])])
    split = ChangePoint("5P", 7, 2, 10, 3, 20, 0, 30).split(days)
    assert np.array([split.base, split.heating, split.cooling])[:, :2] == pytest.approx(
        np.array([[7, 7], [20 / 3, 10], [10, 0]])
    )
    assert np.isnan(split.base[2])
    exporting = ChangePoint("3PH", -4, 2, 10, 0, 30, 0, 30).split(np.array([0.0, 20]))
    assert (*exporting.base, *exporting.heating) == (0, 0, 16, 0)


def test_a_variable_is_measured_from_its_mean_and_one_that_never_moves_is_ignored():
    use = 30 + 0.5 * PEOPLE + 2 * np.maximum(2 - OUTDOOR, 0) + 3 * np.maximum(OUTDOOR - 4, 0)
    model = change_point.fit(OUTDOOR, use, variable=PEOPLE)
    assert (model.variable_slope, model.level) == pytest.approx((0.5, 30 + PEOPLE.mean() / 2))
    small = change_point.fit(OUTDOOR, use, variable=PEOPLE / 100)
    assert small.variable_slope == pytest.approx(50)
    steady = change_point.fit(OUTDOOR, use, variable=np.full(15, 0.7))
    assert steady == change_point.fit(OUTDOOR, use, independent_share=1)
    assert (steady.variable_slope, steady.variable_mean) == (0, 0)
