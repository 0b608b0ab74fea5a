import json
import re
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from example_baseline import ELECTRICITY, OUTDOOR, gas_bills, school, with_readings

from engine.baseline import guideline14
from engine.baseline.assess import assess, outcome_for
from engine.baseline.outcome import BASELINE, REPORTING, Reported, Saving, outcome_of
from engine.baseline.report import pages, sections
from engine.inputs.problems import Problem
from engine.inputs.records import Record
from engine.inputs.units import UnitSystem
from engine.site.bills import Bill, bills_cell, bills_in
from engine.site.typical_year import OwnClimate

END = "2024-01-01"
SCHOOL = school(end="2025-01-01")


def daily(table):
    return table.resample("D").agg({ELECTRICITY: "sum", OUTDOOR: "mean"})


def scaled(factor, since=END, table=SCHOOL):
    return table.assign(
        **{ELECTRICITY: table[ELECTRICITY] * np.where(table.index >= since, factor, 1)}
    )


def meter(table, kind="hourly", **entries):
    if kind == "bills":
        months = table.tz_localize(None).resample("MS").agg({ELECTRICITY: "sum", OUTDOOR: "mean"})
        bills = (
            Bill(
                "electricity",
                f"{m:%F}",
                f"{m + pd.offsets.MonthEnd():%F}",
                kwh,
                "kWh",
                None,
                None,
                c,
            )
            for m, kwh, c in months.itertuples()
        )
        return {"bills": bills_cell(bills), "baseline_end": END} | entries
    return (
        with_readings(daily(table) if kind == "daily" else table) | {"baseline_end": END} | entries
    )


def predicted(values):
    return outcome_for(values)[0].intervals["predicted"]


@pytest.mark.parametrize("kind", ["hourly", "daily", "bills"])
def test_a_cut_shows_in_full_and_no_cut_cannot_be_told_from_nothing(kind):
    none, tenth, quarter = (assess(meter(scaled(factor), kind)) for factor in (1, 0.9, 0.75))
    assert none["savings_low_pct"] < 0 < none["savings_high_pct"]
    assert (none["verdict"], quarter["verdict"]) == ("cannot tell", "saving")
    assert abs(none["savings_pct"]) < 3
    assert tenth["savings_pct"] - none["savings_pct"] == pytest.approx(10, abs=0.3)
    assert abs(none["nmbe_pct"]) < 0.5
    assert "remarks" not in quarter
    assert none["savings_high_pct"] - none["savings_pct"] > none["guideline14_band_pct"]


@pytest.mark.parametrize("kind", ["hourly", "daily", "bills"])
def test_no_reporting_reading_reaches_the_baseline(kind):
    noise = np.random.default_rng(0).choice([0, 0.5, 3], len(SCHOOL))
    assert np.array_equal(predicted(meter(SCHOOL, kind)), predicted(meter(scaled(noise), kind)))


def test_a_warm_year_is_not_a_saving():
    warmer = SCHOOL[OUTDOOR] + 3 * (SCHOOL.index >= END)
    bills = gas_bills(warmer)
    assert sum(b.amount for b in bills[12:]) < 0.8 * sum(b.amount for b in bills[:12])
    weather = with_readings(SCHOOL.assign(**{OUTDOOR: warmer}))
    del weather["target"]
    result = assess(weather | {"bills": bills_cell(bills), "baseline_end": END})
    assert abs(result["savings_pct"]) < 5
    assert result["avoided_cost"] * result["avoided_energy"] > 0


def test_holidays_are_predicted_as_closed_with_or_without_a_time_zone():
    canada_day = (SCHOOL.index >= "2024-07-01 09:00") & (SCHOOL.index < "2024-07-01 16:00")
    truth = SCHOOL[ELECTRICITY][canada_day].mean()
    assert predicted(meter(SCHOOL))[canada_day].mean() == pytest.approx(truth, rel=0.15)
    assert predicted(meter(SCHOOL, holidays="none"))[canada_day].mean() > 1.3 * truth
    no_zone = meter(daily(SCHOOL).tz_localize(None), timezone="")
    outcome = outcome_for(no_zone)[0]
    assert outcome.place == "CA-ON"
    assert {curve.kinds for curve in outcome.curves} == {(0, 1, 2, 3, 4), (5, 6, 7)}


