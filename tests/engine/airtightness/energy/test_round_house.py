"""The arithmetic around the network, on a house of round figures and a network that says nothing.

With every weight at zero, the gains are 30 % of the losses, hot water takes 11 GJ of fuel, the
rest takes 39 GJ of electricity, and a heat pump gives half of the heat at a COP of 2.85. The house
loses 100 GJ, so it needs 70 GJ of heat, for which it burns 87.5 GJ.
"""

import copy
import math
from types import SimpleNamespace

import numpy as np
import pytest

from engine.airtightness import assess
from engine.airtightness.energy import inputs
from engine.airtightness.energy.balance import PARTS
from engine.airtightness.energy.measures import loads, measures
from engine.airtightness.energy.model import bundled_energy_model
from engine.inputs.records import Record
from engine.inputs.units import UnitSystem

KWH = 1000 / 3.6
ROUND = {
    "ach50": 9.25, "ceiling_rsi": 1.8, "heating_fuel": "natural_gas",
    "heating_equipment": "induced_draft", "gas_price": "10/GJ", "electricity_price": "50/GJ",
    "propane_price": "30/GJ", "gas_g_kwh": 180.0, "electricity_g_kwh": 36.0, "propane_g_kwh": 216.0,
}  # fmt: skip
ELECTRIC = {"heating_fuel": "electricity", "heating_equipment": None}
NO_FUEL = {"heating_fuel": None, "heating_equipment": None}
SEALED_AND_INSULATED = {"post_ach50": 4.625, "post_ceiling_rsi": 7.8}  # 10 and 15 GJ less heat
ATTIC_GJ = 20 * (1 - 2 / (10.5666 + 0.2))  # of heat, at R-60


@pytest.fixture
def model():
    model = copy.copy(bundled_energy_model())
    model.weights = {name: 0 * weights for name, weights in model.weights.items()}
    stretches = {"energy": 2, "design": 3, "saving": 1.5, "by_the_way": 1.5, "from_estimate": 3}
    spreads = {
        "stretches": {name: [stretch] * 3 for name, stretch in stretches.items()},
        "loss_spreads": np.log([[(2, 3)] * 5, [(1.25, 1.5)] * 5]),  # if not known, and if known
    }
    model.file = SimpleNamespace(tables=model.file.tables | spreads)
    return model


@pytest.fixture
def calculate(houses, model, monkeypatch):
    house_of = inputs.house_of

    def round_house(some, *more):
        losses = np.tile([20.0, 30, 20, 10, 20], (len(some), 1))
        return house_of(some, *more)._replace(losses_gj=losses, design_kw=np.full(len(some), 10.0))

    monkeypatch.setattr(inputs, "house_of", round_house)
    monkeypatch.setattr(assess, "bundled_energy_model", lambda: model)
    return lambda *changes: houses(*(ROUND | one for one in changes))


def check(record, **expected):
    found = {name: record.number(name) for name in expected}
    assert found == pytest.approx(expected, abs=5e-3)


def reach(*sizes_gj):
    """Of a saving's range on either side, in a house that uses 137.5 GJ."""
    return 1.5 * 137.5 * math.hypot(*(0.2 * (abs(gj) / 137.5) ** 0.7 for gj in sizes_gj))


def advice(record):
    return {one.key.partition(":")[2]: one for one in measures(record, UnitSystem.SI)}


def gj_by_fuel(measure):
    return pytest.approx({fuel: kwh / KWH for fuel, kwh in measure.saved_kwh.items()}, abs=2e-3)


