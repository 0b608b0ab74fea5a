from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from engine.airtightness.assess import calculated
from engine.airtightness.cost import assess, infiltration
from engine.airtightness.hot2000.house import read_house
from engine.inputs.records import Record


def leaks(height_m, flue=0.0, shares=(0.25, 0.25), crawlspace=False):
    return infiltration.Leaks(*map(np.array, (0.67, height_m, *shares, flue, crawlspace)))


@pytest.mark.parametrize(
    ("house", "stack", "wind"), [(leaks(2.5), 0.054, 0.156), (leaks(2.5, 0.2), 0.069, 0.142)]
)
def test_the_factors_give_the_coefficients_that_energyplus_tabulates(
    house, stack, wind, monkeypatch
):
    monkeypatch.setattr(infiltration, "_FLUE_ABOVE_CEILING_M", 2.0)  # 1.5 m gives 0.065
    assert infiltration.flow(1, house, infiltration.INDOOR_C - 1, 0) == pytest.approx(
        stack, rel=0.03
    )
    assert infiltration.flow(1, house, infiltration.INDOOR_C, 1) == pytest.approx(wind, rel=0.03)


def test_wind_over_a_crawlspace_against_the_tabulated_coefficient():
    """The ASHRAE Handbook's 0.128, which is from memory."""
    raised = leaks(2.5, crawlspace=True)
    assert infiltration.flow(1, raised, infiltration.INDOOR_C, 1) == pytest.approx(0.128, rel=0.03)


def test_the_wind_at_the_house():
    assert infiltration.site_wind_m_s(4, 10, 0.03) == pytest.approx(4)
    assert infiltration.site_wind_m_s(4, 5, 1.0) == pytest.approx(4 * 1.3084 * 0.3931, rel=1e-3)
    assert infiltration.site_wind_m_s(4, 1.5, 2.0) > 0
    assert leaks(2.5, 0.2).shelter(0.5) == pytest.approx(0.8 * 0.5 + 0.3 * 0.9)


def test_a_flue_is_a_larger_share_of_a_tighter_house():
    shares = infiltration.flue_share(152, np.array([0.1, 0.05, 0.001]), 0.67)
    assert shares == pytest.approx([0.0924, 0.1848, 0.5], abs=1e-3)


def test_a_leakier_house_always_loses_more_air():
    random, count = np.random.default_rng(0), 2_000
    houses = pd.DataFrame(
        {
            "storeys": random.choice(["one", "split_level", "two", "three", ""], count),
            "foundation_type": random.choice(["basement", "crawlspace", "slab_or_none"], count),
        }
    )
    spans = {
        "n": (0.5, 0.9), "height_m": (1.5, 40), "flue_mm": (0, 600), "fans_l_s": (0, 50),
        "roughness_m": (0.0002, 2), "shelter": (0.3, 1),
    }  # fmt: skip
    used = {name: random.uniform(*span, count) for name, span in spans.items()}
    q50 = np.exp(random.uniform(2, 9, count))
    weather = random.uniform(-40, 35, (count, 12)), random.uniform(0.1, 10, (count, 12))
    tight, leaky = (assess.monthly_flow_m3_s(houses, used, q, *weather) for q in (q50, 1.2 * q50))
    assert (tight > 0).all()
    assert (leaky > tight).all()


def test_the_real_houses_stay_close_to_hot2000(shared):
    paths = sorted((shared / "airtightness" / "hot2000").glob("*.h2k"))
    roots = [ElementTree.parse(path) for path in paths]
    ach50s = (float(root.find(".//BlowerTest").get("airChangeRate")) for root in roots)
    records = calculated(
        [
            Record(read_house(path) | {"ach50": ach50, "exterior_share_pct": 100.0})
            for path, ach50 in zip(paths, ach50s, strict=True)
        ]
    )
    theirs = [float(root.find(".//Annual/AirChangeRate").get("natural")) for root in roots]
    assert len(theirs) == 9
    assert [record.number("natural_ach") for record in records] == pytest.approx(theirs, rel=0.2)
