import numpy as np
import pytest

from engine.faults.checks import EARLY, LATE, SCHEDULES
from engine.faults.finding import diagnosis_of
from engine.inputs.dates import date_of
from engine.inputs.problems import Problem
from engine.site.fields import OPENING_HOURS
from engine.site.opening_hours import openings
from tests.made_up_office import HEALTHY_END, office

MAIN = ["total_kwh", "outdoor_c"]
OFFICE_HOURS = {"compare_with": "hours", "opening_hours": "Mon-Fri 8-18"}


def likely(findings):
    return {check for check, finding in findings.items() if finding.status == "likely"}


@pytest.mark.parametrize(
    ("change", "check"),
    [
        ({"closes": 21}, "schedule_running_late"),
        ({"opens": 5}, "schedule_starting_early"),
        ({"opens": 0, "closes": 24}, "schedule_no_night_setback"),
        ({"days": 7}, "schedule_no_weekend_setback"),
        ({"base_kw": 2}, "schedule_rising_base_load"),
    ],
)
def test_a_main_meter_shows_each_schedule_change_and_its_energy(checks, change, check):
    changed, usual = office(**change)[MAIN], office()[MAIN]
    findings = checks(changed)
    assert likely(findings) == {check}
    true_kwh = (changed - usual)["total_kwh"].sum()
    assert findings[check].excess.kwh == pytest.approx(true_kwh, rel=0.3)


def test_lights_on_for_hours_are_a_schedule_and_no_sensor_delay(checks):
    assert likely(checks(office(delay_minutes=190))) == {"schedule_running_late"}


def test_a_day_that_only_moved_an_hour_is_not_likely(checks):
    assert not likely(checks(office(opens=9, closes=19)[MAIN]))
    assert not likely(checks(office(opens=9, closes=19)))


@pytest.mark.parametrize("change", [{"opens": 11}, {"closes": 15}])
def test_shorter_hours_are_no_finding(checks, change):
    for frame in (office(**change), office(**change)[MAIN]):
        findings = checks(frame)
        assert not any(findings[check].found for check in SCHEDULES)


def test_a_day_longer_at_both_ends_gives_each_end_its_energy(checks):
    findings = checks(office(opens=5, closes=21)[MAIN])
    for check, change in ((EARLY, {"opens": 5}), (LATE, {"closes": 21})):
        true_kwh = (office(**change) - office())["total_kwh"].sum()
        assert findings[check].status == "likely"
        assert findings[check].excess.kwh == pytest.approx(true_kwh, rel=0.1)


def test_an_evening_rise_shows_on_a_meter_that_is_highest_at_night(checks):
    frame = office()[MAIN]
    hour = frame.index.hour
    frame["total_kwh"] += 40 * ((hour >= 19) | (hour < 7))
    assert not likely(checks(frame))
    frame["total_kwh"] += 15 * ((frame.index >= HEALTHY_END) & (hour >= 18) & (hour < 22))
    findings = checks(frame)
    assert likely(findings) == {LATE}
    assert "in the evening alone" in findings[LATE].note


def test_holidays_and_dropouts_change_nothing(checks):
    frame = office()[MAIN]
    frame.loc["2024-05-27", "total_kwh"] = frame.loc["2024-05-26", "total_kwh"].to_numpy()
    frame.loc["2024-05-08":"2024-05-10", "total_kwh"] = 0
    frame.iloc[::29] = np.nan
    findings = checks(frame)
    assert {findings[check].status for check in SCHEDULES} == {"clear"}


def test_the_clock_change_is_not_a_schedule_change(checks):
    frame = office(weeks=31)[MAIN].tz_localize("America/Toronto", ambiguous=False)
    findings = checks(frame.asfreq("1h"), healthy="2024-09-02/2024-10-28")
    assert {findings[check].status for check in SCHEDULES} == {"clear"}


def test_the_suggested_period_ends_before_the_fault(diagnosed):
    record = diagnosed(office(weeks=40, onset="2024-07-01", fan=1.7), healthy=None)
    diagnosis = diagnosis_of(record)
    assert str(date_of(diagnosis.healthy[1])) == "2024-07-01"
    assert diagnosis.found[0].check == "dirty_filter"
    assert "only a suggestion" in record.remarks[0]


def test_opening_hours_alone_find_late_running_and_price_the_closed_hours(checks):
    frame = office(onset="2024-01-01", closes=22)[MAIN]
    findings = checks(frame, **OFFICE_HOURS)
    assert likely(findings) == {"schedule_running_late", "schedule_outside_hours"}
    opened = (frame.index.day_of_week < 5) & (frame.index.hour >= 8) & (frame.index.hour < 18)
    outside = findings["schedule_outside_hours"].excess
    assert outside.kwh == pytest.approx(frame.loc[~opened, "total_kwh"].sum())
    assert not likely(checks(office(mean_c=15)[MAIN], **OFFICE_HOURS))


def test_opening_hours_find_late_running_that_began_lately(checks):
    findings = checks(office(closes=22)[MAIN], **OFFICE_HOURS)
    assert findings["schedule_running_late"].status == "likely"


def test_without_a_healthy_period_or_hours_nothing_is_clear(checks):
    findings = checks(office()[MAIN], compare_with="hours")
    assert {finding.status for finding in findings.values()} == {"not_checked"}


@pytest.mark.parametrize(
    "text",
    ["Mon-Fri 08:30-18:00", "weekdays 8:30am to 6pm; Sat closed", "MONDAY – friday: 8h30-18h"],
)
def test_opening_hours_as_people_write_them(text):
    assert openings(text) == [(weekday, 8.5, 18) for weekday in range(5)]


def test_hours_through_midnight_and_in_two_parts():
    assert openings("Sun-Mon 18-2, Wed 9-12, 13-17") == [
        (6, 18, 26), (0, 18, 26), (2, 9, 12), (2, 13, 17),
    ]  # fmt: skip


@pytest.mark.parametrize(
    "text", ["8-18", "Mon-Fri 9-5", "Mon-Fry 8-18", "Mon 8-25", "Mon 8-18 Tue"]
)
def test_unclear_hours_are_refused(text):
    assert isinstance(OPENING_HOURS.parse(text), Problem)
