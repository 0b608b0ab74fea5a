import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.airtightness.blower_door import analysis
from engine.airtightness.blower_door.analysis import tested as with_its_test
from engine.airtightness.blower_door.blocks import blower_door_blocks
from engine.inputs.units import UnitSystem

# HOT2000 11.7 stored 4.5069 ACH50 and 1674.3761 cm² for these readings of NRCan's ERS-EX-10000.
PRESSURES = [-50.3, -45.7, -40.3, -34.9, -30.7, -24.7, -20.6, -15.8]
FLOWS = [958.9972, 904.7233, 835.347, 777.2974, 729.6307, 659.7825, 596.0696, 524.3336]


def pairs(pressures, flows):
    return "; ".join(f"{p} {q}" for p, q in zip(pressures, flows, strict=True))


def exact(c, n, pressures=(50, 40, 30, 20, 15)):
    return pairs(pressures, [c * abs(p) ** n for p in pressures])


REFERENCE = {
    "depressurisation": pairs(PRESSURES, FLOWS), "baseline_pa": -0.6, "baseline_after_pa": -0.4,
    "volume_m3": 759.2032, "envelope_area_m2": 579.4912, "inside_c": 18.0, "outside_c": 18.0,
}  # fmt: skip


def of(readings, **more):
    return with_its_test({"depressurisation": readings, "volume_m3": 360.0, **more})


def test_the_reference_house():
    record = with_its_test(REFERENCE)
    expected = {
        "ach50": 4.5069, "ela_10pa_cm2": 1674.3761, "n": 0.51181, "c": 128.344, "q50_l_s": 950.45,
        "ela_4pa_cm2": 1012.3, "nla_cm2_m2": 2.889, "nlr50_l_s_m2": 1.640, "r": 0.9988,
    }  # fmt: skip
    assert {name: record.number(name) for name in expected} == pytest.approx(expected, rel=2e-4)
    assert not record.remarks


def test_confidence_limits_match_numpys_weighted_fit():
    pressure, flow = np.abs(np.array(PRESSURES) + 0.5), np.array(FLOWS)
    _, covariance = np.polyfit(np.log(pressure / 50), np.log(flow), 1, w=flow, cov=True)
    record, student_6 = with_its_test(REFERENCE), 2.4469
    margins = [record.number("margin_n"), record.number("margin_50pa")]
    assert margins == pytest.approx(student_6 * np.sqrt(np.diag(covariance)), rel=2e-3)


@given(st.floats(5, 200), st.floats(0.5, 1), st.sampled_from([1, -1]))
def test_an_exact_law_is_recovered_whatever_the_sign(c, n, sign):
    record = of(exact(c, n, [sign * p for p in (50, 40, 30, 20, 15)]), volume_m3=2000.0)
    assert (record.number("c"), record.number("n")) == pytest.approx((c, n), rel=1e-4)
    assert analysis.exponent_from_area(c * 50**n, record.number("ela_10pa_cm2")) == pytest.approx(
        n, abs=1e-4
    )


def test_directions_are_corrected_oppositely_and_averaged():
    cold, factor = {"inside_c": 20.0, "outside_c": -20.0}, (253.15 / 293.15) ** 0.5
    flow, readings = 40 * 50**0.65, exact(40, 0.65)
    assert of(readings, **cold).number("q50_l_s") == pytest.approx(flow * factor)
    assert of(None, pressurisation=readings, **cold).number("q50_l_s") == pytest.approx(
        flow / factor
    )
    both = of(readings, pressurisation=exact(60, 0.65))
    assert (both.number("c"), both.number("n")) == pytest.approx((50, 0.65))


def test_one_point_assumes_the_exponent_and_says_so():
    record = of("-45 450")
    assert record.number("ach50") == pytest.approx(4.5 * (50 / 45) ** 0.65, abs=1e-4)
    assert (record.number("r"), record.number("ach50_95_low")) == (None, None)
    assert "assumed" in record.remarks[0]


def test_a_stray_point_is_named_and_can_be_excluded():
    assert "at 25 Pa" in of(exact(40, 0.65) + "; 25 400").remarks[0]
    record = of(exact(40, 0.65) + "; 25 400 out; 22 ?")
    assert (record.number("n"), record.remarks) == (0.65, [])


@pytest.mark.parametrize(
    ("readings", "words"),
    [(exact(40, 0.65, (50, 30, 15)), "only 3 readings"), (exact(40, 0.4), "n is 0.40")],
)
def test_a_poor_test_is_warned_of(readings, words):
    assert words in of(readings).remarks[0]


@pytest.mark.parametrize(
    ("readings", "words"), [(exact(1500, 0.65), "cfm"), ("50 200; 20 500", "must rise")]
)
def test_an_impossible_result_is_stopped(house, readings, words):
    record = house(depressurisation=readings)
    assert record.number("ach50") is None
    assert words in record.remarks[0]


def test_the_result_becomes_the_measured_value(house):
    record = house(depressurisation=exact(500 / 50**0.65, 0.65), ach50=9.0)
    assert record.number("ach50") == pytest.approx(3.6)
    assert record.number("ach50_in_1y") == pytest.approx(3.6, abs=0.02)
    assert "replace the 9" in record.remarks[0]
    assert record.number("ach50_estimate") == house().number("ach50_estimate")


def test_only_a_measurement_is_judged(house):
    assert blower_door_blocks(house(), UnitSystem.SI) == []
    (said,) = blower_door_blocks(house(code_level="bc_step_4"), UnitSystem.SI)
    assert "allows 1.5 ACH50, which is 208 L/s at 50 Pa. Only a test" in said.text


def test_a_table_of_readings_on_the_command_line(run, tmp_path):
    path = tmp_path / "readings.csv"
    path.write_text(
        "Test;Volume (ft³);Direction;Pressure (Pa);Flow (cfm);Inside (°F);Outside (°F)\n"
        "A;10000;;-50;1000;68;68\nB;10000;pressurization;50;oops;;\nC;10000;;50;500;;\nC;12000;;30;360;;\n"
        "D;10000;;50;1000;;\n;;Pressurisation;50;2000;;\n",
        encoding="utf-8",
    )
    status, (a, b, c, d), _ = run("blower-door", path)
    assert (status, float(a["ach50"]), float(d["ach50"])) == (0, pytest.approx(6), pytest.approx(9))
    assert (b["ach50"], c["ach50"]) == ("", "")
    assert "row 3, column E" in b["problems"]
    assert "disagree" in c["problems"]
    for ending, start in ((".pdf", b"%PDF"), (".xlsx", b"PK")):
        assert run("blower-door", path, "-o", path.with_suffix(ending))[0] == 0
        assert path.with_suffix(ending).read_bytes().startswith(start)


def test_a_flow_with_no_unit_is_not_guessed(run, tmp_path):
    (tmp_path / "a.csv").write_text("Pressure,Flow,volume_m3\n50,900,400\n")
    status, _, errors = run("blower-door", tmp_path / "a.csv")
    assert (status, "L/s or cfm" in errors) == (2, True)


def test_all_real_tests_match_hot2000(run, shared):
    path = shared / "airtightness" / "blower_door_readings.csv.gz"
    stored = pd.read_csv(path, dtype={"house_id": str}).groupby("house_id", sort=False).first()
    ours = pd.DataFrame(run("blower-door", path)[1])
    assert ours["house_id"].tolist() == stored.index.tolist()
    for name, theirs in (("ach50", "hot2000_ach50"), ("ela_10pa_cm2", "hot2000_ela_cm2")):
        assert ours[name].astype(float).tolist() == pytest.approx(
            stored[theirs].tolist(), rel=0.002
        )
