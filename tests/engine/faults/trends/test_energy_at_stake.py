"""From a symptom's hours to a finding's days, its energy and a year of it."""

from dataclasses import replace

import numpy as np
import pytest

from engine.faults.finding import Diagnosis, Excess, Finding
from engine.faults.trends.equipment import Unit
from engine.faults.trends.symptoms import Plant, Symptom, Waste, judged

FAULT, HABIT, SEASONAL = "heating_valve_passing", "no_pressure_reset", "not_economizing"
DAY_ONE = 19_000


def finding(broken, could=10, sure=None, check=FAULT, waste=None, plant=None, outdoor_c=0.0):
    """Of a unit that runs all the time. The lists give each day's hours, from 06:00."""
    days = len(broken)
    times = 86_400 * DAY_ONE + 1_800 * np.arange(48 * days)

    def steps(hours):
        hour = np.arange(48) / 2 - 6
        return ((hour >= 0) & (hour < np.broadcast_to(hours, days)[:, None])).ravel()

    outdoor_c = np.repeat(np.broadcast_to(outdoor_c, days), 48)
    values = {"fan_on": np.ones(len(times)), "outdoor_c": outdoor_c}
    unit = Unit("AHU", "air handler", times, times, 1_800, values, dict.fromkeys(values))
    likely = steps(broken if sure is None else sure)
    symptom = Symptom(
        check, steps(could), likely, steps(broken) & ~likely, 3 * values["fan_on"], (), waste
    )
    return judged(unit, symptom, plant or Plant("gas"))[0]


@pytest.mark.parametrize(
    ("broken", "more", "status"),
    [
        ([0.5], {"could": 0.5}, "not_checked"), ([1], {"could": 1}, "possible"),
        ([0.5], {"could": 1}, "clear"), ([3], {}, "likely"), ([2.5], {}, "clear"),
        ([2], {"could": 2}, "likely"), ([1.5], {"could": 2}, "possible"),
        ([5], {"sure": 2.5}, "possible"), ([5, 5], {"check": HABIT}, "possible"),
        ([5, 5, 0], {"check": HABIT}, "likely"), ([5] * 5, {"sure": [5, 0, 0, 0, 0]}, "possible"),
        # A quarter of the days, three in a row, or the last two.
        ([5, 0, 0, 0], {}, "likely"), ([5, 0, 0, 0, 0], {}, "clear"),
        ([5] * 3 + [0] * 10, {}, "likely"), ([5, 5, 0, 5] + [0] * 10, {}, "clear"),
        ([0] * 10 + [5, 5], {}, "likely"), ([0] * 10 + [5], {}, "clear"),
    ],
)  # fmt: skip
def test_how_much_a_symptom_must_show(broken, more, status):
    found = finding(broken, **more)
    assert (found.status, found.check, found.equipment) == (status, more.get("check", FAULT), "AHU")


@pytest.mark.parametrize(
    ("hours", "severity"), [(6, "low"), (6.5, "medium"), (14, "medium"), (14.5, "high")]
)
def test_severity_is_by_the_share_of_the_running_hours(hours, severity):
    assert finding([0, hours, 0], 18).severity == severity


@pytest.mark.parametrize(
    ("broken", "ended"),
    [([5, 0], False), ([5, 0, 0], True), ([5, 0, 0, 5, 0, 0], False), ([5, 0, 0, 5, 0, 0, 0], True),
     ([0, 0, 0, 5, 5, 0, 0], True)],
)  # fmt: skip
def test_it_has_ended_after_a_longer_lull_than_it_ever_had(broken, ended):
    assert finding(broken).ended is ended