def test_the_house_as_it_is(calculate):
    saved = {"h2k_results": "natural_gas_gj 100; electricity_gj 0.5"}
    no_volume, gas, electric, unknown, untested = calculate(
        {"volume_m3": None}, saved, ELECTRIC, NO_FUEL, {"ach50": None, "has_heat_pump": "yes"}
    )
    check(
        gas, heat_demand_gj=70, heating_fuel_gj=87.5, heating_electricity_gj=0, fuel_gj=98.5,
        electricity_gj=39, energy_gj=137.5, energy_low_gj=137.5 / math.exp(0.2),
        energy_high_gj=137.5 * math.exp(0.2), design_heat_loss_low_kw=10 / math.exp(0.3),
        fuel_cost=985, electricity_cost=1950, energy_co2e_kg=4925 + 390, test_settles_gj=None,
        loss_ceiling_low_gj=16, loss_ceiling_high_gj=30, loss_walls_gj=30, loss_walls_low_gj=15,
        loss_walls_high_gj=90, loss_windows_doors_low_gj=5, loss_air_low_gj=16, h2k_cost=1025,
    )  # fmt: skip
    check(electric, fuel_gj=0, electricity_gj=120, fuel_cost=None, electricity_cost=6000)
    check(electric, h2k_cost=None)
    check(
        unknown, energy_gj=137.5, fuel_gj=None, electricity_gj=None, heating_fuel_gj=None,
        heating_electricity_gj=None, electricity_cost=None, energy_co2e_kg=None, at_stake_cost=None,
    )  # fmt: skip
    low, middle, high = (untested.number(f"ach50_{end}") for end in ("low", "estimate", "high"))
    check(
        untested, heating_fuel_gj=43.75, heating_electricity_gj=35 / 2.85, loss_air_low_gj=10,
        test_settles_gj=(12.5 + 10 / 2.85) * (high - low) / middle,
        test_settles_cost=(125 + 500 / 2.85) * (high - low) / middle,
    )  # fmt: skip
    assert [bool(one.text("energy_model")) for one in (no_volume, gas)] == [False, True]
    assert loads(no_volume) == loads(unknown) == {}
    assert {use: kwh / KWH for use, kwh in loads(gas).items()} == pytest.approx({
        ("gas", "whole"): 98.5, ("electricity", "whole"): 39, ("gas", "heating"): 87.5,
        ("gas", "heating.ceiling"): 25, ("gas", "heating.walls"): 37.5, ("gas", "heating.air"): 25,
        ("gas", "heating.foundation"): 25, ("gas", "heating.windows_doors"): 12.5,
    })  # fmt: skip
    assert loads(untested)["electricity", "heating.walls"] == pytest.approx(15 / 2.85 * KWH, 1e-3)


def test_a_typed_efficiency_is_the_burners_or_above_100_the_heat_pumps(calculate):
    def typed(pct, **more):
        return {"heating_efficiency_pct": pct} | more

    found = calculate(
        typed(70.0), typed(100.0), typed(70.0, **ELECTRIC), typed(175.0),
        typed(250.0, has_heat_pump="yes"), typed(250.0, has_heat_pump="yes", **ELECTRIC),
    )  # fmt: skip
    expected = (100, 0), (70, 0), (0, 70), (0, 40), (43.75, 14), (0, 28)
    for record, (fuel, electricity) in zip(found, expected, strict=True):
        check(record, heating_fuel_gj=fuel, heating_electricity_gj=electricity)


def test_bills_scale_the_house_unless_they_cannot_be_its_years(calculate):
    def billed(gas=None, electricity=None, **more):
        return {
            "gas_kwh": gas and gas * KWH,
            "electricity_kwh": electricity and electricity * KWH,
        } | more

    gas, both, electric, pumped, unknown, unbilled, other, *odd = calculate(
        billed(197), billed(197, 20), billed(None, 60, **ELECTRIC),
        billed(109.5, 60, has_heat_pump="yes"), billed(None, 39, **NO_FUEL), NO_FUEL,
        billed(propane_kwh=9e3), *(billed(98.5 * times) for times in (0.19, 0.21, 3.9, 4.1)),
    )  # fmt: skip
    check(
        gas, heat_demand_gj=140, energy_gj=236, energy_low_gj=197 + 39 / math.exp(0.2),
        energy_high_gj=197 + 39 * math.exp(0.2), fuel_billed=1, electricity_billed=None,
    )  # fmt: skip
    check(both, electricity_gj=20, energy_low_gj=217, energy_high_gj=217, electricity_billed=1)
    check(electric, heat_demand_gj=35, energy_gj=60)
    check(pumped, heating_electricity_gj=70 / 2.85, electricity_gj=60)
    check(unknown, electricity_billed=None)
    check(odd[0], energy_gj=137.5)
    assert [one.number("fuel_billed") for one in odd] == [None, 1, 1, None]
    assert gas.remarks == both.remarks == electric.remarks == unbilled.remarks == []
    assert unknown.remarks == ["The bills need the heating fuel."]
    assert other.remarks == ["Only the heating fuel's and electricity's bills are used."]


