import datetime as dt
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest

from engine.inputs.dates import day_of
from engine.inputs.problems import InputError
from engine.site import weather
from engine.site.places import locate
from engine.site.series.readings import Readings
from engine.site.series.stored import to_attachment
from engine.site.typical_year import OwnClimate
from engine.site.weather_split import weather_split

MONTHS_C = [-5.0, -3.0, 2.0, 8.0, 14.0, 19.0, 22.0, 21.0, 17.0, 10.0, 4.0, -2.0]
OTTAWA = {"city": "Ottawa"}


class Billed(NamedTuple):
    start: int
    end: int
    kwh: float
    temperature_c: float | None


def months(first, count):
    edges = pd.date_range(first, periods=count + 1, freq="MS")
    return list(pairwise(day_of(edge.date()) for edge in edges))


def heated(spans, outdoor_c, base=500, stated=True):
    return [
        Billed(a, b, (b - a) * (base + 200 * max(15 - t, 0)), t if stated else None)
        for (a, b), t in zip(spans, outdoor_c, strict=True)
    ]


def test_the_daily_curve_keeps_each_month_s_mean_and_has_no_steps():
    first, curve = weather.through_monthly_means(12 * 53, np.array(MONTHS_C))
    assert first == day_of(dt.date(2023, 1, 1))
    means = [curve[a - first : b - first].mean() for a, b in months("2023-01", 12)]
    assert means == pytest.approx(MONTHS_C)
    assert np.abs(np.diff(curve)).max() < 0.5


def test_a_town_gives_the_months_that_occurred_and_says_where_they_end():
    found = weather.weather_of_bills(OTTAWA, [*months("2015-02", 1), *months("2024-12", 2)])
    assert found.means_c[0] == pytest.approx(-16.3, abs=0.7)  # a February of record cold
    assert np.isnan(found.means_c).tolist() == [False, False, True]
    assert "Ottawa" in found.origin
    assert "December 2024" in found.origin
    assert "climate.weather.gc.ca" in found.question
    assert (found.uncertainty_k, found.offset_k) == (0.3, 0)


@pytest.mark.parametrize(
    ("city", "asked"),
    [("", "needs a town"), ("Springfield", "Which Springfield"), ("Honolulu", "ncei.noaa.gov")],
)
def test_without_a_record_the_reason_is_given(city, asked):
    found = weather.weather_of_bills({"city": city}, months("2020-01", 2))
    assert np.isnan(found.means_c).all()
    assert asked in found.question


def test_a_bill_s_own_temperature_wins_and_sets_the_level_of_the_rest():
    spans = months("2022-01", 14)
    bundled = weather.weather_of_bills(OTTAWA, spans).means_c
    found = weather.weather_of_bills(OTTAWA, spans, [*(bundled[:12] + 1.5), None, None])
    assert found.means_c == pytest.approx(bundled + 1.5)
    assert found.origin.startswith("the bills' own temperatures and Ottawa")
    apart = weather.weather_of_bills(OTTAWA, months("2024-12", 2), [None, -9.0])
    assert (apart.offset_k, apart.uncertainty_k, apart.means_c[1]) == (None, 1.0, -9)
    assert weather.weather_of_bills(OTTAWA, spans[:1], [3.0]).uncertainty_k == 0


@pytest.mark.parametrize("step", ["1D", "7D"])
def test_the_user_s_file_wins_wherever_it_covers_a_bill(step):
    days = pd.date_range("2022-01-01", "2022-02-12", freq=step)
    table = pd.DataFrame({"air": 3.0 + np.arange(len(days)) % 2 / 100}, days)
    own = {"readings": to_attachment(Readings.from_frame(table, {"air": "°C"})), "outdoor_c": "air"}
    spans = months("2022-01", 3)
    found = weather.weather_of_bills(OTTAWA | own, spans, [-9.0, -8.0, None])
    bundled_c = weather.weather_of_bills(OTTAWA, spans).means_c[2]
    assert found.means_c == pytest.approx([3, -8, bundled_c], abs=0.01)
    assert found.origin.startswith("the site's weather file, the bills' own temperatures and Ott")
    assert weather.weather_of_bills(own, spans[:1]).temperatures_c.shape == (1, 31)


