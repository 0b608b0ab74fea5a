import datetime as dt
import gc

import pandas as pd
import pytest
from example_baseline import ELECTRICITY, OUTDOOR, gas_bills, school

from engine import api
from tests.made_up_office import office

DAYS = school().tz_localize(None).resample("D").agg({ELECTRICITY: "sum", OUTDOOR: "mean"})


def test_houses_are_checked_as_an_import_checks_them(run, survey):
    table = pd.read_csv(survey, dtype={"ID": str})
    found = api.airtightness(table)
    assert found["house_id"].tolist() == ["007", "=1+1", "C"]
    assert found["ach50_estimate"][0] == float(run("airtightness", survey)[1][0]["ach50_estimate"])
    assert "row 3, column G" in found["problems"][1]
    assert any("Colour" in note for note in found.attrs["notes"])
    spelled = api.airtightness(table.replace({"ON": "Ontario"}))
    assert spelled["ach50_estimate"].equals(found["ach50_estimate"])


def test_a_number_with_three_decimals_is_not_taken_for_thousands():
    readings = {"house_id": "A", "pressure_pa": [50], "flow_l_s": 500.125, "volume_m3": 500.125}
    assert api.blower_door(pd.DataFrame(readings))["ach50"][0] == pytest.approx(3.6)


def test_a_building_with_its_bills_and_an_integer_cost():
    building = pd.DataFrame({"building_type": ["Office"], "floor_area_m2": 1_000, "city": "Boston"})
    bill = {"fuel": "electricity", "start": "2023-01-01", "end": "2023-12-31", "amount": 120_000}
    found = api.benchmark(building, bills=pd.DataFrame([bill | {"unit": "kWh", "cost": 18_000}]))
    assert found[["site_eui_kwh_m2", "cost_per_m2"]].iloc[0].tolist() == [120, 18]


def saving(table, target, price):
    end = dt.date(2024, 1, 1)
    found = api.baseline(table, target=target, temperature="temp_c", baseline_end=end, price=price)
    return found.iloc[0]


@pytest.mark.parametrize(
    ("target", "price", "per_kwh"),
    [
        ("use_kwh", 0.14, 0.14),
        ("use_kwh", "14¢", 0.14),
        ("gas_therms", 1.2, 1.2 / 29.3071),
        ("gas_therms", "11/GJ", 11 * 0.0036),
        ("use_kwh", 14, None),
        ("gas_therms", 0.25, None),
    ],
)
def test_a_price_is_for_the_unit_that_can_cost_it_or_is_asked_about(target, price, per_kwh):
    found = saving(DAYS.set_axis([target, "temp_c"], axis=1), target, price)
    if per_kwh:
        assert found["avoided_cost"] == pytest.approx(per_kwh * found["avoided_energy"], abs=0.1)
    else:
        assert ("avoided_cost" in found, "--price" in found["problems"]) == (False, True)


def test_a_last_bill_in_another_unit_does_not_change_what_a_price_means():
    bills = pd.DataFrame(gas_bills(school()[OUTDOOR], 0.3)).dropna(axis=1)
    bills = bills.rename(columns={"temperature_c": "temp_c"})
    mixed = bills.copy()
    mixed.loc[24, ["amount", "unit"]] = round(bills["amount"][24] * 0.03843, 2), "GJ"
    costs = [saving(table, "gas", 0.4)["avoided_cost"] for table in (bills, mixed)]
    assert costs[1] == pytest.approx(costs[0], rel=0.002)


def test_a_diagnosis_and_its_readings():
    found = api.diagnose(office(fan=1.9), baseline_end="2024-06-10", price=0.2)
    assert found.set_index("fault")["status"]["dirty_filter"] == "likely"
    long = api.tidy(DAYS.set_axis(["main", "temp_c"], axis=1)[:2], unit={"main": "MWh"})
    assert long["value"][0] == pytest.approx(1_000 * DAYS[ELECTRICITY].iloc[0])


def test_refused_input_raises():
    with pytest.raises(api.InputError, match="no column for"):
        api.airtightness(pd.DataFrame({"province": ["ON"], "storeys": 2}))


def test_a_call_leaves_the_programs_garbage_collector_as_it_was(tmp_path):
    before = gc.get_threshold()
    gc.set_threshold(701, 11, 12)
    try:
        with pytest.raises(api.InputError):
            api.tidy(tmp_path / "absent.csv")
        assert gc.get_threshold() == (701, 11, 12)
    finally:
        gc.set_threshold(*before)
