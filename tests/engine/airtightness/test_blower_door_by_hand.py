"""What a blower-door test gives from each kind of entry, and where its checks turn."""

import math

import numpy as np
import pytest

from engine.airtightness import aging
from engine.airtightness.blower_door import analysis
from engine.inputs.records import Record

ROOT_DENSITY = math.sqrt(1.204097)
PRESSURES = (49, 36, 25, 16, 9)


def readings(sign=-1, c=50.0, n=0.5, pressures=PRESSURES, baseline=0.0):
    return "; ".join(f"{sign * p + baseline} {c * p**n}" for p in pressures)


def analysed(volume_m3=360.0, **values):
    found = analysis.analyse(values, volume_m3)
    return {k: v for k, v in found.figures.items() if v is not None}, " ".join(found.remarks)


def area_10pa(q50, n):
    return 11.57 * ROOT_DENSITY * q50 * 0.2**n / math.sqrt(10)


def area_4pa(q50, n):
    return 10 * ROOT_DENSITY * q50 * 0.08**n / math.sqrt(8)


FLOW = {"q50_l_s": 500, "nlr50_l_s_m2": 2}


@pytest.mark.parametrize(
    ("typed", "figures", "words"),
    [
        ({}, {}, ""), ({"ach50": 5.0}, FLOW, ""), ({"ach50": 5.0, "volume_m3": None}, {}, ""),
        ({"q50_l_s": 500.0}, FLOW | {"ach50": 5}, ""),
        ({"cfm50": 500 / 0.47194745}, FLOW | {"ach50": 5}, ""),
        ({"q50_l_s": 500.0, "volume_m3": None}, FLOW, "without the heated volume"),
        ({"q50_l_s": 500.0, "ach50": 5.0, "volume_m3": None}, FLOW, ""),
        ({"ach50": 5.0, "q50_l_s": 509.0}, FLOW, ""),
        ({"ach50": 5.0, "q50_l_s": 511.0}, FLOW, "gives 5.11 ACH50"),
        ({"q50_l_s": 500.0, "volume_m3": 1.0}, {}, "1,800 ACH50 is not possible"),
        ({"ela_10pa_cm2": area_10pa(500, 0.65)},
         {"q50_l_s": 500, "ach50": 5, "assumed_n": 0.65, "nla_cm2_m2": area_10pa(2, 0.65)},
         "is rough"),
        ({"ela_4pa_cm2": area_4pa(500, 0.65)},
         {"q50_l_s": 500, "ach50": 5, "assumed_n": 0.65}, "is rough"),
    ],
)  # fmt: skip
def test_a_typed_figure_gives_the_others(typed, figures, words):
    found, said = analysed(envelope_area_m2=250.0, **typed)
    assert found == pytest.approx(figures)
    assert words in said if words else not said


@pytest.mark.parametrize(
    ("n", "measured", "fits"),
    [(0.31, True, True), (1.19, True, True), (0.29, False, False), (1.21, False, False),
     (0.6501, False, True), (0.68, False, True), (0.6803, True, True)],
)  # fmt: skip
def test_an_ach50_and_an_area_give_the_exponent_unless_it_is_a_default(n, measured, fits):
    found, said = analysed(ach50=5.0, ela_10pa_cm2=area_10pa(500, n), envelope_area_m2=250.0)
    law = {
        "n": n,
        "c": 500 / 50**n,
        "ela_10pa_cm2": area_10pa(500, n),
        "ela_4pa_cm2": area_4pa(500, n),
    }
    assert found == pytest.approx(
        FLOW | {"nla_cm2_m2": area_10pa(2, n)} | (law if measured else {})
    )
    assert (not said) is fits


def test_confidence_limits_at_each_pressure_and_of_two_directions():
    pressure, flow = np.array(PRESSURES), np.array([352.0, 297, 253, 198, 151])
    text = "; ".join(f"{p} {q}" for p, q in zip(pressure, flow, strict=True))
    one, both = (
        analysed(pressurisation=text)[0],
        analysed(pressurisation=text, depressurisation=text)[0],
    )
    for at in (1, 4, 10, 50):
        _, covariance = np.polyfit(np.log(pressure / at), np.log(flow), 1, w=flow, cov=True)
        slope, level = 3.182446 * np.sqrt(np.diag(covariance))  # Student's t for three degrees
        assert (one[f"margin_{at}pa"], one["margin_n"]) == pytest.approx((level, slope))
        assert both[f"margin_{at}pa"] == pytest.approx(level / math.sqrt(2))
    ends = one["ach50_95_low"], one["ach50_95_high"]
    assert ends == pytest.approx(one["ach50"] * np.exp([-level, level]))
    mixed = analysed(pressurisation=text, depressurisation="50 400; 10 150")[0]
    assert (mixed["r"], mixed.get("margin_50pa")) == (one["r"], None)


def test_two_directions_are_averaged_at_50_and_at_10_pa():
    found, _ = analysed(depressurisation="50 400; 10 100", pressurisation="50 600; 10 300")
    assert (found["q50_l_s"], found["c"] * 10 ** found["n"]) == pytest.approx((500, 200))