def test_only_short_gaps_are_bridged():
    nan = np.nan
    found = weather.bridged(np.array([nan, 1, nan, nan, 4, nan, nan, nan, 8]), 2)
    np.testing.assert_array_equal(found, [1, 1, 2, 3, 4, nan, nan, nan, 8])


def test_days_past_the_record_take_a_normal_year_s():
    start = day_of(dt.date(2030, 1, 1))
    january = weather.daily_temperatures_c(OTTAWA, start, start + 31)
    normals = weather.record_of(locate("Ottawa").station).normals
    assert january.mean() == pytest.approx(normals.months_c[0], abs=0.01)
    assert np.isnan(weather.daily_temperatures_c({}, start, start + 2)).all()


def test_the_split_is_one_year_s_however_many_bills_there_are():
    bills = heated(months("2022-01", 17), (MONTHS_C * 2)[:17])
    split, year = weather_split({}, bills), bills[-12:]
    assert (split.start, split.end) == (year[0].start, year[-1].end)
    base = 500 * 365 / sum(bill.kwh for bill in year)
    assert split.shares == pytest.approx({"base": base, "heating": 1 - base, "cooling": 0})
    assert (split.model.heating_below_c, len(split.days), split.normalised) == (15, 12, None)
    assert weather_split({}, bills, bills[11].end).start == bills[0].start


def test_no_part_is_below_zero():
    spans = months("2023-01", 12)
    bills = [
        Billed(a, b, (b - a) * max(21 - t, 0) ** 2.0, t)
        for (a, b), t in zip(spans, MONTHS_C, strict=True)
    ]
    shares = weather_split({}, bills).shares
    assert min(shares.values()) >= 0
    assert sum(shares.values()) == pytest.approx(1)
    assert shares["heating"] > 0.9


def test_a_year_is_normalised_by_its_own_model():
    spans = months("2023-01", 12)
    colder = [t - 1 for t in MONTHS_C]
    values = {"typical_climate": OwnClimate.write("Here", colder, [1.0] * 12)}
    occurred, normal = (sum(b.kwh for b in heated(spans, its)) for its in (MONTHS_C, colder))
    found = weather_split(values, heated(spans, MONTHS_C)).normalised
    assert (found.name, found.ratio) == ("Here", pytest.approx(normal / occurred, abs=0.01))


def test_a_town_alone_normalises_a_mild_year_upwards():
    spans = months("2024-01", 12)
    outdoor_c = weather.weather_of_bills(OTTAWA, spans).means_c
    found = weather_split(OTTAWA, heated(spans, outdoor_c, stated=False)).normalised
    assert 1.02 < found.low < found.ratio < found.high < 1.2


def test_past_the_record_an_earlier_year_is_split_and_none_is_normalised():
    bills = heated(months("2024-01", 24), MONTHS_C * 2, stated=False)
    split = weather_split(OTTAWA, bills)
    assert (split.end, split.normalised) == (bills[11].end, None)
    assert "December 2024" in split.question
    with pytest.raises(InputError, match="December 2024"):
        weather_split(OTTAWA, bills[12:])


@pytest.mark.parametrize(
    ("bills", "reason"),
    [
        (heated(months("2023-01", 9), MONTHS_C[:9]), "ten months"),
        (heated(months("2023-01", 12), [20 + t / 4 for t in MONTHS_C]), "varies too little"),
        (heated(months("2023-01", 12), MONTHS_C, base=-1), "exported none"),
        ([], "needs bills"),
    ],
)
def test_what_cannot_be_split_says_why(bills, reason):
    with pytest.raises(InputError, match=reason):
        weather_split({}, bills)