def test_a_package_and_each_of_its_measures_alone(calculate):
    work = SEALED_AND_INSULATED | {"post_heating_changed": "yes"}
    record, none, unknown, priced = calculate(work, {}, work | NO_FUEL, work | {"post_cost": 900.0})
    total, burner = 87.5 - 45 / 0.94, 87.5 - 70 / 0.94
    check(
        record, post_saving_gj=total, post_saving=10 * total, post_co2e_kg=50 * total,
        post_saving_low_gj=total - reach(18.75, 12.5, burner), post_saving_fuel_gj=total,
        post_saving_high_gj=total + reach(18.75, 12.5, burner), post_saving_electricity_gj=0,
        post_saving_new_fuel_gj=None, post_ceiling_gj=18.75, post_ceiling_cost=187.5,
        post_ceiling_co2e_kg=937.5, post_ceiling_high_gj=18.75 + reach(18.75), post_air_gj=12.5,
        post_walls_gj=None, post_walls_cost=None, post_heating_gj=burner,
        post_heating_fuel_gj=burner, post_heating_cost=10 * burner,
        post_heating_co2e_kg=50 * burner,
    )  # fmt: skip
    check(none, post_saving_gj=None)
    check(unknown, post_ceiling_gj=18.75, post_ceiling_cost=None, post_co2e_kg=None)
    parts = advice(record)
    assert [gj_by_fuel(one) for one in parts.values()] == [
        {"gas": gj} for gj in (12.5, 18.75, burner)
    ]
    assert [(m.end_use, *map(m.proposed.get, ("life_years", "tier"))) for m in parts.values()] == [
        ("heating.air", 20, "low_cost"), ("heating.ceiling", 30, "capital"),
        ("heating", 20, "capital"),
    ]  # fmt: skip
    assert all(one.in_package for one in parts.values())
    margin = reach(12.5) / 12.5
    assert parts["package_A_air"].spread == pytest.approx((1 - margin, 1 + margin), abs=1e-3)
    (whole,) = advice(priced).values()
    assert gj_by_fuel(whole) == {"gas": total}
    assert (whole.end_use, whole.proposed["life_years"], whole.proposed["cost"]) == (
        "heating",
        20,
        900,
    )
    told = advice(unknown)["package_A_air"]
    assert told.saved_kwh == {}
    assert "It saves about" in told.proposed["description"]


def test_a_change_of_fuel_and_work_beside_a_heat_pump(calculate):
    propane, pump, pumped, untested = calculate(
        {"post_heating_fuel": "propane"}, {"post_has_heat_pump": "yes"},
        SEALED_AND_INSULATED | {"has_heat_pump": "yes"}, SEALED_AND_INSULATED | {"ach50": None},
    )  # fmt: skip
    burnt = 70 / 0.94
    check(
        propane, post_saving_fuel_gj=87.5, post_saving_new_fuel_gj=burnt,
        post_saving_electricity_gj=0, post_saving=875 - 30 * burnt, post_co2e_kg=4375 - 60 * burnt,
    )  # fmt: skip
    assert gj_by_fuel(advice(propane)["package_A"]) == {"gas": 87.5, "propane": -burnt}
    check(pump, post_saving_electricity_gj=-35 / 2.85, post_saving=437.5 - 1750 / 2.85)
    assert gj_by_fuel(advice(pump)["package_A"]) == {"gas": 43.75, "electricity": -35 / 2.85}
    check(pumped, post_air_cost=62.5 + 250 / 2.85, post_air_co2e_kg=312.5 + 50 / 2.85)
    check(pumped, post_heating_cost=None, post_heating_co2e_kg=None, post_heating_fuel_gj=None)
    assert gj_by_fuel(advice(pumped)["package_A_air"]) == {"gas": 6.25, "electricity": 5 / 2.85}
    sealed = 25 * (1 - 4.625 / untested.number("ach50_estimate"))
    check(untested, post_air_low_gj=sealed - 2 * reach(sealed, 25))
    check(untested, post_ceiling_low_gj=18.75 - reach(18.75))