@pytest.mark.parametrize(
    "entries",
    [
        {"depressurisation": readings(baseline=-2), "baseline_pa": -2.0},
        {"depressurisation": readings(baseline=1), "baseline_pa": 0.0, "baseline_after_pa": 2.0},
        {"depressurisation": readings(baseline=-2), "pressurisation": readings(1, baseline=3),
         "baseline_pa": -2.0, "pressurisation_baseline_pa": 3.0},
        {"depressurisation": readings(1, baseline=2), "baseline_pa": -2.0,
         "pressure_signs": "unsigned"},
        {"depressurisation": readings(1, baseline=2), "baseline_pa": 2.0,
         "pressure_signs": "signed"},
        {"pressurisation": readings(-1, baseline=-2), "baseline_pa": 2.0,
         "pressure_signs": "unsigned"},
        {"depressurisation": readings() + "; -0.9 300"},
        {"depressurisation": readings(pressures=(49, 36, 25, 16, 1))},
        {"depressurisation": readings(), "ach50": 3.6},
    ],
)  # fmt: skip
def test_the_baseline_comes_off_with_its_sign(entries):
    found, said = analysed(**entries)
    assert (found["c"], found["n"], said) == (pytest.approx(50), pytest.approx(0.5), "")


def test_a_sign_is_asked_about_once_it_moves_the_flow_by_a_hundredth():
    # One reading at 50 ± b Pa: ((50 + b) / (50 - b))^0.65 is 1.01 at b = 0.383.
    for name, sign in (("depressurisation", 1), ("pressurisation", -1)):
        small, large = (analysed(**{name: f"{50 * sign} 500"}, baseline_pa=b) for b in (0.37, 0.4))
        assert small[0]["ach50"] == pytest.approx(5, 0.01)
        assert (large[0], "without their sign" in large[1]) == ({}, True)


@pytest.mark.parametrize(
    ("down", "up", "split"), [(5, 3, True), (5, 2, False), (2, 2, True), (1, 5, False)]
)
def test_one_list_of_both_signs_holds_both_directions_unless_few_differ(down, up, split):
    text = f"{readings(pressures=PRESSURES[:down])}; {readings(1, pressures=PRESSURES[:up])}"
    counts = [len(run.as_read) for run in analysis.runs(Record({"depressurisation": text}))]
    assert counts == ([down, up] if split else [down + up])
    given = analysis.runs(Record({"depressurisation": text, "pressurisation": "50 400"}))
    assert [len(run.as_read) for run in given] == [down + up, 1]


@pytest.mark.parametrize(
    ("entries", "words"),
    [
        ({"depressurisation": readings(n=0.496)}, ""),
        ({"depressurisation": readings(n=0.999)}, ""),
        ({"depressurisation": readings(n=0.494)}, "n is 0.49"),
        ({"depressurisation": readings(n=1.01)}, "n is 1.01"),
        ({"depressurisation": readings(c=0.01, n=2.9)}, "n is 2.90"),
        ({"depressurisation": readings(c=0.01, n=3.1)}, "must rise"),
        ({"depressurisation": readings(n=0.01)}, "n is 0.01"),
        ({"depressurisation": "50 300; 20 300"}, "must rise"),
        ({"depressurisation": readings(pressures=PRESSURES[:4])}, "only 4 readings"),
        ({"depressurisation": "-60 550; -50 500"}, "only 2 readings"),
        ({"depressurisation": "-59 550; -50 500"}, "at one pressure"),
        ({"depressurisation": readings(pressures=PRESSURES * 40) + "; -4 105.9"}, ""),
        ({"depressurisation": readings(pressures=PRESSURES * 40) + "; -4 106.1"},
         "4 Pa is 6 % off"),
        ({"depressurisation": "-60 400; -55 360; -50 365; -45 325; -40 325"}, "under 0.99"),
        ({"depressurisation": readings(), "ach50": 3.61}, "replace the 3.61"),
        ({"depressurisation": readings(), "inside_c": 20.0}, "needs both temperatures"),
        ({"depressurisation": readings(), "volume_m3": None}, "without the heated volume"),
    ],
)  # fmt: skip
def test_each_check_of_the_readings_turns_at_its_limit(entries, words):
    said = analysed(**entries)[1]
    assert words in said if words else not said


def test_a_software_default_is_no_test():
    assert "No test" in analysis.tested({"volume_m3": 360.0}).remarks[0]
    assert analysis.tested({"ach50": 5.0}).remarks == []
    assert analysis.tested({"q50_l_s": 100.0, "volume_m3": 270.0}).result["ach50"] == 1.33333


def test_the_band_of_aging_follows_the_steepest_evidence():
    least, most = aging.growth_limits(0, [0, 0.5, 1, 2])
    assert (*least, *most) == pytest.approx((1, 0.995, 0.99, 0.99, 1, 1.145, 1.29, 1.327))
    assert aging.growth_limits(30, [4, 20])[1] == pytest.approx([1.06, 1.15 * 1.431 / 1.401])
    own = aging.Curve.read("0.5 0.1 0.01 5")
    assert aging.growth_limits(1, 2, own)[1] == pytest.approx(1.61 / 1.5)
    assert aging.as_built_ach50(3.26, [5, 6], own) == pytest.approx([2, np.nan], nan_ok=True)
    assert (aging.Curve.read(str(own)), aging.Curve.read("")) == (own, aging.Curve())
