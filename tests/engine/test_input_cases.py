"""Faults reported against other products that span subjects, and export followed by import."""

import random
import time

import pytest

from engine import reporting
from engine.airtightness.energy.fields import OF_THE_HEATING_FUEL
from engine.airtightness.fields import HOUSE
from engine.airtightness.hot2000.house import read_house
from engine.airtightness.sources import read_houses
from engine.benchmarking.fields import BUILDING
from engine.benchmarking.files.sources import read_portfolio
from engine.inputs.fields import Choice, Field, Name
from engine.inputs.numeric_fields import Number, Year
from engine.inputs.problems import Problem
from engine.inputs.records import Record
from engine.inputs.units import UnitSystem
from engine.job import Job
from engine.job_file import load_job, save_job
from engine.site.bills import Bill, bills_cell, bills_in

TEXTS = ("007", "=1+1", "Total", "None", "Café 城", "'=x", "1e5", "Notes:", 'a, b; "c"', "TRUE")
READERS = {
    "airtightness": (HOUSE, lambda path: read_houses([path])[0]),
    "benchmarking": (BUILDING, lambda path: read_portfolio(path).buildings),
}


def typed(field, chance):
    """An entry of any kind and size, in either system of units."""
    if field in OF_THE_HEATING_FUEL:  # a job moves these to the fuel's own fields
        return None
    if isinstance(field, Choice):
        return chance.choice(field.options).code
    if isinstance(field, Year):
        return chance.randint(1960, 2024)
    if isinstance(field, Number):
        value = chance.uniform(field.low, min(field.high, field.low + 10 ** chance.randint(0, 6)))
        unit = field.unit(chance.choice(list(UnitSystem)))
        return field.parse(f"{unit.from_si(value) if unit else value:.6g}", unit, ".")
    is_text = type(field) in (Field, Name) and field.name != "other_columns"
    return field.parse(chance.choice(TEXTS)) if is_text else None


@pytest.mark.parametrize("system", list(UnitSystem))
@pytest.mark.parametrize("subject", READERS)
def test_export_then_import_changes_no_entry_of_any_field(tmp_path, subject, system):
    (schema, read), chance = READERS[subject], random.Random(8)
    rows = [
        {f.name: typed(f, chance) for f in schema if f.needed or chance.random() < share}
        for share in (0, 0.05, 0.3, 0.5, 0.5, 0.8, 1, 1)
    ]
    rows = [{n: c for n, c in row.items() if not isinstance(c, Problem | None)} for row in rows]
    reporting.export(
        Job(Job.of(subject, tuple(map(Record, rows))).sites, {}, system), tmp_path / "a.xlsx"
    )
    assert read(tmp_path / "a.xlsx") == rows


@pytest.fixture(params=["America/Vancouver", "Pacific/Auckland"])
def _computer_abroad(request):
    if not hasattr(time, "tzset"):
        pytest.skip("the computer's time zone cannot be set here")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", request.param)
        time.tzset()
        yield
    time.tzset()


@pytest.mark.usefixtures("_computer_abroad")
def test_case_12_a_date_does_not_slip_with_the_computers_zone(tmp_path):
    bills = bills_cell([Bill("gas", "2024-03-01", "2024-04-01", 1.85, "m³")])
    office = {"building_id": "A", "building_type": "office", "floor_area_m2": 90.0, "bills": bills}
    save_job(
        Job(Job.of("benchmarking", (Record(office),)).sites, {}, UnitSystem.US), tmp_path / "job"
    )
    reporting.export(load_job(tmp_path / "job"), tmp_path / "a.xlsx")
    (bill,) = bills_in(read_portfolio(tmp_path / "a.xlsx").buildings[0]["bills"])
    assert bill._replace(row=None) == bills_in(bills)[0]


def test_case_17_an_impossible_ach50_is_stopped_and_may_be_cfm(run, survey):
    survey.write_text(survey.read_text("utf-8").replace(",3.2,", ",287.7,"), "utf-8")
    house = run("airtightness", survey)[1][1]
    assert not house["ach50"]
    assert "row 3, column H" in house["problems"]
    assert "cfm" in house["problems"]


def test_case_19_a_house_file_with_no_weather_name_uses_its_codes(h2k, house):
    values = read_house(h2k(city=("<French>MONTRÉAL</French>", ""), region=("QUÉBEC", "")))
    assert (values["province"], values["hdd18"], values.get("city")) == ("QC", 4200, None)
    assert house(**values).number("ach50_estimate") > 0


@pytest.mark.parametrize("written", ["20", "0.20", "20 %", 0.2])
def test_case_20_a_share_is_the_same_as_a_percentage_or_a_fraction(written):
    assert BUILDING["cooled_pct"].parse(written) == 20
