import numpy as np
import pytest

from engine.inputs.problems import InputError
from engine.site import weather_split as module
from engine.site.bills import Bill
from engine.site.meters import Period
from engine.site.weather_split import weather_split

YEAR_C = [-5.0, -3, 2, 8, 14, 16, 22, 24, 17, 10, 4, 0]
"""90 degrees below 15 °C, and 10 above 18 °C."""
START = 19_000


def use(outdoor_c):
    return 100 + 20 * max(15 - outdoor_c, 0) + 30 * max(outdoor_c - 18, 0)


def bills(outdoor_c=YEAR_C, days=30, a_day=use, start=START):
    return [
        Period(day, day + days, days * a_day(c or 0), None, c, 0, Bill("gas", None, None, 0, ""))
        for day, c in zip(range(start, start + 9_999, days), outdoor_c, strict=False)
    ]


def test_the_shares_of_a_year():
    found = weather_split({}, bills())
    assert found.shares == pytest.approx({"base": 12 / 33, "heating": 18 / 33, "cooling": 3 / 33})
    assert (found.start, found.end) == (START - 5, START + 360)
    assert (found.outdoor_c, found.days) == (YEAR_C, [30] * 12)
    assert found.kwh_a_day == found.predicted_kwh_a_day == [*map(use, YEAR_C)]
    assert found.normalised is None


def test_a_bill_counts_for_its_days_in_the_year_asked_for():
    found = weather_split({}, bills(YEAR_C * 3), START + 380)
    assert len(found.days) == 13  # 15 days of the first and 20 of the last, both at -5 °C
    total = 30 * 3_300 + 5 * 500
    assert found.shares["heating"] == pytest.approx((30 * 1_800 + 5 * 400) / total)


def test_with_under_nine_bills_in_the_year_the_year_before_joins_the_fit():
    assert [len(weather_split({}, bills(YEAR_C * 3, days)).days) for days in (45, 46)] == [9, 16]


def test_a_year_without_weather_gives_way_to_the_latest_with_it():
    found = weather_split({}, bills([*YEAR_C, None, None, None]))
    assert (found.end, found.normalised) == (START + 360, None)
    assert found.question


@pytest.mark.parametrize(
    ("enough", "lacking", "words"),
    [
        (bills(YEAR_C[:10]), bills([*YEAR_C, 3.0], 23), "ten months"),
        (bills(YEAR_C[:6], 60), bills(YEAR_C[:5], 70), "too few"),
        (bills([0.0, 4, 8] * 4), bills([0.0, 4, 7.9] * 4), "varies too little"),
        (bills(a_day=lambda c: c + 5), bills(a_day=lambda c: c + 4.9), "exported none"),
        (bills(), bills(a_day=lambda c: 0), "used energy"),
        (bills(), [], "needs bills"),
    ],
)
def test_what_a_split_needs(enough, lacking, words):
    assert sum(weather_split({}, enough).shares.values()) == pytest.approx(1)
    with pytest.raises(InputError, match=words):
        weather_split({}, lacking)


def test_the_year_in_normal_weather_with_the_doubt_of_its_temperatures(monkeypatch):
    def a_degree_colder(values, spans, weather):
        class Normal:
            name, uncertainty_k, temperatures_c = "Usual", 0.5, weather.temperatures_c - 1

        return Normal

    monkeypatch.setattr(module, "normal_weather", a_degree_colder)
    found = weather_split({}, bills([9.0, *YEAR_C], 31), START + 31 * 13 - 1)
    days = np.array([25, *[31] * 10, 30])
    occurred, *normal = (days @ [use(c - k) for c in YEAR_C] for k in (0, 1, 0.5, 1.5))
    ratios = found.normalised.ratio, found.normalised.low, found.normalised.high
    assert (found.normalised.name, found.question) == ("Usual", "")
    assert ratios == pytest.approx(np.array(normal) / occurred)
