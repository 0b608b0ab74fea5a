"""What a finding is worth, and what is withheld."""

import csv
from dataclasses import replace

import numpy as np
import pytest
from made_up_air_handler import air_handler

from engine.analysis import Assessed
from engine.faults import excess
from engine.faults.days import Days
from engine.faults.finding import Diagnosis, Excess, Finding, diagnosis_of
from engine.faults.levels import SCALES
from engine.faults.report import sections
from engine.faults.signals import Signal
from engine.faults.views import PICTURES, View, views_cell
from engine.inputs.records import Record
from engine.inputs.units import UnitSystem
from tests.made_up_office import HEALTHY_END, office

HOURS = ("--no-baseline", "--opening-hours", "Mon-Fri 08:00-18:00")
FIRST, LAST = np.arange(28) < 21, np.arange(28) >= 21


@pytest.mark.parametrize(
    ("fault", "last_low", "last_medium"),
    [
        ("thermostat_offset", 2, 3), ("refrigerant_undercharge", 10, 20), ("dirty_filter", 60, 70),
        ("condenser_fouling", 60, 70), ("exhaust_fan_wear", 8, 16), ("lighting_delay", 30, 40),
    ],
)  # fmt: skip
def test_the_papers_limits_of_severity(fault, last_low, last_medium):
    levels = (last_low, last_low + 0.1, last_medium, last_medium + 0.1, -last_medium - 0.1)
    assert [*map(SCALES[fault].severity, levels)] == ["low", "medium", "medium", "high", "high"]


def test_severity_by_the_share_of_the_main_meter():
    days = Days(np.arange(2), {"total_kwh": np.full((2, 24), 100 / 24)})
    grades = [
        excess.graded(Excess(k, 0, 0, 1), days, np.array([True, False]))
        for k in (4.9, 5.1, 14.9, 15.1)
    ]
    assert grades == ["low", "medium", "medium", "high"]


def test_the_range_of_an_excess():
    weekly = np.repeat([-1.0, 0, 1, 10], 7)  # daily scatter √0.7, weekly 1, of a weight of 100
    signal = Signal.of(weekly, np.full(28, 100.0))
    error = np.hypot(np.sqrt(0.7 * (1 / 7 + 1 / 21)), 1.2) / 100
    assert excess.uncertainty(signal, FIRST, LAST) == pytest.approx(error)
    reach = 1.645 * np.sqrt((700 * error) ** 2 + (700 * 0.02) ** 2 + (0.03 * 70) ** 2)
    found = excess.excess_of(signal, FIRST, LAST, 0.02)
    assert (found.kwh, found.low, found.high, found.days) == pytest.approx(
        (70, 70 - reach, 70 + reach, 7)
    )


@pytest.mark.parametrize(("beyond_k", "outside"), [(-4, 0.1), (5, 0.06), (0, 0)])
def test_the_error_that_unlike_weather_adds(beyond_k, outside):
    class Reference:
        days = Days(np.arange(28), {"outdoor_c": np.outer(10.0 * LAST, np.ones(24))})
        healthy = FIRST

    Reference.beyond_k = beyond_k * LAST
    expected = np.sqrt(0.02**2 + outside**2 + 0.04**2)
    assert excess.weather_error(Reference, LAST) == pytest.approx(expected)


def test_a_delay_is_worth_the_same_with_half_its_sub_meter_missing(diagnosed):
    whole = office(16, delay_minutes=50)
    holed = whole.copy()
    holed.loc["2024-07-08":"2024-08-04", "lighting_kwh"] = np.nan
    full, half = (
        d.yearly(d.found[0]) for d in (diagnosis_of(diagnosed(f)) for f in (whole, holed))
    )
    assert full.kwh == pytest.approx(5 * 40 / 60 * 5 * 365 / 7, 0.1)
    assert half.kwh == pytest.approx(full.kwh, 0.03)
    assert half.high - half.low > 2 * (full.high - full.low)


def test_only_what_continues_and_speaks_for_the_seasons_has_a_yearly_worth():
    late = Finding(
        "schedule_running_late", "likely", "", span=(50, 100), excess=Excess(20, -4, 30, 73)
    )
    yearly = Diagnosis([], (0, 106)).yearly
    assert yearly(late) == Excess(100, 0, 150, 365)
    for change in (
        {"ended": True}, {"span": (50, 99)}, {"check": "dirty_filter"},
        {"check": "schedule_outside_hours"}, {"excess": Excess(20, 10, 30, 13)},
        {"excess": Excess(-20, -30, -10, 73)},
    ):  # fmt: skip
        assert yearly(replace(late, **change)) is None


@pytest.mark.parametrize(
    "entries", [{}, {"compare_with": "hours", "opening_hours": "Mon-Fri 8-18"}]
)
def test_late_hours_that_ended_have_a_cost_and_no_measure(diagnosed, entries):
    frame = office(18, onset="2024-04-29" if entries else HEALTHY_END, closes=22)
    frame.loc["2024-07-29":] = office(18).loc["2024-07-29":]
    record = diagnosed(frame, electricity_price="0.1/kWh", **entries)
    late = next(f for f in sections.findings(record, UnitSystem.SI) if f.name == "Running late")
    assert late.proposed["end"] in ("2024-07-26", "2024-07-28")
    assert "which cost about $" in late.proposed["description"]
    assert late.remedy is None


def test_a_fan_that_runs_late_is_charged_with_its_cooling(checks):
    frame = office(steady_fan=True)
    late = (
        (frame.index >= HEALTHY_END)
        & frame.index.hour.isin([18, 19, 20])
        & (frame.index.day_of_week < 5)
    )
    frame.loc[late, ["supply_fan_kwh", "cooling_kwh", "total_kwh"]] += [1.4, 3, 4.4]
    assert checks(frame)["schedule_running_late"].excess.kwh == pytest.approx(4.4 * late.sum(), 0.1)


