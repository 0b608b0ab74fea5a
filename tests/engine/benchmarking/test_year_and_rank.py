"""A year's energy, its rank and its limits, on figures that can be followed by hand."""

import datetime as dt
from itertools import pairwise

import numpy as np
import pytest

from engine.benchmarking import limits, standing
from engine.benchmarking.energy import year
from engine.benchmarking.survey.regression import LEVELS
from engine.inputs.problems import Problem
from engine.inputs.records import Record
from engine.site import weather_split
from engine.site.bills import Bill, bills_cell
from engine.site.places import place_of
from engine.site.weather_split import Normalised

OFFICE = {"floor_area_m2": 100.0, "country": "US"}
FUELS = {"electricity_kwh": 10_000.0, "gas_kwh": 20_000.0}  # 300 kWh/m², and 490 at the source
NO_AREA, BAD = {"floor_area_m2": None}, Problem("x", "no.")


def billed(*kwh, fuel="gas", **more):
    years = enumerate(kwh, 2021)
    return {"bills": bills_cell(
        Bill(fuel, f"{at}-01-01", f"{at + 1}-01-01", one, "kWh", **more) for at, one in years
    )}  # fmt: skip


def reported(site, source=None, **more):
    return {"reported_site_eui_kwh_m2": site, "reported_source_eui_kwh_m2": source} | more


def energy(entries):
    values, remarks = {k: v for k, v in (OFFICE | entries).items() if v is not None}, []
    return year.assess_energy(values, place_of(values), remarks)[0], " ".join(remarks)


TOTALS, REPORTED = "Yearly totals", "As reported"