def test_the_days_of_the_work_count_in_neither_period():
    table = scaled(0.8, "2024-03-01")
    result = assess(meter(table, "daily", reporting_start="2024-03-01", reporting_end="2024-12-01"))
    assert result["reporting_days"] == 275
    assert result["measured"] == pytest.approx(table[ELECTRICITY]["2024-03-01":"2024-11-30"].sum())
    assert result["savings_pct"] == pytest.approx(20, abs=3)


def test_a_sudden_load_is_flagged_and_an_adjustment_takes_it_out():
    table = scaled(0.85)
    table[ELECTRICITY] += 15 * (table.index >= "2024-06-10")
    outcome, remarks = outcome_for(meter(table))
    (shift,) = outcome.shifts
    assert abs(shift.day - np.datetime64("2024-06-10").astype(int)) <= 3
    assert shift.per_day == pytest.approx(15 * 24, rel=0.2)
    assert "non-routine adjustment" in remarks[0]
    adjusted = assess(meter(table, adjustment=360.0, adjustment_start="2024-06-10"))
    assert adjusted["avoided_energy"] == pytest.approx(
        assess(meter(scaled(0.85)))["avoided_energy"]
    )
    assert "remarks" not in adjusted


def test_a_dropout_or_a_stuck_meter_is_not_a_saving():
    table = SCHOOL.copy()
    table.loc["2023-03-01":"2023-03-20", ELECTRICITY] = 0
    table.loc["2024-05-01":"2024-06-10", ELECTRICITY] = 0
    table.loc["2024-09-01":"2024-09-20", ELECTRICITY] = 7.5
    result = assess(meter(table))
    assert abs(result["savings_pct"]) < 3
    assert result["reporting_days"] == pytest.approx(366 - 41 - 20)
    assert "dropouts, flat runs" in result["remarks"]
    assert assess(meter(table, suspect_readings="keep"))["savings_pct"] > 8


@pytest.mark.parametrize("kind", ["hourly", "daily"])
def test_months_of_zeros_with_stray_readings_are_left_out(kind):
    stray = np.arange(len(SCHOOL)) % 30 == 0 if kind == "hourly" else False
    dead = (SCHOOL.index >= "2023-03-01") & (SCHOOL.index < "2023-07-01") & ~np.asarray(stray)
    result = assess(meter(scaled(~dead, "2000"), kind))
    assert abs(result["savings_pct"]) < 4
    assert "only 243 days" in result["remarks"]


def test_a_plant_that_is_off_every_weekend_keeps_its_zeros():
    result = assess(meter(scaled(SCHOOL.index.day_of_week < 5, "2000")))
    assert result["reporting_days"] == pytest.approx(366)


def test_a_spike_and_false_temperatures_change_nothing():
    table = SCHOOL.copy()
    table.loc[table.index[[3_000, 12_000]], ELECTRICITY] = 999_999
    table.loc["2024-07-10 02:00":"2024-07-10 20:00", OUTDOOR] = 0
    table.loc["2024-08-10 02:00":"2024-08-10 20:00", OUTDOOR] = -99
    result = assess(meter(table))
    assert result["savings_pct"] == pytest.approx(assess(meter(SCHOOL))["savings_pct"], abs=0.1)
    assert predicted(meter(table)).max() < 200


