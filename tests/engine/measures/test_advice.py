import pytest

from engine import audit
from engine.inputs.units import UnitSystem
from engine.job import Job, Site
from engine.measures.advice import counted_once
from engine.measures.economics import Terms
from engine.measures.measure import Measure, saving_cells

LED, FANS = "Change the remaining lights to LED", "Stop the fans when the building is empty"


def typed(name, **cells):
    return Measure(typed={"name": name, "electricity_kwh": 5e4, **cells}, origin="typed")


def counts(suggestion, own):
    return counted_once([own, Measure("suggested", {"name": suggestion})])[1].in_package


@pytest.mark.parametrize(
    ("suggestion", "same", "other"),
    [
        (LED, "Relamp the T8s", "Occupancy sensors for the lights"),
        (FANS, "AHU scheduling", "Set the heating back when the building is empty"),
        ("Ventilate by demand", "DCV", "Demand response"),
        ("Recover heat from the exhaust air", "Install an ERV", "Service the exhaust fan"),
        ("Recommission the building", "Retro-commissioning", "Retune the control loop"),
        ("Fit advanced controls to the rooftop units", "VFDs on RTUs", "VFD on the pump"),
        ("Attic insulation", "Insulate the ceiling to R-60", "Insulate the attic hatch"),
        ("Wall insulation", "Insulate the walls", "Insulate the basement walls"),
        ("Foundation insulation", "Insulate the basement walls", "Insulate the pipes"),
        ("New windows", "Replace the windows", "Window film"),
        ("Air sealing", "Draught-proofing", "Seal the ducts"),
        ("A condensing burner", "Replace the furnace", "Tune the furnace"),
        ("A heat pump", "Ductless heat pump", "Heat pump water heater"),
        ("Any exported name", "ANY EXPORTED NAME", ""),
    ],
)
def test_a_suggestion_leaves_the_total_only_for_the_same_work(suggestion, same, other):
    assert (counts(suggestion, typed(same)), counts(suggestion, typed(other))) == (False, True)


def test_only_a_measure_whose_saving_is_in_the_total_takes_a_suggestion_s_place():
    assert not counts(LED, typed("Phase 1", end_use="lighting"))
    assert counts(LED, typed("LEDs", in_package="no"))
    assert counts(LED, typed("LEDs", electricity_kwh=None))


def test_a_site_s_total_counts_its_lighting_once():
    values = {
        "building_type": "office", "floor_area_m2": 5000.0, "city": "Chicago", "led_pct": 0.0,
        "electricity_kwh": 5e5, "gas_kwh": 1e5,
    }  # fmt: skip
    site = Site(values, {"benchmarking": None}, measures=(typed("LED retrofit"),))
    (site,) = audit.completed(Job({"building": (site,)})).every_site
    advice = audit.advice_of(site, UnitSystem.SI)
    assert [measure.name for measure in advice.measures] == ["LED retrofit", LED]
    assert advice.total.total_kwh == 5e4
    assert "“LED retrofit” is the same work" in advice.measures[1].record.text("description")


def test_the_savings_of_one_family_of_fuels_are_added():
    assert saving_cells({"steam": 30.0, "hot_water": 12.0}) == {"district_heat_kwh": 42.0}


def test_a_chosen_grid_region_gives_a_measure_its_emissions_without_a_town():
    assert Terms.of({"grid_region": "NYCW"}, {}).g_per_kwh["electricity"] > 0
    assert "electricity" not in Terms.of({}, {}).g_per_kwh