@pytest.mark.parametrize(
    ("entries", "expected", "words"),
    [
        (FUELS, {"site_eui_kwh_m2": 300, "site_kwh": 30_000, "source_eui_kwh_m2": 490,
                 "energy_basis": TOTALS, "energy_estimated": 0, "emissions_kg_m2": None}, ""),
        (FUELS | {"electricity_g_kwh": 100.0, "gas_g_kwh": 200.0}, {"emissions_kg_m2": 50}, ""),
        (FUELS | NO_AREA, {"site_eui_kwh_m2": None, "site_kwh": 30_000, "source_eui_kwh_m2": None},
         ""),
        ({"gas_kwh": 0.5}, {"site_eui_kwh_m2": 0.005, "gas_year_kwh": 0.5}, ""),
        ({"gas_kwh": 0.5} | NO_AREA, {"site_kwh": 0.5}, ""),
        ({}, {"energy_basis": None}, ""),
        ({"gas_kwh": 9.0, "electricity_kwh": -9.0}, {"energy_basis": None}, "exports outweigh"),
        ({"gas_kwh": 8.0, "electricity_kwh": -9.0}, {"energy_basis": None}, "exports outweigh"),
        (FUELS | {"export_kwh": 900.0}, {"site_kwh": 30_000}, "Exports do not reduce"),
        (FUELS | {"export_kwh": 900.0, "solar_kwh": 800.0}, {"site_kwh": 30_000}, ""),
        # Fuels stand within 1 % or 1.4 kWh/m² of a reported EUI, and their mix within 15 %.
        (FUELS | reported(303.0), {"site_eui_kwh_m2": 300, "energy_basis": TOTALS}, ""),
        (FUELS | reported(303.1), {"site_kwh": 30_310, "energy_basis": REPORTED}, ""),
        ({"gas_kwh": 5e3} | reported(51.3), {"site_eui_kwh_m2": 50}, ""),
        ({"gas_kwh": 5e3} | reported(51.5), {"site_eui_kwh_m2": 51.5}, ""),
        (FUELS | reported(315.0), {"source_eui_kwh_m2": 514.5}, ""),
        (FUELS | reported(316.0), {"gas_year_kwh": 20_000}, "95 % of the reported"),
        (FUELS | reported(352.0), {"gas_year_kwh": 20_000}, "figure was used."),
        (FUELS | reported(354.0), {"gas_year_kwh": None, "site_kwh": 35_400}, "fuels were not"),
        (reported(300.0, reported_site_kwh=30_012.0), {"site_eui_kwh_m2": 300.12}, ""),
        (reported(300.0, reported_site_kwh=40_000.0), {"site_eui_kwh_m2": 300}, ""),
        (reported(None, reported_site_kwh=40_000.0), {"site_eui_kwh_m2": 400}, ""),
        (reported(300.0, reported_site_kwh=9.0) | NO_AREA, {"site_kwh": None}, ""),
        # A reported source EUI ranks only where the US factors made it and there are no fuels.
        (reported(300.0, 600.0), {"peer_source_eui_kwh_m2": 600, "source_reported": 1}, ""),
        (reported(300.0, 600.0, country="CA"),
         {"source_eui_kwh_m2": 600, "peer_source_eui_kwh_m2": None, "site_kwh": 30_000}, ""),
        (FUELS | reported(300.0, 600.0),
         {"source_eui_kwh_m2": 600, "peer_source_eui_kwh_m2": 490}, ""),
        (FUELS | reported(300.0, 600.0, gas_source_factor=2.0), {"source_eui_kwh_m2": 680}, ""),
        (FUELS | {"short_year": "yes"}, {"site_kwh": None}, "under 12 months"),
        (FUELS | reported(300.0, short_year="yes"), {"gas_year_kwh": 20_000}, ""),
        ({"short_year": "yes"}, {"site_kwh": None}, ""),
        # Bills come before everything else.
        (billed(5e3, 7e3) | reported(300.0, 600.0, short_year="yes", gas_kwh=BAD),
         {"site_kwh": 7e3, "source_eui_kwh_m2": 73.5, "year_start": "2022-01-01",
          "year_end": "2022-12-31", "energy_estimated": 0}, ""),
        (billed(5e3, 7e3) | {"short_year": "yes", "year": 2021}, {"site_kwh": 5e3}, ""),
        (FUELS | billed(5e3), {"site_kwh": 15_000}, "take the place of the yearly natural gas"),
        (FUELS | billed(5e3) | {"year": 2019}, {"site_kwh": 30_000}, "yearly totals were used"),
        (FUELS | billed(5e3, fuel="steam") | {"year": 2019}, {"site_kwh": None}, "No yearly"),
        (FUELS | billed(5e3, fuel=BAD), {"site_kwh": None}, "cannot be counted"),
        # Costs.
        (FUELS, {"cost": None, "unpriced": None}, ""),
        (FUELS | {"gas_cost": 900.0}, {"cost": 900, "cost_per_m2": 9, "unpriced": "electricity"},
         ""),
        (FUELS | {"gas_cost": 900.0, "energy_cost": 3e3}, {"cost": 3e3, "unpriced": None}, ""),
        (reported(300.0, energy_cost=3e3) | NO_AREA, {"cost": 3e3, "cost_per_m2": None}, ""),
        (FUELS | {"gas_cost": 900.0, "gas_price": "0.1/kWh", "electricity_price": "0.2/kWh",
                  "energy_cost": 9.0, "solar_kwh": 9.0}, {"cost": 2_900, "unpriced": None}, ""),
        (billed(5e3, cost=200.0) | {"gas_cost": 900.0}, {"gas_year_cost": 200}, ""),
        # A fuel that the walk-through found.
        ({"electricity_kwh": 9.0, "uses_gas": "yes"}, {"energy_doubt": "lost_fuel"},
         "uses natural gas"),
        ({"electricity_kwh": 9.0, "uses_gas": "yes", "gas_kwh": 0.0}, {"energy_doubt": None}, ""),
        (FUELS | {"uses_gas": "yes", "main_heating_fuel": "oil"}, {"energy_doubt": "lost_fuel"},
         "uses fuel oil"),
        ({"propane_kwh": 9.0, "main_heating_fuel": "gas"}, {"energy_doubt": None}, ""),
    ],
)  # fmt: skip
def test_a_years_energy(entries, expected, words):
    result, said = energy(entries)
    assert {name: result.get(name) for name in expected} == pytest.approx(expected)
    assert words in said if words else not said


def test_normal_weather_scales_the_eui(monkeypatch, building):
    monkeypatch.setattr(weather_split, "_normalised", lambda *_: Normalised("", 1.1, 0.9, 1.2))
    starts = [f"{2021 + at // 12}-{at % 12 + 1:02}-01" for at in range(13)]
    bills = bills_cell(Bill("electricity", *days, 5e3 / 12, "kWh") for days in pairwise(starts))
    names = ("normalised_site_eui_kwh_m2", "normalised_low", "normalised_high")
    normalised = building(bills=bills, floor_area_m2=100.0)
    assert [*map(normalised.number, names)] == pytest.approx([55, 45, 60])
    assert [*map(building(bills=bills, floor_area_m2=None).number, names)] == [None] * 3


@pytest.mark.parametrize(
    ("expected", "low", "high", "words"),
    [(120, 10, 840, ("1/12 of", "7 times")), (np.nan, 4, 5_000, ("1/50 of", "25 times"))],
)
def test_an_eui_is_believed_within_a_slip_of_a_unit(expected, low, high, words):
    euis, remarks = (None, low, 1.001 * low, 0.999 * high, high), []
    believed = [
        standing.is_believable(Record({"site_eui_kwh_m2": e}), expected, remarks) for e in euis
    ]
    assert believed == [False, False, True, True, False]
    assert all(one in remark for one, remark in zip(words, remarks, strict=True))


