import numpy as np
import pytest

from engine.airtightness.cost.report import cost_blocks
from engine.airtightness.energy.measures import loads, measures
from engine.airtightness.energy.report import figures, yearly_cost
from engine.airtightness.model import bundled_model
from engine.airtightness.report import client
from engine.inputs.units import UnitSystem
from engine.measures.economics import Terms, package

BUNGALOW = {
    "province": "MB", "city": "Winnipeg", "storeys": "one", "year_built": 1955, "volume_m3": 452.0,
    "ach50": 6.7, "ceiling_rsi": 3.52, "wall_rsi": 1.41, "foundation_rsi": 0.0,
    "heating_fuel": "natural_gas", "heating_equipment": "standing_pilot", "gas_price": "10/GJ",
    "electricity_price": "0.18/kWh",
}  # fmt: skip
DEEP = {"post_ach50": 3.0, "post_ceiling_rsi": 10.0, "post_wall_rsi": 4.0}
KWH = 1000 / 3.6
RESTS_ON = "What this rests on"


def total(record):
    return package(measures(record, UnitSystem.SI), Terms.of(record.values, loads(record)))


def test_five_entries_give_the_energy_and_more_narrow_it(houses):
    basic, full = houses({}, BUNGALOW)
    widths = [r.number("energy_high_gj") / r.number("energy_low_gj") for r in (basic, full)]
    assert widths[0] > widths[1] > 1.1
    assert basic.number("fuel_gj") is None
    assert 130 < full.number("energy_gj") < 260
    assert full.number("fuel_gj") + full.number("electricity_gj") == pytest.approx(
        full.number("energy_gj"), abs=0.002
    )
    assert yearly_cost(full)[1].middle == pytest.approx(
        10 * full.number("fuel_gj") + 50 * full.number("electricity_gj"), abs=0.1
    )


def test_no_change_saves_nothing_and_more_never_saves_less(houses):
    same = {"post_ach50": 6.7, "post_wall_rsi": 1.41, "post_heating_equipment": "standing_pilot"}
    steps = [{"post_foundation_rsi": rsi} for rsi in (0.0, 0.05, 1.0, 3.0, 9.0)]
    steps += [steps[-1] | {"post_heating_changed": "yes"}]
    steps += [steps[-1] | {"post_has_heat_pump": "yes"}]
    savings = [r.number("post_saving_gj") for r in houses(*(BUNGALOW | same | s for s in steps))]
    assert savings[0] == 0
    assert (np.diff(savings) > 0).all()


def test_the_measures_add_up_to_the_heat_balances_own_total(houses):
    plants = (
        {"post_heating_changed": "yes", "post_has_heat_pump": "yes"},
        {"post_heating_fuel": "propane", "propane_price": "1/L"},
    )
    every = DEEP | {"post_foundation_rsi": 3.0}
    *planned, suggested = houses(*(BUNGALOW | every | plant for plant in plants), BUNGALOW)
    for record, stem, money in (
        *((one, "post_saving", "post_saving") for one in planned),
        (suggested, "at_stake", "at_stake_cost"),
    ):
        assert total(record).total_kwh == pytest.approx(record.number(f"{stem}_gj") * KWH, rel=1e-3)
        assert total(record).money == pytest.approx(record.number(money), abs=1)


def test_a_bill_rescales_the_energy_and_the_savings(houses):
    usual, billed, monthly = houses(
        *(BUNGALOW | DEEP | {"gas_kwh": kwh} for kwh in (None, 100 * KWH, 9 * KWH))
    )
    assert billed.number("fuel_gj") == pytest.approx(100)
    assert billed.number("post_saving_gj") == pytest.approx(
        usual.number("post_saving_gj") * 100 / usual.number("fuel_gj"), rel=1e-3
    )
    assert billed.number("design_heat_loss_kw") == usual.number("design_heat_loss_kw")
    assert monthly.number("energy_gj") == usual.number("energy_gj")
    assert "twelve months" in monthly.remarks[0]


@pytest.mark.parametrize("electricity_kwh", [None, 9000.0])
def test_only_energy_that_was_all_billed_is_shown_as_measured(house, electricity_kwh):
    record = house(**BUNGALOW, gas_kwh=112 * KWH, electricity_kwh=electricity_kwh)
    card = figures(record, UnitSystem.SI)[0]
    if electricity_kwh:
        assert (card.value, card.basis) == ("144", "measured")
    else:
        low, high = map(float, card.detail.removeprefix("80 % range: ").split(" to "))
        assert (low < float(card.value) < high, card.basis) == (True, "estimated")


@pytest.mark.parametrize(
    ("typed", "shown"), [("9/GJ", "$9.00 per GJ"), ("0.4/m³", "$0.40 per m³\n($10.41 per GJ)")]
)
def test_the_price_of_the_leaks_is_written_once_as_money(house, typed, shown):
    record = house(**BUNGALOW | {"gas_price": typed})
    (basis,) = (
        b for b in cost_blocks(record, UnitSystem.SI) if getattr(b, "title", "") == RESTS_ON
    )
    assert dict(basis.rows())["Fuel price"] == shown


def test_a_bungalow_is_told_to_seal_first_and_warned_of_its_flue(house):
    record = house(**BUNGALOW, post_ceiling_rsi=10.57, post_cost=3200.0)
    advice = measures(record, UnitSystem.US)
    assert [one.end_use.removeprefix("heating.") for one in advice] == [
        "air", "ceiling", "foundation", "walls", "heating",
    ]  # fmt: skip
    assert [one.record.number("cost") for one in advice] == [None, 3200, None, None, None]
    assert 15 < record.number("post_payback_years") < 40
    assert client.REMINDER in client.parts([record], bundled_model(), UnitSystem.US)["safety"]


def test_a_survey_is_ranked_by_the_money_at_stake(houses):
    tight = BUNGALOW | {"house_id": "tight", "ach50": None, "foundation_rsi": 3.0}
    records = houses(tight, BUNGALOW | {"house_id": "bare"})
    most, tests = client.parts(records, bundled_model(), UnitSystem.SI)["priorities"]
    assert (most.columns[0].values, tests.columns[0].values) == (["bare", "tight"], ["tight"])
