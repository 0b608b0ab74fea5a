import numpy as np
import pandas as pd
import pytest

from engine.airtightness.cost import assess, infiltration
from engine.airtightness.cost.assess import likely_range
from engine.airtightness.model import bundled_model
from engine.airtightness.report.describe import topic_blocks
from engine.airtightness.topics import ENERGY
from engine.inputs.problems import InputError
from engine.inputs.units import CFM_L_S, FOOT_M, UnitSystem
from engine.readers.epw import read_epw
from engine.site.typical_year import OwnClimate

PRICED = {
    "city": "Ottawa",
    "ach50": 6.0,
    "heating_fuel": "natural_gas",
    "gas_price": "0.38/m³",
    "bedrooms": 3.0,
}


def cost_page(record):
    return topic_blocks(ENERGY, record, bundled_model(), UnitSystem.SI)


def test_heat_against_the_reference_house():
    assert infiltration.heat_gj(0.301 * 759.2 / 3600, 3900) == pytest.approx(25.8, abs=0.05)


def test_ashrae_62_2_against_the_worked_example():
    total = infiltration.total_l_s(2000 * FOOT_M**2, 3)
    leaks = infiltration.infiltration_l_s(1500 * CFM_L_S, 0.5, 17 * FOOT_M)
    fans = [infiltration.fan_l_s(total, leaks, 1, balanced=kind) for kind in (True, False)]
    assert np.array([total, leaks, *fans]) / CFM_L_S == pytest.approx(
        [90, 52.2, 37.8, 59.7], abs=0.1
    )
    assert infiltration.fan_l_s(total, 3 * total, 1, balanced=False) == 0


def test_cost_and_emissions_follow_fuel_efficiency_and_price(house):
    record = house(**PRICED, heating_efficiency_pct=80.0)
    fuel_gj = record.number("leakage_heat_gj") / 0.8
    assert 15 < record.number("leakage_heat_gj") < 40
    assert record.number("leakage_cost") == pytest.approx(0.38 / 0.03843 * fuel_gj, rel=1e-3)
    assert record.number("leakage_co2e_kg") == pytest.approx(50.3 * fuel_gj, rel=1e-2)
    per_gj = house(**PRICED | {"gas_price": "10/GJ"}, heating_efficiency_pct=80.0)
    assert per_gj.number("leakage_cost") == pytest.approx(10 * fuel_gj, rel=1e-3)
    january, *_, july = map(float, record.text("natural_ach_by_month").split()[:7])
    assert january > record.number("natural_ach") > july


@pytest.mark.parametrize(
    "more",
    [
        {"shelter": "exposed"},
        {"highest_ceiling_m": 9.0},
        {"climate_station": "winnipeg"},
        {"ach50": 7.0},
        {"terrain": "open"},
        {"has_flue": "yes"},
        {"heating_flue_mm": 100.0},
        {"heating_equipment": "standing_pilot"},
    ],
)
def test_exposure_raises_the_loss(house, more):
    assert house(**PRICED | more).number("leakage_heat_gj") > house(**PRICED).number(
        "leakage_heat_gj"
    )


def test_an_attached_house_counts_only_its_exterior_share(house):
    whole, quarter = house(**PRICED), house(**PRICED, exterior_share_pct=25.0)
    assert quarter.number("leakage_heat_gj") == pytest.approx(
        whole.number("leakage_heat_gj") / 4, abs=0.01
    )
    assert quarter.number("ach50") == 6
    assert house(**PRICED, dwelling_type="row_middle").number("used_exterior_pct") == 60


def test_an_estimate_widens_the_cost(house):
    measured, estimated = (house(**PRICED | {"ach50": ach50}) for ach50 in (6.0, None))
    ranges = (likely_range(record, "leakage_cost") for record in (measured, estimated))
    widths = [high / low for low, high in ranges]
    assert 1 < widths[0] < widths[1]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"climate_station": "Atlantis"}, "not in the list"),
        ({"heating_fuel": None}, "need the heating fuel"),
    ],
)
def test_a_cost_that_cannot_be_told_says_why(house, change, words):
    record = house(**PRICED | change)
    assert record.number("leakage_cost") is None
    assert words in record.text("cost_notes")


def test_the_climate_comes_from_the_postal_code_or_a_weather_file(house, epw):
    assert house(**PRICED | {"city": None}, fsa="N6A").text("climate").startswith("London")
    cell = read_epw(epw)
    assert OwnClimate.read(cell) == ("Testville", [2 * m - 12 for m in range(1, 13)] + [4] * 12)
    assert house(**PRICED, own_climate=cell).text("climate").startswith("Testville")
    epw.write_text("\n".join(epw.read_text().splitlines()[:3000]))
    with pytest.raises(InputError, match="month 5"):
        read_epw(epw)


def test_the_page_marks_assumptions(house):
    def page(**changes):
        return str(cost_page(house(**PRICED | changes, target_ach50=3.0)))

    for words in (
        "0.59, the standard’s",
        "80 % (assumed)",
        "Sealed to the target",
        "$0.38 per m³",
        "Suburban or forest (assumed)",
    ):
        assert words in page()
    assert "Open water" in page(terrain="water")
    assert "tabulated" not in page()
    assert "0.50, as typed" in page(weather_factor=0.5)
    assert "leaks alone" not in str(cost_page(house(city="Ottawa")))


def test_the_stations_give_their_real_degree_days(shared):
    real = pd.read_csv(shared / "climate" / "stations.csv").query("country == 'CAN'")
    ours = infiltration.heating_degree_days(assess.stations().months[:, :12]).sum(axis=1)
    assert ours == pytest.approx(real["hdd18"].to_numpy(), rel=0.05)
    toronto = OwnClimate.read(
        read_epw(shared / "faults" / "weather" / "CAN_ON_Toronto.716240_CWEC.epw.gz")
    )
    assert toronto[1] == pytest.approx(
        assess.stations().months[assess.stations().names.index("Toronto")], abs=1.3
    )
