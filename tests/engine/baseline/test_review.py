"""What a reviewer checks, on bills whose every figure can be worked out by hand."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

from engine.analysis import Assessed
from engine.baseline import fields, fitting, savings
from engine.baseline.assess import assess, outcome_for
from engine.baseline.outcome import outcome_of
from engine.baseline.periods import periods_of
from engine.baseline.report import sections, tables
from engine.inputs.problems import Problem
from engine.inputs.records import Record
from engine.inputs.units import UnitSystem
from engine.results.blocks import Chart, Table
from engine.site import change_point
from engine.site.bills import Bill, bills_cell, bills_in
from engine.site.ledger import ledger
from engine.site.series.readings import Readings
from engine.site.series.stored import to_attachment
from engine.site.weather import weather_of_bills
from engine.site.weather_split import weather_split

EDGES = pd.date_range("2022-01-01", periods=25, freq="MS")
DAYS = np.diff(EDGES).astype("m8[D]").astype(int)
OUTDOOR_C = np.tile([-5.0, -3, 2, 8, 14, 19, 22, 21, 17, 10, 4, -2], 2)
USUAL = 100 + 20 * np.maximum(15 - OUTDOOR_C, 0)
"""A day."""
LATER = np.arange(24) >= 12
PEOPLE = np.array([50.0, 80, 60, 90, 40, 70, 30, 85, 55, 65, 95, 45] * 2) + 20 * LATER


def billed(per_day, unit="kWh", outdoor_c=OUTDOOR_C, **entries):
    bills = (
        Bill("gas", f"{start:%F}", f"{end:%F}", float(amount), unit, None, None, temperature)
        for start, end, amount, temperature in zip(
            EDGES, EDGES[1:], per_day * DAYS, list(outdoor_c), strict=False
        )
    )
    return {"bills": bills_cell(bills), "baseline_end": "2023-01-01", "fuel": "gas"} | entries


def with_channel(name, by_month, unit=""):
    days = pd.date_range(EDGES[0], EDGES[-1], inclusive="left")
    table = pd.DataFrame({name: np.repeat(by_month, DAYS)}, days)
    return {"readings": to_attachment(Readings.from_frame(table, {name: unit}))}


def test_each_adjustment_counts_between_its_dates():
    values = billed(
        USUAL, adjustment="10 kWh", adjustment_2="-1 GJ", adjustment_2_start="2023-03-10",
        adjustment_2_end="2023-04-05",
    )  # fmt: skip
    found = outcome_for(values)[0].reported
    assert [one.total for one in found.adjustments] == pytest.approx([3650, -26 * 1000 / 3.6])
    assert found.saving.avoided[0] == pytest.approx(3650 - 26 * 1000 / 3.6)
    assert "must end after" in assess(values | {"adjustment_2_end": "2023-03-10"})["remarks"]


def test_a_load_that_came_during_the_baseline_is_not_counted_twice():
    use = USUAL + 50 * (np.arange(24) >= 6)
    result = assess(billed(use, adjustment=50.0, adjustment_start="2022-07-01"))
    assert (result["savings_pct"], result["cvrmse_pct"]) == pytest.approx((0, 0), abs=1e-6)


def test_an_adjustment_without_a_unit_is_asked_about_once_the_bills_have_several():
    values = billed(USUAL, "therms", adjustment=2.0)
    assert assess(values)["avoided_energy"] == pytest.approx(2 * 365 * 29.307, 1e-3)
    mixed = values | {"bills": values["bills"].replace("therms", "GJ", 1)}
    assert "like “2 therms”" in assess(mixed)["remarks"]


@pytest.mark.parametrize(
    ("typed", "cell"),
    [("1,200 kwh a day", "1200 kWh"), ("-15m3/d", "-15 m³"), ("360", 360.0), ("a lot", None)],
)
def test_an_adjustment_keeps_its_unit(typed, cell):
    read = fields.ADJUSTMENTS[0].amount.parse(typed)
    assert read == cell if cell else isinstance(read, Problem)


@pytest.mark.parametrize("kind", ["level", "count"])
def test_more_people_do_not_hide_a_saving(kind):
    use = (USUAL + 3 * PEOPLE) * np.where(LATER, 0.9, 1)
    values = billed(use, variable="people", variable_kind=kind) | with_channel("people", PEOPLE)
    outcome = outcome_for(values)[0]
    model = outcome.curves[0].model
    assert (model.variable_slope, model.heating_slope, model.parameters) == pytest.approx(
        (3, 20, 4)
    )
    assert outcome.reported.saving.percent[0] == pytest.approx(10)
    assert assess(billed(use))["savings_pct"] < 0


def test_a_variable_that_never_changed_is_said_to_explain_nothing():
    values = billed(USUAL, variable="people") | with_channel("people", np.full(24, 40.0))
    assert "never changed" in assess(values)["remarks"]


def test_the_workbook_s_coefficients_give_every_prediction():
    noise = np.random.default_rng(1).normal(0, 5, 24)
    warm = OUTDOOR_C + 1.5 * LATER
    for shape in ("2P", "3PH", "4P"):
        values = billed(
            USUAL + 3 * PEOPLE + noise, "m³", warm, variable="people", baseline_shape=shape,
            adjustment="4 m³",
        ) | with_channel("people", PEOPLE)  # fmt: skip
        records = [Record(values, assess(values))]
        days, model = (
            pd.DataFrame({column.header: column.values for column in table(records).columns})
            for table in (tables.days_table, tables.coefficients_table)
        )
        its = model.iloc[0]
        redone = (
            days["days"] * (its["constant"] + its["variable_slope"] * days["variable"])
            + its["heating_slope"] * days["heating_degree_days"]
            + its["cooling_slope"] * days.get("cooling_degree_days", 0)
            + days["adjustment"]
        )
        assert its["shape"] == shape
        assert redone.tolist() == pytest.approx(days["predicted"].tolist())


def test_a_shape_that_the_data_do_not_allow_is_said():
    assert "no 3PC curve, so 3PH" in assess(billed(USUAL, baseline_shape="3PC"))["remarks"]


def test_t_values_are_those_of_least_squares():
    outdoor_c, use = np.array([0.0, 1, 2, 3]), np.array([10.0, 9, 6, 5])
    model = change_point.fit(outdoor_c, use, shape="2P")
    rates = fitting.Rates(use, outdoor_c, np.ones(4), np.zeros(4, int))
    # The slope is 1.8, the residuals' variance 0.8 / 2, and the temperatures' sum of squares 5.
    assert fitting.t_values(model, rates) == pytest.approx({"heating": 1.8 / np.sqrt(0.4 / 5)})
    assert fitting.t_values(model, rates, 0.25)["heating"] == pytest.approx(0.9 / np.sqrt(0.08))


def test_no_curve_of_a_meter_that_only_heats_goes_below_zero():
    model = change_point.fit(OUTDOOR_C, np.maximum(22 - OUTDOOR_C, 0) ** 2)
    assert model.predict(model.corners_c).min() >= 0


def fitted(values):
    given = periods_of(values)
    return given.use, fitting.fit(given.use, given.baseline), given.reporting


def test_a_summer_s_range_is_widened_for_its_low_load():
    values = billed(USUAL, reporting_start="2023-06-01", reporting_end="2023-09-01")
    factor = np.sqrt(USUAL[:12] @ DAYS[:12] / 365 / 100)
    drift = outcome_for(values)[0].reported.saving.drift
    assert drift == pytest.approx(factor * savings.drift(*fitted(values)))
    assert savings.low_load_factor(100, 400) == 1


def test_the_range_s_terms_by_hand():
    values = billed(
        USUAL * np.where(np.arange(24) == 14, 1.2, 1), baseline_start="2022-02-01",
        reporting_start="2023-02-01", reporting_end="2023-08-01",
    )  # fmt: skip
    expected, days = (USUAL * DAYS)[13:19], DAYS[13:19]
    measured = expected * [1, 1.2, 1, 1, 1, 1]
    left = measured / measured.sum() - expected / expected.sum()
    scatter, months = np.sqrt((left**2 / days).sum() * 181), 181 / 30.4375
    near_six = np.log(months / 3) / np.log(2)
    assert savings.traits(*fitted(values)) == pytest.approx([
        0, 0, 1 - near_six, near_six, 0, np.log(0.015 / 0.05),
        np.log(scatter / 0.015) * (months - 2) / 4, np.log((121.5 / 30.4375 + 1) / 7),
        np.log(365 / 334),
    ])  # fmt: skip


def in_ottawa():
    days = EDGES.to_numpy("M8[D]").astype(int).tolist()
    outdoor_c = weather_of_bills({"city": "Ottawa"}, list(pairwise(days))).means_c
    return (100 + 20 * np.maximum(15 - outdoor_c, 0)) * np.where(LATER, 0.8, 1), outdoor_c


def test_a_town_alone_gives_a_saving_whose_range_allows_for_its_weather():
    use, outdoor_c = in_ottawa()
    values = billed(use, outdoor_c=[None] * 24, city="Ottawa")
    outcome, stated = (outcome_for(one)[0] for one in (values, billed(use, outdoor_c=outdoor_c)))
    assert outcome.reported.saving.percent[0] == pytest.approx(20)
    assert "December 2024" in outcome.weather
    heated_days = DAYS[12:] @ np.clip((15.3 - outdoor_c[12:]) / 0.6, 0, 1)
    doubt = 1.645 * 0.3 * 20 * heated_days / outcome.reported.saving.expected
    assert outcome.reported.saving.drift == pytest.approx(
        np.hypot(stated.reported.saving.drift, doubt)
    )


@pytest.mark.parametrize("unit", ["kWh", ""])
def test_readings_with_only_a_town_go_by_the_month_and_without_a_unit_give_no_energy(unit):
    use = in_ottawa()[0] + np.arange(24) * 1e-6
    values = with_channel("gas", use, unit) | {"target": "gas", "suspect_readings": "keep"}
    result = assess(values | {"city": "Ottawa", "baseline_end": "2023-01-01"})
    assert (result["method"], result["savings_pct"]) == ("Bills, 3PH", pytest.approx(20, abs=1e-3))
    assert ("avoided_energy" in result, "remarks" in result) == (bool(unit), False)


def test_bills_past_the_bundled_weather_ask_for_a_file():
    result = assess(billed(USUAL, outdoor_c=[None] * 24, city="Boston"))
    assert result["reporting_days"] == 120
    assert "April 2023. For other dates, download daily temperatures from NOAA" in result["remarks"]


def test_a_last_estimate_and_a_run_of_zero_bills_are_no_saving():
    zeros = assess(billed(USUAL * ~np.isin(np.arange(24), [12, 13])))
    assert (zeros["savings_pct"], zeros["reporting_days"]) == (pytest.approx(0, abs=1e-6), 306)
    values = billed(USUAL * np.where(np.arange(24) == 23, 0.2, 1))
    *actual, last = bills_in(values["bills"])
    result = assess(values | {"bills": bills_cell([*actual, last._replace(note="Estimated")])})
    assert (result["savings_pct"], result["reporting_days"]) == (pytest.approx(0, abs=1e-6), 334)


def test_summer_s_zeros_count_only_where_winter_was_read():
    heating = USUAL - 100 + 30 * (OUTDOOR_C < 18)
    assert assess(billed(heating))["reporting_days"] == 365
    outcome = outcome_for(billed(heating * (np.arange(24) < 17)))[0]
    assert outcome.reported.days == 151
    assert outcome.omissions == ["Left out as zero, negative or misdated: 7 bills."]


def test_the_baseline_shows_the_split_that_the_benchmark_does():
    values = billed(USUAL * np.where(LATER & (OUTDOOR_C < 15), 0.8, 1))
    uses = ledger(bills_in(values["bills"])).meters[0].uses
    assert outcome_for(values)[0].split == list(weather_split(values, uses).shares.values())


def test_the_reviewer_gets_every_part_once_and_the_owner_no_statistics():
    values = billed(
        USUAL * np.where(LATER, 0.7, 1), adjustment="5 kWh", adjustment_reason="A new kitchen",
        meter_name="Boiler", energy_price="0.05/kWh",
    )  # fmt: skip
    record = Record(values, assess(values))
    found = Assessed([record], UnitSystem.SI, {})
    parts = sections.client_parts(found)
    charts = [block.title for block in parts["savings_review"] if isinstance(block, Chart)]
    cells = str([block.rows() for block in parts["savings_review"] if isinstance(block, Table)])
    assert len(charts) == len(set(charts)) == 2
    for words in ("A new kitchen", "1,825 kWh", "20.000", "Meets its two limits", "A saving"):
        assert words in cells
    assert "RMSE" not in str(parts["savings"])
    avoided = 0.3 * USUAL[12:] @ DAYS[12:] + 1825
    assert record.number("avoided_cost") == pytest.approx(0.05 * avoided)
    assert f"{outcome_of(record).reported.saving.percent[0]:.1f} % less" in sections.gist(found)[0]
    assert "the bills' own temperatures" in " ".join(sections.sources(found))


def test_a_reviewer_is_told_what_weakens_the_saving():
    values = billed(USUAL * np.where(LATER, 0.3, 1))
    found = Assessed([Record(values, assess(values))], UnitSystem.SI, {})
    assert "changed by more than half" in str(sections.client_parts(found)["savings_review"])
