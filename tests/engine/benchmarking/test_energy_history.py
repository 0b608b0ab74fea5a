"""A building's year of bills, in its weather and on the page."""

import datetime as dt

import pytest

from engine.benchmarking.energy.weather import likely_use, weather_results
from engine.benchmarking.energy.year import assess_energy
from engine.benchmarking.report.energy import bill_findings, client_blocks, energy_blocks
from engine.benchmarking.wording import Units
from engine.inputs.records import Record
from engine.inputs.units import UnitSystem
from engine.results.blocks import Chart, Message, Table
from engine.site.bills import Bill, bills_cell
from engine.site.ledger import ledger
from engine.site.meters import day_number
from engine.site.places import place_of
from engine.site.weather import daily_temperatures_c, record_of

CHICAGO = {"city": "Chicago", "floor_area_m2": 1000.0}
THERM = 29.307107


def months(*years):
    for year in years:
        for month in range(1, 13):
            dates = dt.date(year, month, 1), dt.date(year + month // 12, month % 12 + 1, 1)
            yield *map(str, dates), *(day_number(str(date)) for date in dates)


def heating_kwh(outdoor_c):
    return float(20 * (15 - outdoor_c).clip(0).sum())


def gas(*years):
    """50 kWh a day, and 20 for each degree-day below 15 °C."""
    return [
        Bill("gas", first, last, therms, "therms", 30 + therms)
        for first, last, start, end in months(*years)
        for therms in [
            (50 * (end - start) + heating_kwh(daily_temperatures_c(CHICAGO, start, end))) / THERM
        ]
    ]


def power(year, a_day=240.0):
    return [
        Bill("electricity", first, last, kwh, "kWh", kwh / 8, demand_kw=25.0)
        for first, last, start, end in months(year)
        for kwh in [a_day * (end - start)]
    ]


def assessed(bills=(), **more):
    values, remarks = CHICAGO | {"bills": bills_cell(bills)} | more, []
    result, year = assess_energy(values, place_of(values), remarks)
    if year:
        result |= weather_results([(Record(values, result), year)])[0]
    return Record(values, result), " ".join(remarks)


def test_the_year_is_split_and_put_in_normal_weather():
    found, said = assessed(gas(2019) + power(2019))
    year = day_number("2019-01-01"), day_number("2020-01-01")
    heating = heating_kwh(daily_temperatures_c(CHICAGO, *year))
    normal = heating_kwh(record_of(place_of(CHICAGO).station).normals.between(*year))
    assert (said, found.text("year_start"), found.text("year_end")) == (
        "",
        "2019-01-01",
        "2019-12-31",
    )
    assert found.number("gas_weather_heating_kwh") == pytest.approx(heating, rel=0.02)
    assert found.number("electricity_weather_cooling_kwh") == 0
    change = found.number("normalised_site_eui_kwh_m2") - found.number("site_eui_kwh_m2")
    assert change == pytest.approx((normal - heating) / 1000, rel=0.1)
    ends = [found.number(f"normalised_{name}") for name in ("low", "site_eui_kwh_m2", "high")]
    assert ends == sorted(set(ends))
    assert "April 2023" in found.text("normalised_with")


def test_no_normal_year_is_given_without_the_weather_or_most_of_the_bills():
    late, _ = assessed(power(2026))
    assert late.number("normalised_site_eui_kwh_m2") is None
    assert late.text("weather_question")
    assert assessed(power(2019), gas_kwh=20_000.0)[0].number("normalised_low") is None
    assert assessed(power(2019), gas_kwh=5_000.0)[0].number("normalised_low") == pytest.approx(92.6)


def test_a_missing_winter_is_filled_by_degree_days():
    whole, _ = assessed(gas(2019) + power(2019))
    filled, said = assessed(gas(2019)[3:11] + power(2019))
    assert filled.number("gas_year_kwh") == pytest.approx(whole.number("gas_year_kwh"), rel=0.02)
    assert (filled.number("energy_estimated"), "by degree-days" in said) == (1, True)


@pytest.mark.parametrize(("values", "bills"), [(CHICAGO, power(2019)), ({}, None), (CHICAGO, 5)])
def test_degree_days_need_the_weather_and_enough_bills_that_follow_it(values, bills):
    (meter,) = ledger(bills if isinstance(bills, list) else gas(2019)[:bills]).meters
    assert likely_use(values, meter, (day_number("2019-01-01"), day_number("2020-01-01"))) is None


@pytest.mark.parametrize(
    ("entries", "lost"),
    [
        ({"main_heating_fuel": "gas"}, "natural gas"),
        ({"main_heating_fuel": "district", "gas_kwh": 9e4}, "district heat"),
        ({"uses_gas": "yes", "main_heating_fuel": "electricity"}, "natural gas"),
        ({"uses_gas": "yes", "gas_kwh": 0.0}, ""),
        ({"main_heating_fuel": "oil", "diesel_kwh": 9e4}, ""),
        ({"main_heating_fuel": "electricity"}, ""),
    ],
)
def test_a_building_that_has_lost_a_fuel_says_which(entries, lost):
    found, said = assessed(electricity_kwh=1e5, **entries)
    assert found.text("energy_doubt") == ("lost_fuel" if lost else "")
    assert f"uses {lost}," in said if lost else not said


def test_the_client_sees_each_fuel_as_it_was_billed():
    found, _ = assessed(gas(2019) + power(2018, 300.0) + power(2019))
    blocks = client_blocks(found, Units(UnitSystem.SI))
    fuels, by_month = (block for block in blocks if isinstance(block, Table))
    assert fuels.rows()[0] == (
        "Electricity",
        "87,600 kWh",
        "87.6",
        "10,950",
        "$0.125 per kWh",
        "−20 %",
    )
    assert fuels.rows()[1][1].endswith(" therms")
    assert by_month.rows()[0][:6] == ("Jan\xa02019", "7,440", "25", "40", "930", "0.125")
    before, now = next(block for block in blocks if isinstance(block, Chart)).layers
    assert (before.label, before.ends[0], now.label, now.ends[0]) == ("2018", 9300, "2019", 7440)
    said = " ".join(block.text for block in blocks if isinstance(block, Message))
    assert "peaked at 25 kW" in said
    assert "peak, is 40 %" in said
    assert "$1.00 per therm" in said


def test_a_spike_is_a_finding_and_a_gap_is_marked():
    bills = power(2019)
    bills[7] = bills[7]._replace(demand_kw=40.0)
    found, _ = assessed(bills[:2] + bills[3:])
    (finding,) = bill_findings(found, UnitSystem.SI)
    assert "1 August 2019 to 31 August 2019: a peak of 40 kW" in finding.record.text("description")
    tables = {
        b.title: b for b in energy_blocks(found, Units(UnitSystem.US)) if isinstance(b, Table)
    }
    assert tables["Month by month"].rows()[2][:2] == ("Mar\xa02019*", "")
    assert len(tables["Bills that stand out"].rows()) == 1