def test_suggestions_and_what_is_at_stake(calculate):
    record, cheap, untested, aimed = calculate(
        {}, {"electricity_price": "20/GJ"}, {"ach50": None}, {"ach50": None, "target_ach50": 2.0}
    )
    alone = np.array([6.5, ATTIC_GJ / 0.8, 87.5 - 70 / 0.94])
    total = 87.5 - (70 - 5.2 - ATTIC_GJ) / 0.94
    margin = sum(map(reach, alone)) / alone.sum()
    check(
        record, suggested_ach50=6.845, suggested_air_gj=6.5, suggested_air_cost=65,
        suggested_air_low_gj=6.5 - reach(6.5), suggested_ceiling_gj=alone[1],
        suggested_heating_fuel_gj=alone[2], suggested_heat_pump_gj=None, suggested_walls_gj=None,
        at_stake_gj=total, at_stake_cost=10 * total, at_stake_low_gj=total * (1 - margin),
        at_stake_high_gj=total * (1 + margin),
    )  # fmt: skip
    check(cheap, suggested_heating_gj=None, suggested_heat_pump_cost=437.5 - 700 / 2.85)
    assert [gj_by_fuel(one) for one in advice(cheap).values()] == [
        {"gas": 6.5}, {"gas": alone[1]}, {"gas": 43.75, "electricity": -35 / 2.85},
    ]  # fmt: skip
    assert [one.proposed["life_years"] for one in advice(cheap).values()] == [20, 30, 15]
    low, middle, high = (untested.number(f"ach50_{end}") for end in ("low", "estimate", "high"))
    gj, to_target = untested.number("suggested_air_gj"), 25 * (1 - 2 / middle)
    check(
        untested, suggested_air_high_gj=gj + math.hypot(reach(gj), gj * (high / middle - 1)),
        suggested_air_low_gj=max(gj - math.hypot(reach(gj), gj * (1 - low / middle)), 0),
        suggested_ceiling_low_gj=alone[1] - reach(alone[1]),
    )  # fmt: skip
    check(aimed, suggested_air_high_gj=to_target + 2 * reach(to_target, 25))


def test_only_the_first_package_counts_and_alternatives_follow_their_payback(calculate):
    first = {"post_wall_rsi": 4.0, "post_foundation_rsi": 3.0, "post_cost": 9e4}
    second = {"post_b_windows_changed": "yes", "post_b_cost": 10.0}
    one_price, one_part, third = calculate(
        first | second,
        {"post_ceiling_rsi": 7.8, "post_cost": 500.0, "post_b_wall_rsi": 4.0, "post_b_ach50": 5.0},
        {"post_c_ach50": 5.0, "post_c_has_heat_pump": "yes"},
    )
    records = one_price, one_part, third
    assert [[(key, m.in_package) for key, m in advice(r).items()] for r in records] == [
        [("air", False), ("package_B", False), ("package_A", True), ("ceiling", False),
         ("heating", False)],
        [("air", True), ("package_A", True), ("heating", True), ("package_B", False)],
        [("package_C_air", True), ("package_C_heating", True), ("ceiling", True)],
    ]  # fmt: skip
    windows = advice(one_price)["package_B"]
    assert (windows.end_use, windows.proposed["life_years"]) == ("heating.windows_doors", 25)