def test_a_year_without_electricity_is_not_whole():
    results = ({}, {"factors": "EPA's"}, {"factors": "EPA's", "electricity_year_kwh": 9.0})
    assert [standing.is_whole(Record({}, one), []) for one in results] == [True, False, True]


SITE_CURVE, NO_CURVE = np.append(400 * LEVELS, 200), np.full(len(LEVELS) + 1, np.nan)
RESULT = {
    "site_eui_kwh_m2": 300.0, "peer_source_eui_kwh_m2": 640.0, "site_kwh": 30_000.0,
    "cost": 2_000.0,
    "emissions_kg_m2": 50.0,
}  # fmt: skip


def test_a_rank_and_what_each_target_saves():
    found = standing.standing(Record(OFFICE, RESULT), SITE_CURVE + 0.04, 2 * SITE_CURVE)
    assert found.pop("peer_curve").split()[:3] == ["8.0", "16.0", "40.0"]
    assert found == pytest.approx({
        "percentile": 20, "ranked_by": "source", "median_eui_kwh_m2": 187.5,
        "median_saves_kwh": 11_250, "median_saves_cost": 750, "median_saves_t": 1.875,
        "best_quarter_eui_kwh_m2": 93.75, "best_quarter_saves_kwh": 20_625,
        "best_quarter_saves_cost": 1_375, "best_quarter_saves_t": 3.4375,
    })  # fmt: skip
    record = Record(OFFICE, RESULT | found)
    assert standing.gap_to(record, standing.target_of(record)) == (187.5, 11_250, 750, 1.875)
    assert standing.curve_cell(SITE_CURVE + 0.14).startswith("4.1 8.1 ")


def test_site_energy_ranks_where_source_energy_cannot_or_is_not_wanted():
    for changes, source_curve in (
        ({}, NO_CURVE), ({"compare_by": "site"}, SITE_CURVE),
        ({"peer_source_eui_kwh_m2": -5.0}, SITE_CURVE),
    ):  # fmt: skip
        found = standing.standing(Record({}, RESULT | changes), SITE_CURVE, source_curve)
        assert (found["ranked_by"], found["percentile"]) == ("site", pytest.approx(25))
    assert standing.standing(Record({}, RESULT), NO_CURVE, SITE_CURVE) == {}
    assert standing.standing(Record(), SITE_CURVE, SITE_CURVE) == {}


@pytest.mark.parametrize(
    ("changes", "target", "gap"),
    [
        ({}, "25 %", (225, 7_500, 500, 1.25)), ({}, "150 kWh/m²", (150, 15_000, 1_000, 2.5)),
        ({}, "400 kWh/m²", (400, 0, 0, 0)), ({}, "median", None),
        ({"emissions_kg_m2": None, "cost": None}, "25 %", (225, 7_500, None, None)),
        ({"floor_area_m2": None, "site_kwh": None}, "25 %", (225, None, 500, None)),
        ({"energy_unsure": 1}, "25 %", None), ({"site_eui_kwh_m2": None}, "25 %", None),
    ],
)  # fmt: skip
def test_the_gap_to_a_target(changes, target, gap):
    assert standing.gap_to(Record(OFFICE, RESULT | changes), target) == gap


NEW_YORK, BOSTON, VANCOUVER = "nyc_ll97", "boston_berdo", "vancouver"
FT2, MMBTU = 0.09290304, 293.07107


@pytest.mark.parametrize(
    ("law", "fuel", "since", "kg"),
    [
        (NEW_YORK, "electricity", 2023, None), (NEW_YORK, "electricity", 2024, 0.288962 * MMBTU),
        (NEW_YORK, "electricity", 2030, 0.145 * MMBTU), (NEW_YORK, "gas", 2024, 53.11),
        (NEW_YORK, "fuel_oil", 2024, 74.21), (NEW_YORK, "fuel_oil_4", 2024, 75.29),
        (NEW_YORK, "steam", 2029, 44.93), (NEW_YORK, "district_heat", 2030, 43.2),
        (BOSTON, "steam", 2025, 66.4), (BOSTON, "district_heat", 2025, 66.4),
        (BOSTON, "electricity", 2022, 79.1), (BOSTON, "electricity", 2023, None),
        (BOSTON, "electricity", 2025, 0.18177 * MMBTU),
        (BOSTON, "electricity", 2026, 0.1694 * MMBTU),
        (BOSTON, "electricity", 2028, 0.1624 * MMBTU),
        (BOSTON, "electricity", 2040, 0.1554 * MMBTU),
        (VANCOUVER, "electricity", 2026, 0), (VANCOUVER, "gas", 2026, 0.2 * MMBTU),
        (VANCOUVER, "propane", 2026, None),
    ],
)  # fmt: skip
def test_each_laws_kilograms_for_a_million_btu(law, fuel, since, kg):
    record = Record({}, {"gas_g_kwh_used": 200.0})
    assert limits.emissions_t(law, record, {fuel: 1000 * MMBTU}, since) == pytest.approx(kg)


