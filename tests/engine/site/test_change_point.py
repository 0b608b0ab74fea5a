import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.site import change_point

OUTDOOR = np.linspace(-10, 30, 365)


def below(point, outdoor=OUTDOOR):
    return np.maximum(point - outdoor, 0)


def above(point, outdoor=OUTDOOR):
    return np.maximum(outdoor - point, 0)


@pytest.mark.parametrize(
    ("shape", "use", "points"),
    [
        ("1P", 100 + 0 * OUTDOOR, ()),
        ("2P", 100 - 2 * OUTDOOR, ()),
        ("2P", 100 + 2 * OUTDOOR, ()),
        ("3PH", 100 + 5 * below(14), (14,)),
        ("3PC", 100 + 5 * above(18), (18,)),
        ("4P", 100 + 5 * below(12) - above(12), (12,)),
        ("4P", 100 + 5 * below(12) + 3 * above(12), (12,)),
        ("5P", 100 + 5 * below(8) + 7 * above(19), (8, 19)),
    ],
)
def test_each_shape_is_found_with_its_balance_points(shape, use, points):
    model = change_point.fit(OUTDOOR, use + np.random.default_rng(1).normal(0, 2, 365))
    assert model.shape == shape
    assert model.balance_points_c == pytest.approx(points, abs=0.6)
    assert model.predict(OUTDOOR) == pytest.approx(use, abs=2)


def test_the_split_gives_back_base_heating_and_cooling():
    split = change_point.fit(OUTDOOR, 100 + 5 * below(8) + 7 * above(19)).split(OUTDOOR)
    assert split.base == pytest.approx(100)
    assert split.heating == pytest.approx(5 * below(8), abs=1e-6)
    assert split.cooling == pytest.approx(7 * above(19), abs=1e-6)


def test_a_heating_line_does_not_fall_below_its_warmest_bill():
    model = change_point.fit(OUTDOOR, 65 - 2 * OUTDOOR)
    assert model.predict(np.array([-20.0, 30, 40])) == pytest.approx([105, 5, 5])


def test_a_bill_counts_the_cold_days_of_a_mild_month():
    rng = np.random.default_rng(2)
    months = [rng.normal(mean, 5, 28 + i % 4) for i, mean in enumerate(np.linspace(-8, 26, 12))]
    use = np.array([20 + 3 * below(15, days).mean() for days in months])
    model = change_point.fit(change_point.padded(months), use, np.array(list(map(len, months))))
    assert (model.shape, model.balance_points_c) == ("3PH", (15,))
    assert (model.level, model.heating_slope) == pytest.approx((20, 3))


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(1, 40), st.integers(0, 10_000), st.sampled_from([0, 0.5, 12]))
def test_any_data_give_an_unbiased_model_whose_parts_add_up_in_any_unit(count, seed, spread):
    rng = np.random.default_rng(seed)
    outdoor = rng.normal(10, spread, count)
    use = rng.gamma(5, 5, count) + rng.choice([0, 4]) * below(12, outdoor)
    model = change_point.fit(outdoor, use)
    split = model.split(outdoor)
    assert model.predict(outdoor).sum() == pytest.approx(use.sum())
    assert split.base + split.heating + split.cooling == pytest.approx(model.predict(outdoor))
    assert min(split.heating.min(), split.cooling.min()) >= 0
    in_other_unit = change_point.fit(outdoor, 29.3 * use).predict(outdoor)
    assert in_other_unit == pytest.approx(29.3 * model.predict(outdoor))
