from dataclasses import replace
from pathlib import Path

import pytest

from engine import reporting
from engine.airtightness.assess import calculated
from engine.airtightness.cost.assess import likely_range
from engine.airtightness.cost.report import cost_blocks
from engine.airtightness.energy.measures import measures
from engine.airtightness.fields import HOUSE
from engine.airtightness.report import survey
from engine.airtightness.report.client import REMINDER, gist
from engine.airtightness.report.summary import costs_table
from engine.airtightness.retrofit import report
from engine.inputs.problems import Place, Problem
from engine.inputs.records import Record
from engine.inputs.units import UnitSystem
from engine.job import Job
from engine.job_file import load_job

PLANNED = {
    "city": "Ottawa", "ach50": 8.0, "heating_fuel": "natural_gas", "gas_price": "0.4/m³",
    "bedrooms": 3.0, "post_ceiling_rsi": 10.567, "post_cost": 3200.0,
}  # fmt: skip


def first_row(table):
    return [(column.header, column.values[0]) for column in table.columns]


def test_a_surveys_costs_have_their_ranges_in_the_reports_units():
    result = {
        "natural_ach": 0.4, "leakage_heat_gj": 31.65, "leakage_cost": 600.0, "climate": "Ottawa",
        "leakage_co2e_kg": 1361.0, "ventilation_fan_l_s": 23.6, "q50_l_s": 944.0,
    }  # fmt: skip
    record = Record({"house_id": "7", "ach50": 6.0}, result)
    tests, costs = (s.blocks[0] for s in survey.advice_sections([record], UnitSystem.US))
    assert ("Q50, cfm", "2,000") in first_row(tests)
    assert first_row(costs)[2:] == [
        ("MMBtu", "30"), ("Likely", "20 to 45"), ("Cost", "$600"), ("Likely", "$400 to $900"),
        ("lb CO₂e", "3,000"), ("Likely", "2,000 to 4,500"), ("Fan, cfm", "50"),
    ]  # fmt: skip
    sheet = dict(first_row(costs_table([record])))
    assert (sheet["leakage_cost_low"], sheet["leakage_heat_gj_low"]) == (400, 21.1)


@pytest.mark.parametrize("count", [1, 3])
@pytest.mark.parametrize("unticked", ["", "Airtightness: Energy", "Airtightness: Retrofit"])
def test_the_combustion_reminder_stands_once_in_a_report(house, count, unticked):
    job = Job(
        Job.of("airtightness", (house(**PLANNED),) * count).sites,
        {"left_out": unticked, "kind": "technical"},
        UnitSystem.SI,
    )
    sections = reporting.draft(job).report.sections
    assert sum(block is REMINDER for section in sections for block in section.blocks) == 1


def test_the_summary_has_no_middle_of_one_house(house):
    said = " ".join(gist([house(**PLANNED), house(), house()], UnitSystem.SI))
    assert "1 house had a blower-door test: it leaks 8.0" in said
    assert "2 houses had only an estimate: the middle one leaks about" in said
    assert "the most is at stake in" in said


def test_the_summary_says_what_a_package_is(house):
    record = house(**PLANNED, post_b_windows_changed="yes")
    _, first, second = measures(record, UnitSystem.US)
    assert (first.name, first.record.number("cost")) == (
        "Package A: ceiling insulation to R-60",
        3200,
    )
    assert (second.name, second.in_package) == ("Package B: new windows", False)


@pytest.mark.parametrize(
    ("least", "text"), [(50.0, "5.0 to 10"), (-50.0, "5.0 to never"), (-45.0, "5.0 to over 100")]
)
def test_the_payback_has_a_range(least, text):
    entries = {"post_cost": 1000.0, "post_other_saving": 50.0}
    record = Record(entries, {"post_saving_low": least, "post_saving_high": 150.0})
    assert report.payback_span(record, "post_") == text


def test_a_problem_that_many_houses_share_is_said_once():
    records = [
        Record({"wall_rsi": Problem(text, f"“{text}” is no number.", Place("Sheet", row, "B"))})
        for row, text in enumerate(["thick"] * 4 + ["thin"], 2)
    ]
    shared, table = survey.problems_section(records)[0].blocks
    assert shared.text.endswith("“thick” is no number. It was left out. 4 houses: 1, 2, 3, 4.")
    assert table.columns[0].values == ["5"]
    assert "row 6" in table.columns[1].values[0]


def test_a_surveys_inputs_are_all_printed(house):
    record = house(**PLANNED, wall_rsi=Problem("x" * 500, "no number."))
    tables = survey.inputs_section([record], UnitSystem.SI).blocks
    printed = [column.header.replace("\n", " ") for t in tables for column in t.columns[1:]]
    entered = [field.header(UnitSystem.SI) for field in HOUSE if field.name in record.values]
    assert printed == [header for header in entered if header != "House ID"]


def test_a_cost_of_format_1_prints_as_it_was_reported():
    job = load_job(Path(__file__).parents[3] / "formats" / "job-1.wattwalk")
    record = job.records("airtightness")[0]
    stored = (record.number("leakage_cost_low"), record.number("leakage_cost_high"))
    assert likely_range(record, "leakage_cost") == pytest.approx(stored, abs=0.01)
    assert "tabulated form" in str(cost_blocks(record, UnitSystem.SI))
    (anew,) = calculated([replace(record, result=None)])
    assert "tabulated form" not in str(cost_blocks(anew, UnitSystem.SI))


@pytest.mark.parametrize(
    ("name", "typed", "cell"),
    [
        ("ach50", "Not tested", None),
        ("ach50", "non testé", None),
        ("heating_fuel", "NG", "natural_gas"),
        ("heating_fuel", "Nat. gas", "natural_gas"),
        ("heating_fuel", "Elec", "electricity"),
        ("heating_flue_mm", "6 in", pytest.approx(152.4)),
    ],
)
def test_entries_as_people_type_them(name, typed, cell):
    assert HOUSE[name].parse(typed) == cell