@pytest.mark.parametrize(
    ("law", "use", "ft2", "homes", "since"),
    [
        (NEW_YORK, "office", 25_001, None, 0), (NEW_YORK, "office", 25_000, None, None),
        (VANCOUVER, "office", 100_000, None, 0), (VANCOUVER, "office", 99_990, None, None),
        (BOSTON, "office", 35_000, 9, 0), (BOSTON, "office", 34_990, 99, 2030),
        (BOSTON, "office", 20_000, None, 2030), (BOSTON, "office", 19_990, None, None),
        (BOSTON, "multifamily", 9, 35, 0), (BOSTON, "multifamily", 9, 34, 2030),
        (BOSTON, "multifamily", 9, 15, 2030), (BOSTON, "multifamily", 90_000, 14, None),
        (BOSTON, "multifamily", 90_000, None, 0), (BOSTON, "multifamily", 40_000, None, 2030),
        (BOSTON, "multifamily", 25_000, None, None),
    ],
)  # fmt: skip
def test_the_size_that_brings_a_building_under_a_law(law, use, ft2, homes, since):
    record = Record({"floor_area_m2": ft2 * FT2, "living_units": homes})
    assert limits.first_year(law, record, [(use, 1.0)]) == since


def test_a_limit_needs_a_use_a_year_and_energy_that_is_trusted():
    values, mix = {"law": VANCOUVER, "floor_area_m2": 10_000.0}, [("office", 1.0)]
    result = {"gas_year_kwh": 1.5e6, "gas_g_kwh_used": 200.0}

    def assessed(mix=mix, trusted=True, **changes):
        remarks = []
        found = limits.assess_limit(Record(values | changes, result), mix, remarks, trusted=trusted)
        return (*found.values(), len(remarks))

    assert assessed(law_year=2026) == (VANCOUVER, 2026, 250, 300, 17_500, 0)
    assert assessed(law_year=2025) == (VANCOUVER, 2025, None, 300, None, 1)
    assert assessed(law_year=2026, trusted=False) == (VANCOUVER, 2026, 250, None, None, 0)
    assert assessed()[1] == dt.date.today().year
    assert assessed(law_year=BAD) == assessed([]) == assessed(law="none") == (0,)


def test_a_saving_is_shared_among_the_fuels_of_its_family():
    result = {
        "law_used": NEW_YORK, "law_year_used": 2050, "fuel_oil_year_kwh": 3_000 * MMBTU,
        "fuel_oil_4_year_kwh": 1_000 * MMBTU,
    }  # fmt: skip

    def tonnes(saved, **changes):
        (period,) = limits.path(Record({}, result | changes), [("office", 1.0)], saved)
        return pytest.approx(period[3:])

    now = 3 * 74.21 + 75.29
    assert tonnes({"fuel_oil": 2_000 * MMBTU, "gas": -1_000 * MMBTU}) == (now, now / 2 + 53.11)
    assert tonnes({"fuel_oil": 9_000 * MMBTU}) == (now, 0)
    assert tonnes(None) == (now, None)
    assert tonnes({"gas": -9.0}, energy_unsure=1) == (None, None)


def test_a_period_ends_when_the_factor_of_a_fuel_in_use_changes():
    result = {"law_used": BOSTON, "law_year_used": 2028, "gas_year_kwh": 9.0}
    for saved, starts in ((None, [2028, 2030, 2035]), ({"electricity": -9.0}, [2028, 2029, 2030])):
        periods = limits.path(Record({}, result), [("office", 1.0)], saved)
        assert [period.first for period in periods[:3]] == starts


def test_only_new_york_blends_the_limits_of_a_buildings_uses():
    record, mix = Record({"floor_area_m2": 200_000 * FT2}), [("office", 0.6), ("hotel", 0.4)]
    allowed = [limits.limit_t(law, record, mix, 2026) for law in (NEW_YORK, BOSTON, VANCOUVER)]
    assert allowed == pytest.approx([120 * 7.58 + 80 * 9.87, 200 * 5.3, 200 * FT2 * 25])
    assert [limits.penalty(law, 5, 3) for law in (NEW_YORK, BOSTON, VANCOUVER)] == [536, 468, 700]