def test_a_boiler_that_is_off_all_summer_keeps_its_zeros():
    burning = ~SCHOOL.index.month.isin([6, 7, 8])
    gas = burning * (1 + 3 * np.maximum(16 - SCHOOL[OUTDOOR], 0)) * SCHOOL[ELECTRICITY] ** 0.1
    outcome, _ = outcome_for(meter(SCHOOL.assign(**{ELECTRICITY: gas})))
    assert outcome.reported.days == pytest.approx(366)
    assert abs(outcome.reported.saving.percent[0]) < 3
    assert outcome.intervals["predicted"].min() >= 0
    assert outcome.intervals["predicted"][~burning].mean() < 0.05 * gas.mean()


@pytest.mark.parametrize(
    ("entries", "reason", "fitted"),
    [
        ({"baseline_start": "2023-12-01"}, "31 days of readings", False),
        ({"baseline_start": "2023-06-01", "baseline_end": "2023-09-01"}, "colder or warmer", True),
        ({"baseline_end": "2024-12-29"}, "3 days of readings", True),
        ({"reporting_start": "2023-06-01"}, "cannot start before", False),
        ({"baseline_end": Problem("soon", "not a date.")}, "“Baseline ends” is corrected", False),
        ({"target": OUTDOOR}, "not a meter", False),
        ({"outdoor_c": ""}, "needs a town or a postal code", False),
    ],
)
def test_no_saving_is_given_without_a_baseline_that_can_speak_for_it(entries, reason, fitted):
    result = assess(meter(SCHOOL, "daily", **entries))
    assert "savings_pct" not in result
    assert reason in result["remarks"]
    assert ("cvrmse_pct" in result) == fitted


def test_the_range_widens_for_a_short_baseline_and_a_short_period():
    def drift(**entries):
        return outcome_for(meter(SCHOOL, "daily", **entries))[0].reported.saving.drift

    assert drift(baseline_start="2023-06-01") > drift()
    assert drift(reporting_start="2024-06-15", reporting_end="2024-07-15") > drift()
    assert "only 214 days" in assess(meter(SCHOOL, "daily", baseline_start="2023-06-01"))["remarks"]


def test_a_long_gap_in_the_weather_is_left_out_and_a_short_one_bridged():
    table = SCHOOL.copy()
    table.loc["2024-02-01":"2024-02-10", OUTDOOR] = np.nan
    table.loc["2024-03-05 02:00":"2024-03-05 08:00", OUTDOOR] = np.nan
    assert assess(meter(table))["reporting_days"] == pytest.approx(356)


def test_a_typical_year_scales_the_saving_to_its_own_weather():
    months = SCHOOL[OUTDOOR]["2024"].resample("MS").mean().to_numpy()
    entries = meter(SCHOOL, reporting_start="2024-02-01")
    entries |= {"target": "", "bills": bills_cell(gas_bills(SCHOOL[OUTDOOR], 0.2))}

    def typical(shift_k):
        climate = OwnClimate.write("Here", list(months + shift_k), [3.0] * 12)
        return assess(entries | {"typical_climate": climate})

    same, colder = typical(0), typical(-2)
    assert same["typical_year_savings_pct"] == pytest.approx(same["savings_pct"], abs=1.5)
    assert colder["typical_year_avoided_energy"] > 1.1 * same["typical_year_avoided_energy"]
    assert "another place" in typical(12)["remarks"]


def test_bills_use_their_own_days_and_one_that_spans_the_end_counts_in_neither_period():
    reads = pd.Timestamp("2023-01-10") + pd.to_timedelta(np.cumsum([0, *[28, 35] * 11]), "D")
    bills = [
        Bill(
            "electricity",
            f"{a:%F}",
            f"{b:%F}",
            100.0 * (b - a).days,
            "kWh",
            None,
            None,
            i % 12 * 2.0,
        )
        for i, (a, b) in enumerate(pairwise(reads))
    ]
    outcome, _ = outcome_for({"bills": bills_cell(bills), "baseline_end": END})
    (curve,) = outcome.curves
    assert (curve.model.shape, curve.model.level) == ("1P", pytest.approx(100))
    assert (len(outcome.of(BASELINE)), len(outcome.of(REPORTING))) == (11, 10)