def test_where_only_the_leakage_is_priced_a_package_needs_its_other_saving_too():
    result = {"post_ach50_estimate": 3.0, "post_saving": 120.0}
    savings = [
        advice(Record(typed, result))["package_A"].record.number("other_saving")
        for typed in ({}, {"post_other_saving": 30.0})
    ]
    assert savings == [None, 150]


def test_the_losses_are_corrected_by_the_terms_that_the_regression_was_fitted_on(calculate, model):
    tables = model.file.tables
    tables["shapes"] = {"envelope_area_m2": 1, "heated_floor_area_m2": -1, "highest_ceiling_m": 0.5}
    air = 4 + sum(map(len, tables["loss_codes"].values()))
    model.weights["losses"][[1, 2, 3, air, air + 1], range(5)] = 1
    shaped = {"volume_m3": 1000.0, "envelope_area_m2": 300.0, "fans_mean_exhaust_l_s": 50.0}
    record, low = calculate(
        shaped | {"heated_floor_area_m2": 400.0, "highest_ceiling_m": 9.0},
        shaped | {"highest_ceiling_m": 2.0},
    )
    natural = record.number("natural_ach")
    losses = [record.number(f"loss_{part}_gj") for part in PARTS]
    assert losses == pytest.approx([
        20 * 3 / math.e, 30 * 0.4 * math.e, 20 * 0.9 / math.exp(0.5),
        10 * (natural + 0.02) / 0.4825, 20 * (natural + 0.2) / 0.4825,
    ], 2e-3)  # fmt: skip
    check(low, loss_walls_gj=30, loss_foundation_gj=20 * math.exp(-0.7))


def test_a_small_saving_counts_and_its_range_stops_at_nothing(calculate, model):
    model.file.tables["stretches"]["saving"] = [15] * 3
    slight = {"post_ach50": 9.065}  # a fiftieth of the air's loss
    record, untested = calculate(slight, {"ach50": None})
    check(record, post_air_gj=0.5, post_air_low_gj=0, post_saving_low_gj=0)
    check(untested, suggested_air_low_gj=0)
    assert gj_by_fuel(advice(record)["package_A"]) == {"gas": 0.5}


def test_a_parts_load_holds_what_a_measure_saves_and_never_passes_the_heating():
    result = {
        "heat_demand_gj": 40.0, "energy_gj": 80.0, "fuel_gj": 50.5, "heating_fuel_gj": 50.0,
        "loss_walls_gj": 60.0, "loss_air_gj": 0.4, "loss_ceiling_gj": 4.0, "post_b_ceiling_gj": 7.0,
    }  # fmt: skip
    found = loads(Record({"heating_fuel": "oil"}, result))
    assert {
        use: kwh / KWH for (fuel, use), kwh in found.items() if fuel == "fuel_oil"
    } == pytest.approx(
        {
            "whole": 50.5,
            "heating": 50,
            "heating.walls": 50,
            "heating.air": 0.5,
            "heating.ceiling": 7,
        }
    )


def test_the_width_of_a_range_follows_what_is_known_and_how_the_house_is_tightened(
    calculate, model
):
    model.file.tables["stretches"] |= {"energy": [1, 2, 3], "by_the_way": [4.5] * 3}
    described = {"ach50": None, "wall_rsi": 2.0, "foundation_rsi": 2.0}
    records = calculate({"post_ceiling_rsi": 7.8}, described, {"ach50": None})
    for record, spread in zip(records, (0.1, 0.2, 0.3), strict=True):
        check(record, energy_high_gj=137.5 * math.exp(spread))
    saved = (15 + 20 * 0.75 / 8) / 0.8  # new insulation stops up to an eighth of the air too
    check(records[0], post_saving_gj=saved, post_saving_high_gj=saved + 3 * reach(saved))
