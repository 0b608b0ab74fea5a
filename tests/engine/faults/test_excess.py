"""A finding's excess on each meter, its dates and its traces."""

from types import SimpleNamespace

import numpy as np
import pytest

from engine.faults import excess
from engine.faults.channels import COOLING, TOTAL
from engine.faults.days import Days
from engine.faults.finding import Diagnosis, Excess, Trace, diagnosis_of
from engine.faults.levels import SCALES
from engine.faults.signals import Signal
from engine.inputs.records import Record

HEALTHY, FAULTY = np.arange(28) < 21, np.arange(28) >= 21


@pytest.mark.parametrize(
    ("channels", "kwh", "weather_kwh"),
    [
        ([TOTAL], 504, 0.02 * 1680), (["absent"], 504, 0.02 * 1680), (["lighting_kwh"], 168, 0),
        ([COOLING, "absent"], 336, 0.026 * 840), ([COOLING, "lighting_kwh"], 504, 0.026 * 1344),
    ],
)  # fmt: skip
def test_only_a_meter_that_follows_the_weather_has_its_error(channels, kwh, weather_kwh):
    hours = np.ones((28, 24))
    expected = {TOTAL: 10 * hours, COOLING: 5 * hours, "lighting_kwh": 3 * hours}
    extra = {TOTAL: 3, COOLING: 2, "lighting_kwh": 1}
    reference = SimpleNamespace(
        days=Days(np.arange(28), expected | {"outdoor_c": hours}), expected=expected,
        departure=lambda meter: extra[meter] * hours * FAULTY[:, None], healthy=HEALTHY,
        beyond_k=np.zeros(28),
    )  # fmt: skip
    found = excess.excess_on(reference, channels, FAULTY)
    reach = 1.645 * np.hypot(weather_kwh, 0.03 * kwh)
    assert (found.kwh, found.low, found.high) == pytest.approx((kwh, kwh - reach, kwh + reach))


def test_a_day_without_readings_is_like_the_others_give_or_take_all_of_it():
    amounts = np.array([0] * 21 + [100] + [np.nan] * 6)
    found = excess.excess_of(Signal.of(amounts, np.full(28, 500.0)), HEALTHY, FAULTY)
    assert (found.kwh, found.high) == pytest.approx((700, 700 + np.hypot(1.645 * 21, 600)))


def test_one_day_is_as_uncertain_as_a_healthy_day_and_their_mean():
    signal = Signal.of(np.array([-1.0, 0, 1, 9]), np.ones(4))
    assert excess.uncertainty(signal, np.arange(4) < 3, np.arange(4) == 3) == pytest.approx(
        np.sqrt(1 + 1 / 3 + 1.2**2)
    )


def test_severity_turns_at_5_and_15_per_cent_themselves():
    days, chosen = Days(np.arange(1), {TOTAL: np.full((1, 24), 25.0)}), np.array([True])
    assert [excess.graded(Excess(k, 0, 0, 1), days, chosen) for k in (30, 90)] == ["medium", "high"]


def test_the_dates_of_a_finding():
    window = np.array([0, 1, 1, 1, 0, 0], bool)
    assert excess.span_of(Days(np.arange(50, 56), {}), window) == (51, 54)
    assert [excess.has_ended(window, np.arange(6) == day) for day in (3, 4)] == [False, True]


def test_traces_are_the_chosen_days_by_hour_and_every_day_by_its_mean():
    measured = np.array([[1, 2.00002], [4, 6], [np.nan, np.nan], [9, 9]])
    by_hour, by_day = excess.traces(TOTAL, measured, np.full((4, 2), 1 / 3), np.arange(4) < 3)
    assert by_hour == Trace(TOTAL, [2.5, 4], [0.33333] * 2)
    assert by_day == Trace(TOTAL, [1.5, 5, None, 9], [0.33333] * 4)


@pytest.mark.parametrize("fault", SCALES)
def test_the_levels_rise_evenly_and_each_limit_of_severity_is_one_of_them(fault):
    scale = SCALES[fault]
    assert len(set(np.diff(scale.levels))) == 1
    assert {scale.low_up_to, scale.medium_up_to} <= set(scale.levels[:-1])


def test_a_job_of_format_2_keeps_its_price():
    stored = Diagnosis([], (0, 9)).cells()
    found = diagnosis_of(Record({}, stored | {"price_per_kwh": 0.12}))
    assert (found.prices, found.suggested) == ({"electricity": 0.12}, False)