def test_deliveries_are_the_use_since_the_last_one():
    days = pd.date_range("2023-01-05", periods=16, freq="45D")
    bills = [
        Bill("propane", None, f"{d:%F}", 450.0, "L", None, None, 5.0 + i % 8)
        for i, d in enumerate(days)
    ]
    outcome, _ = outcome_for({"bills": bills_cell(bills)})
    assert outcome.shown.from_si(outcome.curves[0].model.level) == pytest.approx(10)


@pytest.mark.parametrize("seed", range(4))
def test_any_stretch_of_any_meter_gives_finite_figures_or_a_reason(seed):
    rng = np.random.default_rng(seed)
    for use in (
        np.full(len(SCHOOL), 3.0),
        np.zeros(len(SCHOOL)),
        SCHOOL[ELECTRICITY] - 45,
        np.where(rng.random(len(SCHOOL)) < 0.3, np.nan, rng.poisson(0.3, len(SCHOOL))),
    ):
        table = SCHOOL.assign(**{ELECTRICITY: use}).iloc[
            rng.integers(7000) : rng.integers(9000, 12000)
        ]
        if seed == 3:
            table[OUTDOOR] = 10.0
        result = assess(meter(table, ["hourly", "daily", "bills", "hourly"][seed]))
        json.dumps({k: v for k, v in result.items() if isinstance(v, float)}, allow_nan=False)
        if "savings_pct" in result:
            assert result["savings_low_pct"] <= result["savings_pct"] <= result["savings_high_pct"]
        else:
            assert result["remarks"]


def test_the_unit_changes_no_percentage_and_the_stored_days_add_up():
    values = meter(scaled(0.9))
    result, in_wh = assess(values), assess(meter(scaled(1000, "2000", scaled(0.9))))
    assert in_wh["savings_pct"] == pytest.approx(result["savings_pct"], abs=0.01)
    days = outcome_of(Record(values, result)).of(REPORTING)
    assert (days["predicted"] - days["measured"]).sum() == pytest.approx(result["avoided_energy"])


def test_guideline_14_by_hand():
    fit = guideline14.fit_of(np.array([9.0, 11, 10, 14]), np.array([10.0, 10, 11, 12]), 1)
    assert (fit.cvrmse, fit.nmbe) == pytest.approx((np.sqrt(7 / 3) / 11, 1 / 3 / 11))
    # 1.649 x 1.3925 x 0.1 x √(3 x (1 + 2 / 121.67) / 365)
    year = guideline14.Fit(365, 3, 0.1, 0, 0.9, 0.5)
    assert guideline14.uncertainty(year, "daily", 365, 12, 0.9) == pytest.approx(0.02099, abs=2e-5)


@pytest.mark.parametrize(
    ("kind", "points", "months", "expected"),
    [
        # 1.645 x 1.26 x 0.2 x √(19 x (1 + 2 / 461.05) / 4380)
        ("hourly", 4380, 6, 0.027364),
        # 1.645 x 2.13214 x 0.2 x √(19 x (1 + 2 / 461.05) / 72): the polynomial stops at 60 months
        ("bills", 72, 72, 0.361158),
    ],
)
def test_guideline_14_s_factor_follows_the_kind_of_data(kind, points, months, expected):
    fit = guideline14.Fit(8760, 3, 0.2, 0, 0.9, 0.9)
    assert guideline14.uncertainty(fit, kind, points, months, 0.9) == pytest.approx(expected, 2e-4)


def test_guideline_14_s_limits():
    assert [guideline14.most_cvrmse(months) for months in (6, 11.9, 60, 61)] == [
        0.2,
        0.25,
        0.25,
        0.3,
    ]
    assert guideline14.autocorrelation(np.array([1.0, 2, 3, 6])) == pytest.approx(2 / 14)
    assert [guideline14.independent_share(rho) for rho in (0.6, -0.5)] == pytest.approx([0.25, 1])

    def meets(measured, band_68, cvrmse):
        found = Reported(Saving(100, measured, 0.1), 365, band_68, 0.2, 0, None, False)
        return found.meets_guideline(guideline14.Fit(12, 3, cvrmse, 0, 0.9, 0))

    assert meets(90, 0.049, 0.25)
    assert not any([meets(90, 0.051, 0.2), meets(90, 0.01, 0.26), meets(110, 0.01, 0.1)])


