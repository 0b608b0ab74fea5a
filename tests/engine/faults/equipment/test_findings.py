import datetime as dt

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.faults.levels import FAULTS, SCALES
from engine.inputs.dates import date_of
from tests.made_up_office import HEALTHY_END, office

MAIN = ["total_kwh", "outdoor_c"]


def likely(findings):
    return {check for check, finding in findings.items() if finding.status == "likely"}


@pytest.mark.parametrize(
    ("change", "fault", "severity"),
    [
        ({"offset_k": 1}, "thermostat_offset", "low"),
        ({"offset_k": -3}, "thermostat_offset", "medium"),
        ({"offset_k": 5}, "thermostat_offset", "high"),
        ({"fan": 1.5}, "dirty_filter", "low"),
        ({"fan": 1.9, "steady_fan": True}, "dirty_filter", "high"),
        ({"draw": 1.22, "capacity": 0.97}, "condenser_fouling", "low"),
        ({"draw": 1.65, "capacity": 0.65}, "condenser_fouling", "high"),
        ({"exhaust": 1 / 0.88}, "exhaust_fan_wear", "medium"),
        ({"delay_minutes": 20}, "lighting_delay", "low"),
        ({"delay_minutes": 60, "step": "15min"}, "lighting_delay", "high"),
    ],
)
def test_a_fault_is_named_and_graded_on_another_simulator(checks, change, fault, severity):
    findings = checks(office(**change))
    assert likely(findings) == {fault}
    assert findings[fault].severity == severity


def test_undercharge_shows_only_through_a_fan_that_cycles(checks):
    change = {"draw": 0.9, "capacity": 0.8}
    assert checks(office(**change))["refrigerant_undercharge"].found
    steady = checks(office(**change, steady_fan=True))["refrigerant_undercharge"]
    assert steady.status == "not_checked"


def test_two_faults_are_both_named(checks):
    assert likely(checks(office(fan=1.7, delay_minutes=50))) == {"dirty_filter", "lighting_delay"}


@settings(max_examples=10)
@given(st.integers(0, 999), st.sampled_from([0, 0.02, 0.08]))
def test_a_healthy_building_raises_no_alarm(seed, noise):
    from engine.faults.days import by_day
    from engine.faults.diagnose import diagnose
    from engine.faults.model import bundled_model

    days = by_day(office(seed=seed, noise=noise))
    healthy = np.arange(len(days.numbers)) < 56
    findings = diagnose(days, healthy, ~healthy, bundled_model()).findings
    assert not [finding.check for finding in findings if finding.status == "likely"]


def test_more_plug_load_is_none_of_the_six(checks):
    findings = checks(office(plugs=1.5))
    assert not likely(findings) & set(FAULTS)
    assert likely(findings) & {"unexplained_excess", "schedule_rising_base_load"}


def test_onset_and_excess_are_those_put_in(checks):
    faulty, healthy = (office(weeks=18, onset="2024-07-22", fan=fan) for fan in (1.7, 1))
    finding = checks(faulty)["dirty_filter"]
    assert date_of(finding.span[0]) == dt.date(2024, 7, 22)
    true_kwh = (faulty - healthy)["supply_fan_kwh"].sum()
    assert finding.excess.low < true_kwh < finding.excess.high < 1.3 * true_kwh


def test_a_main_meter_names_no_fault_but_lists_candidates_and_a_logger(checks):
    findings = checks(office(draw=1.65, capacity=0.65)[MAIN])
    assert {findings[fault].status for fault in FAULTS} == {"not_checked"}
    rest = findings["unexplained_excess"]
    assert rest.status == "likely"
    assert "condenser fouling" in rest.note
    assert "One logger" in rest.next_step


def test_winter_hides_the_cooling_faults(checks):
    findings = checks(office(mean_c=5, draw=1.6))
    assert findings["condenser_fouling"].status == "not_checked"
    assert findings["refrigerant_undercharge"].status == "not_checked"
    assert findings["thermostat_offset"].status == "not_checked"


@pytest.mark.parametrize("reading", [0, np.nan])
def test_a_logger_that_stops_clears_nothing(checks, reading):
    frame = office()
    frame.loc[HEALTHY_END:, "exhaust_fan_kwh"] = reading
    assert checks(frame)["exhaust_fan_wear"].status == "not_checked"


def test_a_change_beyond_the_corpus_is_at_most_possible(checks):
    assert checks(office(exhaust=4))["exhaust_fan_wear"].status != "likely"


def test_sub_meters_above_the_main_meter_make_nothing_likely_or_clear(checks):
    frame = office(fan=1.7)
    frame["plug_kwh"] *= 1000
    assert {checks(frame)[fault].status for fault in FAULTS} == {"possible", "not_checked"}


def test_the_scales_are_those_of_table_5():
    assert sum(len(scale.levels) for scale in SCALES.values()) == 28
    wear = SCALES["exhaust_fan_wear"]
    assert [wear.severity(level) for level in wear.levels] == [
        "low", "low", "medium", "medium", "high",
    ]  # fmt: skip