def test_heat_becomes_each_fuel_through_the_plant():
    waste = Waste(cooling=9.0, heating=8.0, electric=2.0)
    found = finding([1, 4, 0, 6.5, 1], waste=waste)
    assert (found.span, found.hours, found.size) == ((DAY_ONE + 1, DAY_ONE + 4), 10.5, 3)
    assert found.excess == Excess(157.5, 78.75, 236.25, 3)
    assert found.fuels == pytest.approx({"electricity": 1 / 3, "gas": 2 / 3})
    assert (found.times_a_year, found.unmeasured) == (pytest.approx(365 / 3), False)
    bought = finding([10], waste=waste, plant=Plant("district_heat", "chilled_water"))
    assert bought.excess.kwh == 190
    assert finding([10], waste=waste, plant=Plant("electricity")).excess.kwh == 130
    assert finding([10], waste=Waste(heating=-5.0, electric=0.05)).fuels == {"electricity": 1}
    assert finding([10], waste=Waste()).excess is None


def test_waste_that_is_known_for_half_of_its_hours_stands_for_the_rest():
    half, less = (
        finding([10], waste=Waste(electric=np.where(np.arange(48) < 12 + known, 2.0, np.nan)))
        for known in (10, 9)
    )
    assert (half.excess.kwh, less.excess, less.unmeasured) == (20, None, True)


def test_a_seasonal_waste_counts_on_the_days_of_a_year_that_are_like_its_own():
    def times(year_c):
        plant = Plant(year_c=year_c)
        more = {"check": SEASONAL, "waste": Waste(electric=1.0), "outdoor_c": [0.0, 4]}
        return finding([10, 6], plant=plant, **more).times_a_year

    assert times(np.array([-2.9, -2.8, 2, 6, 6, 20])) == (10 + 8 + 6 + 6) / 16
    assert times(np.array([20.0])) is times(None) is None


def test_a_units_year_needs_a_week_and_may_be_half_as_much():
    found = Finding(FAULT, "likely", "", span=(0, 7), equipment="AHU", times_a_year=50)
    yearly = Diagnosis([], (0, 99)).yearly
    assert yearly(replace(found, excess=Excess(0.5, 0.25, 0.75, 7))) == Excess(25, 6.25, 37.5, 365)
    for excess in (Excess(0.5, 0.25, 0.75, 6), Excess(0, 0, 0, 7), None):
        assert yearly(replace(found, excess=excess)) is None


@pytest.mark.parametrize(
    ("check", "fewest"), [("schedule_running_late", 14), ("dirty_filter", 330)]
)
def test_a_meters_year_needs_a_fortnight_or_every_season(check, fewest):
    enough, short = (
        Diagnosis([], (0, 400)).yearly(
            Finding(
                check, "likely", "", span=(0, 400), excess=Excess(days, days / 2, 2 * days, days)
            )
        )
        for days in (fewest, fewest - 1)
    )
    assert ((enough.kwh, enough.low, enough.high), short) == (
        pytest.approx((365, 182.5, 730)),
        None,
    )


def test_a_finding_is_priced_only_if_each_of_its_fuels_is():
    price_of = Diagnosis([], (0, 9), fuel="gas", prices={"gas": 0.04, "electricity": 0.2}).price_of
    mixes = ({"gas": 0.75, "electricity": 0.25}, {"gas": 0.5, "": 0.5}, {})
    prices = [price_of(Finding(FAULT, "likely", "", equipment="AHU", fuels=mix)) for mix in mixes]
    assert prices == [pytest.approx(0.08), None, None]
    assert price_of(Finding("dirty_filter", "likely", "")) == 0.04


def test_the_order_of_findings():
    def of_a_meter(kwh, check="dirty_filter", status="likely", **more):
        return Finding(check, status, "", excess=kwh and Excess(kwh, 0, 0, 1), **more)

    ranked = [
        of_a_meter(1, FAULT, equipment="AHU"), of_a_meter(9, FAULT, equipment="AHU"), of_a_meter(9),
        of_a_meter(0.5), of_a_meter(None), of_a_meter(99, ended=True),
        of_a_meter(99, status="possible"), of_a_meter(99, HABIT, equipment="AHU"),
        of_a_meter(None, status="clear"), of_a_meter(None, status="not_checked"),
    ]  # fmt: skip
    assert Diagnosis([*ranked[:1:-1], *ranked[:2]], (0, 9)).ranked == ranked
