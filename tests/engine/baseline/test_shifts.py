import numpy as np
import pytest

from engine.baseline import shifts


def found(*stretches, noise=0.0):
    """Each stretch is so many days at a level, against a prediction of 100 a day."""
    levels = np.concatenate([np.linspace(*ends, days) for days, *ends in stretches])
    measured = 100 * levels + noise * (-1) ** np.arange(len(levels))
    ones = np.ones(len(levels))
    return shifts.find(shifts.Totals(np.arange(len(levels)), ones, measured, 100 * ones))


def test_a_step_is_dated_and_sized_against_the_level_before_it():
    (shift,) = found((200, 0.8, 0.8), (100, 1, 1), noise=2)
    assert (shift.day, shift.dip_from, shift.is_lasting) == (200, None, True)
    assert (shift.size, shift.per_day, shift.level) == pytest.approx((0.25, 20, 1))
    assert shift.error == pytest.approx(0.02 * np.sqrt(300 / 298 * (1 / 200 + 1 / 100)))


@pytest.mark.parametrize(
    ("step", "noise", "count"),
    [(0.06, 1, 0), (0.08, 1, 1), (0.14, 12, 1), (0.14, 13, 0), (0.16, 27, 1), (0.16, 29, 0)],
)
def test_a_small_step_must_stand_further_out_of_the_scatter(step, noise, count):
    assert len(found((100, 1, 1), (100, 1 - step, 1 - step), noise=noise)) == count


def test_a_slow_drift_is_no_step():
    assert found((300, 0.8, 1.2), noise=1) == []


def test_a_rise_out_of_a_dip_counts_from_before_the_dip():
    fall, rise = found((100, 1, 1), (60, 0.8, 0.8), (100, 1.1, 1.1), noise=1)
    assert (fall.day, fall.size) == (100, pytest.approx(-0.2))
    assert (rise.day, rise.dip_from, rise.is_lasting) == (160, 100, True)
    assert (rise.size, rise.per_day) == pytest.approx((0.1, 10))
    assert not found((60, 0.8, 0.8), (200, 1.02, 1.02), noise=1)[0].is_lasting
    assert found((60, 0.7, 0.7), (200, 0.9, 0.9), noise=1)[0].dip_from is None
