from importlib.resources import files

import numpy as np
import pytest
from fault_corpus import BUILDINGS, PAPER_LEVELS, SEED, plan
from fault_simulation.buildings import drawn, mosque
from fault_simulation.coils import RATIOS, fault_ratio
from fault_simulation.energyplus import COLUMNS, simulate


@pytest.mark.parametrize(
    ("fault", "lost", "ratios"),
    [("refrigerant_undercharge", 0.3, (0.803, 1.120)), ("condenser_fouling", 0.5, (0.973, 1.256))],
)
def test_the_coil_ratios_at_rated_conditions(fault, lost, ratios):
    found = [fault_ratio(c, lost, 19.4, 35, 3.74) for c in RATIOS[fault]]
    assert found == pytest.approx(ratios, abs=0.001)


def test_the_mosque_has_the_walls_and_windows_of_table_3():
    zones = mosque("Dhahran", "train").zones
    assert sum(sum(zone.walls_m2) for zone in zones) == pytest.approx(1105.8)
    assert sum(sum(zone.windows_m2) for zone in zones) == pytest.approx(71.32)


def test_held_out_buildings_share_no_weather_with_the_others():
    weather = {"train": set(), "test": set()}
    for building in (drawn(number, SEED) for number in range(BUILDINGS)):
        weather[building.group].add(building.weather)
    assert len(weather["test"]) == 6
    assert not weather["train"] & weather["test"]


def test_a_building_has_every_level():
    planned = [changes for _, variants in plan(drawn(5, SEED)) for changes in variants]
    assert all(level in planned for level in PAPER_LEVELS)


def test_each_fault_acts_on_its_own_meter():
    pytest.importorskip("pyenergyplus", reason="needs the `faults` extra")
    (epw,) = (f for f in (files("pyenergyplus") / "data/weather").iterdir() if "Phoenix" in f.name)
    variants = [{}, {"exhaust_fan_wear": 20}, {"dirty_filter": 50}, {"thermostat_offset": 2}]
    runs = simulate(mosque("Phoenix", "train"), epw.read_bytes(), variants, range(130, 132))
    healthy, worn, dirty, offset = (
        dict(zip(COLUMNS, run.mean(axis=0), strict=True)) for run in runs
    )
    assert worn["exhaust_fan_kwh"] / healthy["exhaust_fan_kwh"] == pytest.approx(1.25)
    assert worn["cooling_kwh"] == pytest.approx(healthy["cooling_kwh"], rel=1e-3)
    assert dirty["supply_fan_kwh"] / healthy["supply_fan_kwh"] == pytest.approx(1.53, abs=0.03)
    assert np.isclose(offset["zone_c"] - healthy["zone_c"], -2, atol=0.1)
