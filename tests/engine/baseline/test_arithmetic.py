"""The parts of a baseline and of a saving, on meters small enough to work out by hand."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from engine.baseline import fitting, guideline14, savings
from engine.baseline.fitting import EVERY_KIND, Baseline, Curve, Rates
from engine.baseline.outcome import Saving
from engine.baseline.use import Use
from engine.inputs.problems import InputError, Problem
from engine.inputs.units import Unit
from engine.site import change_point
from engine.site.change_point import ChangePoint
from engine.site.weather import Normals

HEATED = ChangePoint("3PH", 100, 20, 15, 0, 25, -15, 25)
MONDAY = 19_359  # 2 January 2023


def meter(measured, outdoor_c=10.0, kind="daily", days=1.0, **more):
    count = len(measured)
    starts = pd.date_range("2023-01-02", periods=count, freq=f"{round(24 * days)}h")
    outdoor_c = np.broadcast_to(np.array(outdoor_c, float), count)[:, None]
    use = Use(kind, "kWh", starts, np.full(count, days), np.array(measured, float), outdoor_c)
    return replace(use, **more)


def baseline(predicted, model=HEATED, **more):
    fit, curves = guideline14.Fit(365, 3, 0.1, 0, 0.9, 0), [Curve(EVERY_KIND, model)]
    return replace(
        Baseline(np.array(predicted, float), fit, curves, "", 365, 100, MONDAY, 0.05), **more
    )


def every(use):
    return np.ones(len(use.days), bool)


def test_guideline_14s_uncertainty_for_a_few_bills():
    fit = guideline14.Fit(12, 3, 0.1, 0, 0.9, 0)
    student_9, for_6_months = 1.833113, -0.00022 * 36 + 0.03306 * 6 + 0.94054
    assert guideline14.uncertainty(fit, "bills", 6, 6, 0.9) == pytest.approx(
        student_9 * for_6_months * 0.1 * np.sqrt((1 + 2 / 12) / 6)
    )
    assert guideline14.uncertainty(
        replace(fit, parameters=12), "hourly", 6, 6, 0.9
    ) == pytest.approx(6.313752 * 1.26 * 0.1 * np.sqrt((1 + 2 / 12) / 6))


def test_the_statistics_of_a_fit_with_no_freedom_or_no_variation():
    fit = guideline14.fit_of(np.array([8.0, 10, 12]), np.array([9.0, 10, 10]), 5)
    assert (fit.cvrmse, fit.nmbe, fit.r2) == pytest.approx((np.sqrt(5) / 10, 0.1, 3 / 8))
    assert fit.autocorrelation == pytest.approx(-1 / 42)
    steady = guideline14.fit_of(np.full(3, 5.0), np.full(3, 4.0), 1)
    assert (steady.r2, steady.autocorrelation) == (0, 0)


def test_hours_are_gathered_into_days_and_part_of_a_day_stands_for_the_whole():
    use = meter([2] * 24 + [3] * 6, [0] * 12 + [10] * 12 + [8] * 6, "hourly", 1 / 24)
    numbers, rates = fitting.rates_of(use, use.measured, every(use))
    assert (*numbers, *rates.kind) == (MONDAY, MONDAY + 1, 0, 1)
    assert (*rates.per_day, *rates.days, *rates.temperatures_c[:, 0]) == pytest.approx(
        (48, 72, 1, 0.25, 5, 8)
    )


def test_degree_days_are_counted_only_for_the_slopes_that_a_curve_has():
    cooled = ChangePoint("3PC", 100, 0, 15, 5, 18, -15, 35)
    rates = Rates(np.zeros(4), np.array([5.0, 30, 5, 30]), np.full(4, 2.0), np.array([0, 0, 6, 6]))
    found = fitting.degree_days(
        [Curve((0,), replace(HEATED, coldest_c=-20)), Curve((6,), cooled)], rates
    )
    assert found.tolist() == [[20, 0, 0, 0], [0, 0, 0, 24]]


def test_t_values_weigh_bills_by_their_days():
    outdoor_c, days = np.array([0.0, 5, 10, 15, 20, 25]), np.array([30.0, 60, 30, 20, 30, 45])
    people, left = np.array([1.0, 4, 2, 5, 1, 3]), np.array([1.0, -2, 0, 3, -1, 1])
    model = ChangePoint("3PC", 50, 0, 0, 4, 10, 0, 25, 2, 0)
    design = np.column_stack([days**0, np.maximum(outdoor_c - 10, 0), people])
    rates = Rates(design @ [50, 4, 2] + left, outdoor_c, days, np.zeros(6, int), people)
    errors = np.sqrt(
        days @ left**2 / 2 * np.linalg.inv(design.T @ np.diag(days) @ design).diagonal()
    )
    assert fitting.t_values(model, rates) == pytest.approx(
        {"cooling": 4 / errors[1], "variable": 2 / errors[2]}
    )
    assert fitting.t_values(model, replace(rates, per_day=rates.per_day - left)) == {}


def groups(levels, weeks=8, noise=1.0):
    kind = np.tile(np.arange(len(levels)), weeks)
    use = np.array(levels)[kind] + noise * np.repeat(np.resize([1, -1], weeks), len(levels))
    curves = fitting.fit_curves(Rates(use, 0 * use, use**0, kind))
    return {curve.kinds: round(curve.model.level, 1) for curve in curves}


def test_days_are_grouped_by_their_use_and_a_holiday_that_was_not_seen_is_like_sunday():
    assert groups([90.0] * 5 + [60, 20]) == {(0, 1, 2, 3, 4): 90, (5,): 60, (6, 7): 20}
    assert groups([20.0] + [90] * 6) == {(0,): 20, (1, 2, 3, 4, 5, 6, 7): 90}
    assert groups([90.0] * 4 + [20]) == {(0, 1, 2, 3, 5, 6, 7): 90, (4,): 20}
    assert len(groups([20.0] + [90] * 6, weeks=7)) == 1
    assert len(groups([90.0, 70, 50, 20, 20, 20, 20])) == 3


def test_a_group_must_earn_its_parameter():
    # 56 ln(1 + d² x 6 / 49) passes ln 56 at a difference of 0.78.
    assert [len(groups([90 + d] + [90] * 6)) for d in (0.76, 0.8)] == [1, 2]


def test_a_fitted_baseline_of_bills():
    use = meter(30 * np.array([110, 90, 100, 100, 120, 80, 7]), kind="bills", days=30.0)
    found = fitting.fit(use, np.arange(7) < 6)
    assert found.predicted == pytest.approx([3000] * 7)
    assert (found.days, found.per_day, found.after_day) == (180, 100, MONDAY + 180)
    assert (found.monthly_cv, found.fit.cvrmse) == pytest.approx([np.sqrt(1000 / 5) / 100] * 2)
    assert (found.holidays, found.fit.parameters) == ("", 1)


def test_days_stray_by_the_month():
    amounts = np.repeat([2.0, -1, 3], [31, 30, 9])
    rms = fitting.monthly_rms(MONDAY + np.r_[0:61, 92:101], np.ones(70), amounts)
    assert rms == pytest.approx(np.sqrt((31 * 4 + 30 + 9 * 9) / 70))
    for days, expected in ((15, 0), (16, 1)):  # halves of a month are joined
        assert fitting.monthly_rms(
            np.array([0, days]), np.full(2, days), np.array([days, -days])
        ) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("enough", "lacking", "words"),
    [
        (meter([5] * 56), meter([5] * 55), "55 days"),
        (
            meter([5] * 6, kind="bills", days=30.0),
            meter([5] * 5, kind="bills", days=30.0),
            "5 bills",
        ),
        (meter([0.01] * 56), meter([0] * 56), "not above zero"),
    ],
)
def test_what_a_baseline_needs(enough, lacking, words):
    assert fitting.fit(enough, every(enough), "").predicted == pytest.approx(enough.measured)
    with pytest.raises(InputError, match=words):
        fitting.fit(lacking, every(lacking), "")


@pytest.mark.parametrize(("coldest", "warmest", "margin"), [(-15, 25, 4), (5, 15, 2)])
def test_weather_is_outside_a_margin_beyond_what_was_seen(coldest, warmest, margin):
    model = replace(HEATED, coldest_c=coldest, warmest_c=warmest)
    ends = np.array([coldest - margin, warmest + margin])
    use = meter([1] * 8, [*ends, *(ends + np.array([-0.1, 0.1])), 10, 10, 10, 99], "bills", 2.0)
    assert fitting.share_outside(use, baseline([], model), np.arange(8) < 7) == pytest.approx(2 / 7)


@pytest.mark.parametrize(
    ("usual", "miss", "odd"), [(20, 100, False), (20, 101, True), (1, 50, False), (1, -51, True)]
)
def test_an_odd_bill_misses_by_five_times_the_others_and_by_half_the_use(usual, miss, odd):
    use = meter(30 * (100 + np.array([usual] * 8 + [miss])), kind="bills", days=30.0)
    fitted = baseline([3000] * 9)
    assert fitting.odd_bills(use, fitted, every(use)).tolist() == [MONDAY + 240] * odd
    assert not len(fitting.odd_bills(replace(use, kind="daily"), fitted, every(use)))


@pytest.mark.parametrize(
    ("enough", "lacking", "words"),
    [
        (meter([1] * 7), meter([1] * 166, 10, "hourly", 1 / 24), "has 6 days"),
        (meter([1] * 8, [40, 40] + [0] * 6), meter([1] * 7, [40, 40] + [0] * 5), "29 %"),
        (meter([0.01] * 7), meter([0] * 7), "expects no use"),
    ],
)
def test_what_a_reporting_period_needs(enough, lacking, words):
    savings.check_reporting(enough, baseline(enough.measured), every(enough))
    with pytest.raises(InputError, match=words):
        savings.check_reporting(lacking, baseline(lacking.measured), every(lacking))


def test_the_terms_of_the_range_stop_at_their_limits():
    use = meter([0] * 13, kind="bills", days=30.4375)
    late = baseline([1] * 13, monthly_cv=0.9, days=730, after_day=MONDAY - 400)
    assert savings.traits(use, late, every(use)) == pytest.approx(
        [0, 0, 0, 0, 1, np.log(6), 0, 0, 0]
    )
    steady = savings.traits(use, replace(late, monthly_cv=0.1), every(use))
    assert steady[6] == pytest.approx(np.log(3))
    fortnight = meter([0.01], kind="bills", days=30.4375 / 2)
    assert savings.traits(fortnight, baseline([1]), every(fortnight))[:5] == pytest.approx(
        [0.5, 0.5, 0, 0, 0]
    )


def test_the_range_is_guideline_14s_where_that_is_wider_and_grows_at_a_low_load():
    use = meter([20] * 30)
    poor = baseline([25] * 30, fit=guideline14.Fit(10**7, 3, 3, 0, 0.9, 0))
    found = savings.reported(use, poor, every(use), np.full(30, 2.0))
    months = 30 / 30.4375
    error = (1.00286 + 0.03535 * months - 0.00024 * months**2) * 3 / np.sqrt(30)
    assert (found.band_68, found.band_90) == pytest.approx((0.994458 * error, 1.644854 * error))
    assert found.saving == Saving(750, 600, pytest.approx(2 * np.log(1 + 1.644854 * error)))
    assert (found.days, found.adjustment, found.by_curves) == (30, 60, None)
    assert (found.price, found.price_from_bills) == (None, False)


def test_beside_an_hourly_model_the_saving_is_also_told_by_the_curves():
    use = meter([5] * 168, 10, "hourly", 1 / 24)
    added, cancelled = (
        savings.reported(use, baseline([6] * 168), every(use), np.full(168, kwh)) for kwh in (1, -9)
    )
    assert added.by_curves == Saving(pytest.approx(1400 + 168), 840, added.saving.drift)
    assert cancelled.by_curves is None


def test_the_doubt_of_stand_in_temperatures():
    use = meter([1] * 10, weather_error_k=0.5)
    doubt = savings.weather_uncertainty(use, baseline([200] * 10), every(use))
    assert doubt == pytest.approx(1.645 * 0.5 * 20 / 200)


@pytest.mark.parametrize(("kind", "days", "mild_month"), [("bills", 30.0, 0), ("daily", 1.0, 1.5)])
def test_a_typical_year_keeps_the_spread_of_the_days(kind, days, mild_month):
    starts = meter([0] * round(360 / days), days=days).starts + pd.Timedelta(days=days // 2)
    means_c = np.array([-5.0, 0, 5, 10, 15, 20, 20, 20, 20, 10, 5, 0])
    swing = np.where(
        (starts.month == 5) & (starts.day < 31) & (days == 1), 3.1 * (-1) ** starts.day, 0
    )
    outdoor_c = means_c[starts.month - 1] - 1 + swing
    without = days * (100 + 20 * np.maximum(15 - outdoor_c, 0))
    use = meter(without - 30 * days, outdoor_c, kind, days)
    found = savings.in_typical_year(
        Saving(1, 1, 0.07), Normals("Usual", means_c), use, baseline(without), every(use)
    )
    degree_days = 31 * (20 + 10 + mild_month + 5 + 15) + 28 * 15 + 30 * (5 + 10)
    expected = 36_500 + 20 * degree_days
    assert (found.expected, found.measured, found.drift) == pytest.approx(
        (expected, expected - 30 * 365, 0.07)
    )


def test_a_typical_year_needs_nine_months_and_some_use():
    def typical(count, a_day):
        use = meter([a_day] * count)
        normals = Normals("Usual", np.full(12, 10.0))
        return savings.in_typical_year(
            Saving(1, 1, 0), normals, use, baseline(use.measured), every(use)
        )

    assert typical(270, 0.001).expected == pytest.approx(0.365)
    for count, a_day, words in ((269, 1, "nine months"), (270, 0, "expects no use")):
        with pytest.raises(InputError, match=words):
            typical(count, a_day)


IN_THERMS = {"fuel": "gas", "read_in": Unit("therms", 29.3)}


@pytest.mark.parametrize(
    ("typed", "about", "a_day"),
    [
        (2.0, IN_THERMS, 58.6), ("2 therms", IN_THERMS | {"has_several_units": True}, 58.6),
        ("36 MJ", {}, 10), ("36 MJ", {"unit": "MWh"}, 0.01), ("1 m³", {"fuel": "gas"}, 10.675),
    ],
)  # fmt: skip
def test_an_adjustment_is_put_in_the_meters_unit(typed, about, a_day):
    use = meter([1] * 4, kind="bills", days=10.0, **about)
    entries = {"adjustment_2": typed, "adjustment_2_start": "2023-01-17"}
    (found,), added = savings.adjustments(entries, use, np.arange(4) >= 2)
    assert (found.number, found.start, found.end) == (1, MONDAY + 15, None)
    assert (found.per_day, found.total, *added) == pytest.approx(
        a_day * np.array([1, 20, 0, 5, 10, 10]), 1e-4
    )


def test_an_adjustment_without_a_start_waits_and_one_without_a_known_unit_is_asked_about():
    use = meter([1] * 4, unit="")
    entries = {"adjustment": 1.0, "adjustment_2": 2.0, "adjustment_2_start": "2023-01-03"}
    assert savings.adjustments(entries, use, every(use))[1].tolist() == [0, 2, 2, 2]
    with pytest.raises(InputError, match="meter's unit"):
        savings.adjustments({"adjustment": "1 kWh"}, use, every(use))


COSTED = {"gas_kwh": 1e4, "gas_cost": 400.0}


@pytest.mark.parametrize(
    ("entries", "about", "price"),
    [
        ({}, IN_THERMS, (None, False)), ({}, {}, (None, False)),
        ({"gas_price": "1.465/therm"}, IN_THERMS, (0.05, False)),
        ({"gas_price": "10/GJ"}, IN_THERMS, (0.036, False)),
        ({"gas_price": "0.05/kWh"}, {"fuel": "gas", "unit": "MWh"}, (50, False)),
        (COSTED, IN_THERMS, (0.04, True)), (COSTED, {"fuel": "gas"}, (0.04, True)),
        (COSTED, {"fuel": "electricity"}, (None, False)),
        (COSTED | {"own": "0.06/kWh"}, IN_THERMS, (0.06, False)),
        (COSTED | {"own": Problem("x", "no.")}, IN_THERMS, (None, False)),
        ({"own": "100/MWh"}, {}, (0.1, False)),
        ({"own": "0.4/m³"}, {}, "until the meter's fuel"), (COSTED, {}, "until the meter's fuel"),
        ({"own": "0.1/kWh"}, {"unit": ""}, "until the meter's fuel"),
        ({"own": "0.4/m³"}, {"fuel": "electricity"}, "not sold by"),
    ],
)  # fmt: skip
def test_a_price_is_for_one_of_the_meters_units_or_is_withheld(entries, about, price):
    values = {savings.fields.PRICE.name if k == "own" else k: v for k, v in entries.items()}
    if isinstance(price, str):
        with pytest.raises(InputError, match=price):
            savings.price_of(values, meter([1], **about))
    else:
        assert savings.price_of(values, meter([1], **about)) == pytest.approx(price)


def test_bills_with_daily_weather_keep_their_days_in_the_typical_year():
    use = meter([0] * 12, kind="bills", days=30.0)
    dates = pd.date_range("2023-01-02", periods=360)
    means_c = np.array([-5.0, 0, 5, 10, 15, 20, 20, 20, 20, 10, 5, 0])
    outdoor_c = (means_c[dates.month - 1] + 2).reshape(12, 30)
    without = (100 + 20 * np.maximum(15 - outdoor_c, 0)).sum(axis=1)
    use = replace(use, measured=without / 2, temperatures_c=outdoor_c)
    found = savings.in_typical_year(
        Saving(1, 1, 0), Normals("Usual", means_c), use, baseline(without), every(use)
    )
    assert (found.expected, found.measured) == pytest.approx((84_900, 42_450))


def test_a_day_that_was_mostly_not_read_does_not_tilt_the_curve():
    for share, total in ((0.89, 6000 + 0.89 * 100), (0.9, 6000 + 0.9 * 709)):
        days = np.array([1] * 60 + [share])
        use = replace(meter(days * np.array([100] * 60 + [709])), days=days)
        assert fitting.fit(use, every(use), "").predicted.sum() == pytest.approx(total)


def test_a_prediction_is_below_zero_only_as_far_as_a_reading_was():
    people = np.array([5.0, 9, 6, 8, 7, 10, 0])
    for offset, floor in ((20, 0), (53, -90)):
        use = meter(30 * (10 * people - offset), kind="bills", days=30.0, variable=people)
        assert fitting.fit(use, people > 0).predicted == pytest.approx([*use.measured[:6], floor])


def test_the_holidays_that_are_given_are_used_and_bills_have_none():
    use = meter([5] * 60)
    assert fitting.fit(use, every(use), "CA-ON").holidays == "CA-ON"
    bills = meter([5] * 6, kind="bills", days=30.0)
    assert fitting.fit(bills, every(bills), "CA-ON").holidays == ""


def test_days_that_err_alike_count_for_less():
    day = np.arange(112)
    outdoor_c, kind = 10 + 8 * np.sin(day / 9), day % 7
    use = np.where(kind < 5, 300, 200) - 4 * outdoor_c + 3 * np.sin(day / 2)
    rates = Rates(use, outdoor_c, np.ones(112), kind)
    left = use - change_point.fit(outdoor_c, use, shape="2P").predict(outdoor_c)
    left = pd.Series(left).groupby(kind).transform(lambda days: days - days.mean()).to_numpy()
    rho = left[1:] @ left[:-1] / (left @ left)
    for curve in fitting.fit_curves(rates, "2P"):
        alone = fitting.t_values(curve.model, rates.only(np.isin(kind, curve.kinds)))["heating"]
        assert curve.t_values == pytest.approx({"heating": alone * np.sqrt((1 - rho) / (1 + rho))})


def test_holidays_are_fitted_as_days_of_their_own_kind():
    holidays = pd.to_datetime(["2023-01-02", "2023-01-16", "2023-02-20"])
    days = meter([0] * 63).starts
    use = meter(np.where((days.day_of_week == 6) | days.isin(holidays), 20, 90))
    assert fitting.fit(use, every(use), "US").predicted == pytest.approx(use.measured)


def test_an_adjustment_that_ends_says_when():
    use = meter([1] * 9)
    entries = {"adjustment": 2.0, "adjustment_start": "2023-01-03", "adjustment_end": "2023-01-06"}
    (found,), _ = savings.adjustments(entries, use, every(use))
    assert (found.end, found.total) == (MONDAY + 4, 6)