def test_the_suggested_healthy_period_passes_over_weeks_that_ran_all_night(diagnosed):
    frame = office(24)[["total_kwh", "outdoor_c"]]
    frame.loc[:"2024-05-19", "total_kwh"] = frame.total_kwh.clip(lower=16)
    first = diagnosis_of(diagnosed(frame, healthy=None)).healthy[0]
    assert 19_863 <= first <= 19_866  # from 20 May


def test_a_night_at_two_thirds_of_the_day_is_possible_without_any_weather(run, tmp_path):
    frame = office(2)[["lighting_kwh"]].set_axis(["total_kwh"], axis=1) + 10
    frame.to_csv(path := tmp_path / "a.csv")
    statuses = {row["fault"]: row["status"] for row in run("diagnose", path, *HOURS)[1]}
    assert statuses["schedule_no_night_setback"] == "possible"


def test_a_unit_a_clock_and_a_fuel_are_asked_for(run, tmp_path):
    frame, path = office(1, onset="2024-01-01", closes=22)[["total_kwh"]], tmp_path / "a.csv"

    def first(table, *options):
        table.to_csv(path)
        return run("diagnose", path, *HOURS, "--price", "0.1", *options)[1][0]

    right = first(frame)
    bare = frame.set_axis(["Main meter"], axis=1)
    assert (first(bare)["excess_kwh"], "--unit" in first(bare)["problems"]) == ("", True)
    assert first(bare, "--unit", "kW") == right
    utc = frame.tz_localize("America/Vancouver").tz_convert("UTC")
    assert (first(utc)["status"], "--timezone" in first(utc)["problems"]) == ("not_checked", True)
    assert first(utc, "--timezone", "America/Vancouver") == right
    gas = first(frame.set_axis(["Gas (kWh)"], axis=1))
    assert (gas["excess_kwh"], gas["cost"]) == (right["excess_kwh"], "")


def test_a_room_in_no_clear_scale_is_left_out(run, tmp_path):
    frame = office().rename(columns={"zone_c": "Room"}).assign(Room=41.0)
    frame.to_csv(path := tmp_path / "a.csv")
    rows = {row["fault"]: row for row in run("diagnose", path, "--baseline-end", HEALTHY_END)[1]}
    assert rows["thermostat_offset"]["status"] == "not_checked"
    assert "°C or °F" in rows["thermostat_offset"]["problems"]


def test_trends_from_the_command_line_to_a_measure(run, tmp_path):
    frame = air_handler(7, 5, heat_k=30).drop(columns="supply_flow_l_s")
    frame.rename(columns={"mixed_c": "T4 (°C)"}).to_csv(path := tmp_path / "a.csv")
    _, rows, _ = run(
        "diagnose", path, "--point", "T4=mixed_c", "--airflow", "5000 L/s", "--price", "0.3",
        "--heating-fuel", "gas", "--heating-price", "0.08/kWh", "--measures", tmp_path / "m.csv",
    )  # fmt: skip
    names = ("fault", "kind", "component", "equipment", "hours", "continues")
    assert [rows[0][name] for name in names] == [
        "heating_valve_passing", "fault", "heating", "Air handler", "80.5", "yes",
    ]  # fmt: skip
    assert float(rows[0]["cost"]) == pytest.approx(6 * 10 * 80.5 * (0.3 / 3 + 0.08 / 0.8))
    measure = next(csv.DictReader((tmp_path / "m.csv").read_text("utf-8-sig").splitlines()))
    assert measure["measure"] == "Repair the heating valve (Air handler)"
    assert float(measure["saving_kwh"]) == pytest.approx(
        float(rows[0]["excess_kwh"]) * 365 / 7, 1e-3
    )


def test_both_kinds_stand_in_one_list_and_the_client_gets_the_chosen_charts(diagnosed):
    frame = office(fan=1.9)
    trends = air_handler(91, step="1h", start="2024-04-29", capacity=0).filter(regex="_c$|cmd|on")
    frame = frame.join(trends.drop(columns="outdoor_c").add_prefix("AHU-1 ").astype(float))
    start = frame.index[0].timestamp()
    pair = ("total_kwh", "outdoor_c")
    views = [
        View(p, pair[: 1 + (at in (0, 3))], start, start + 2e6) for at, p in enumerate(PICTURES)
    ]
    record = diagnosed(frame, examine_trends="yes", charts=views_cell(views))
    first, second, *_ = sections.findings(record, UnitSystem.US)
    assert (first.name, first.proposed["location"], second.name) == (
        "Loss of cooling",
        "AHU-1",
        "Dirty filter",
    )
    assert "°F" in first.proposed["description"]
    assert first.evidence[0].y.label == "°F"
    found = Assessed([record], UnitSystem.SI, {})
    blocks = sections.client_parts(found)["checks"]
    assert "loss of cooling (AHU-1); dirty filter" in blocks[2].text
    assert [type(chart.layers[0]).__name__ for chart in blocks[-5:]] == [
        "Line", "Line", "Heatmap", "Band", "Points",
    ]  # fmt: skip
    said = " ".join(sections.sources(found))
    assert "only on simulated buildings" in said
    assert "No accuracy is claimed" in said


@pytest.mark.parametrize("name", ["kwh", "check", "measured", "curves", "findings", "span"])
def test_a_stored_diagnosis_opens_whatever_a_custom_model_calls_its_channels(name):
    finding = Finding("leak", "likely", "", span=(3, 9), excess=Excess(5, 4, 6, 6))
    diagnosis = Diagnosis([finding], (0, 9), channels={name: name})
    assert diagnosis_of(Record({}, diagnosis.cells())) == diagnosis
