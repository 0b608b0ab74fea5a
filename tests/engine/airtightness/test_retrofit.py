import numpy as np
import pytest

from engine.airtightness.retrofit.report import retrofit_blocks
from engine.inputs.units import UnitSystem

OLD = {
    "year_built": 1940,
    "ach50": 10.0,
    "ceiling_rsi": 1.5,
    "wall_rsi": 0.8,
    "foundation_rsi": 0.0,
}
PRICED = {"city": "Ottawa", "heating_fuel": "oil", "fuel_oil_price": "1.5/L"}


def after(record, prefix="post_"):
    return [record.number(f"{prefix}ach50_{end}") for end in ("low", "estimate", "high")]


def test_no_plan_gives_no_outcome(house):
    assert after(house(**OLD)) == [None] * 3
    assert retrofit_blocks(house(**OLD), UnitSystem.SI) == []


def test_a_deep_package_gains_more_than_a_new_furnace(house):
    record = house(**OLD, post_heating_changed="yes", post_b_wall_rsi=3.5, post_b_ceiling_rsi=9.0)
    assert 8.3 < after(record)[1] <= 10
    assert after(record, "post_b_")[1] < 8
    assert after(record, "post_c_") == [None] * 3
    assert record.number("ach50_estimate") == house(**OLD).number("ach50_estimate")


@pytest.mark.parametrize("part", ["ceiling", "wall", "foundation"])
def test_more_insulation_never_leaves_a_house_leakier(houses, part):
    sweep = [
        after(r)[1] for r in houses(*(OLD | {f"post_{part}_rsi": 1.5 + v / 2} for v in range(16)))
    ]
    assert np.all(np.diff(sweep) <= 0)
    assert sweep[-1] < sweep[0]


def test_an_estimate_passes_on_its_uncertainty(house):
    low, middle, high = after(house(**OLD, post_ceiling_rsi=9.0))
    wide_low, wide_middle, wide_high = after(house(**OLD | {"ach50": None}, post_ceiling_rsi=9.0))
    assert low < middle < high
    assert wide_low < wide_middle < wide_high
    assert wide_high / wide_low > 1.3 * high / low


def test_insulation_counts_as_added_even_if_the_present_value_is_unknown(house):
    unknown = OLD | {"wall_rsi": None}
    assert (
        after(house(**unknown, post_wall_rsi=3.5))[1]
        < after(house(**unknown, post_windows_changed="no"))[1]
    )


def test_less_insulation_afterwards_is_pointed_out(house):
    assert "less ceiling insulation" in house(**OLD, post_ceiling_rsi=1.0).remarks[0]


def test_the_best_of_similar_houses_and_the_share_at_a_target(house):
    record = house(**OLD, target_ach50=5.0)
    quarter, tenth = record.number("retrofit_best_quarter"), record.number("retrofit_best_tenth")
    assert tenth < quarter < 10
    assert house(**OLD, target_ach50=quarter).number("retrofit_reached_pct") == pytest.approx(
        25, abs=0.1
    )
    assert record.number("retrofit_reached_pct") < 10


def test_saving_and_payback(house):
    record = house(**OLD, **PRICED, post_ceiling_rsi=9.0, post_cost=3000.0, post_other_saving=200.0)
    saving = record.number("post_saving_gj") * 1.5 / 0.0388  # GJ in a litre of oil
    assert record.number("post_saving") == pytest.approx(saving, rel=1e-2)
    assert record.number("post_saving_low") < saving < record.number("post_saving_high")
    assert record.number("post_payback_years") == pytest.approx(3000 / saving, rel=1e-2)
    assert "other saving is left out" in record.remarks[0]


def test_the_second_test_sets_the_saving_but_not_the_estimate(run, tmp_path):
    (tmp_path / "a.csv").write_text(
        "province,dwelling_type,storeys,year_built,volume_m3,ach50,post_windows_changed,post_ach50\n"
        "ON,detached,2,1960,500,8,1,2\nON,detached,2,1960,500,8,1,9\n"
    )
    _, (first, second), _ = run("airtightness", tmp_path / "a.csv")
    assert first["post_ach50_estimate"] == second["post_ach50_estimate"] != ""
    assert float(first["saving_gj"]) > float(second["saving_gj"]) + 10