def test_a_range_is_the_baseline_s_drift_and_never_saves_more_than_all():
    saving = Saving(200, 150, np.log(1.25))
    assert saving.avoided == pytest.approx((50, 10, 100))
    assert saving.percent == pytest.approx((25, 5, 50))
    assert Saving(200, 10, np.log(1.25)).avoided[2] == 200


def test_zeros_that_begin_with_the_measure_and_repeat_weekly_are_the_saving():
    sundays = (SCHOOL.index >= END) & (SCHOOL.index.day_of_week == 6)
    nights = (SCHOOL.index >= "2024-11-01") & (SCHOOL.index.hour < 4)
    for kind, off in (("daily", sundays), ("hourly", nights)):
        result = assess(meter(scaled(~off), kind))
        assert result["reporting_days"] == pytest.approx(366, abs=0.2)
        assert result["measured"] == pytest.approx(scaled(~off)[ELECTRICITY][END:].sum())


def test_negative_gas_is_left_out_and_negative_electricity_is_not():
    table = daily(SCHOOL)
    table.loc["2024-04-10", ELECTRICITY] = -3000
    values = with_readings(table) | {"baseline_end": END}
    days = [assess(values | {"fuel": fuel})["reporting_days"] for fuel in ("gas", "electricity")]
    assert days == [365, 366]


def test_the_hourly_model_says_when_it_moved_the_baseline_s_level():
    values = meter(scaled(0.85, "2023-09-15"))
    result = assess(values)
    assert result["savings_against_average_pct"] - result["savings_pct"] == pytest.approx(
        3, abs=0.1
    )
    assert result["savings_pct"] == pytest.approx(8.133, abs=0.005)  # on every platform
    sentence = pages.headline(found := outcome_of(Record(values, result)), found.reported).sentence
    assert "% lower than one at" in sentence
    assert f"{result['savings_against_average_pct']:.1f} % below" in sentence
    chosen = [assess(values | {"baseline_model": model}) for model in ("daily", "monthly")]
    assert [one["method"].split(",")[0] for one in chosen] == ["Daily", "Bills"]
    assert chosen[0]["savings_pct"] == pytest.approx(result["savings_against_average_pct"], abs=0.3)


def test_rises_on_two_meters_of_one_fuel_are_two_findings():
    values = meter(scaled(1.4, "2024-06-01"), "bills", fuel="electricity")

    def key(number, *numbers):
        bills = [bill._replace(meter=n) for n in numbers for bill in bills_in(values["bills"])]
        entries = values | {"bills": bills_cell(bills), "billed_meter": number}
        (rise,) = sections.findings(Record(entries, assess(entries)), UnitSystem.SI)
        return rise.key

    assert key("A", "A", "B") != key("B", "A", "B")
    assert key("A", "A") == "baseline:rise:electricity"


def test_the_end_of_a_dip_is_no_finding_and_a_rise_beyond_it_is_measured_from_before_it():
    def found(after):
        days = SCHOOL.index
        level = np.select([days >= "2024-06-01", days >= "2024-04-01"], [after, 0.75], 1)
        values = meter(scaled(level), "daily", fuel="electricity")
        return sections.findings(Record(values, assess(values)), UnitSystem.SI)

    assert found(1) == []
    (rise,) = found(1.1)
    assert re.search(r"about (9|10|11) % above its earlier level", rise.record.text("description"))
    yearly_kwh = SCHOOL[ELECTRICITY]["2023"].sum()
    assert rise.remedy.saved_kwh["electricity"] == pytest.approx(0.1 * yearly_kwh, rel=0.15)
    assert rise.remedy.spread[0] == 0
