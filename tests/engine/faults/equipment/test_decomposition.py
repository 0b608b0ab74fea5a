import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.faults.equipment.features import decompose


def test_a_line_and_a_daily_wave_come_apart():
    hours = np.arange(24 * 30.0)
    wave = np.sin(hours * np.pi / 12)
    trend, seasonal, residual = (part[24:-24] for part in decompose(0.01 * hours + wave))
    assert trend == pytest.approx(0.01 * hours[24:-24])
    assert seasonal == pytest.approx(wave[24:-24], abs=0.03)
    assert np.abs(residual).max() < 0.03


@given(st.lists(st.floats(-1e3, 1e3) | st.just(np.nan), min_size=1, max_size=100))
def test_the_parts_add_up_and_gaps_stay_gaps(values):
    total = sum(decompose(np.array(values), 6))
    assert total == pytest.approx(np.array(values), abs=1e-6, nan_ok=True)
