import pandas as pd
import pytest

from engine.airtightness.estimate.paper_regression import equation_2
from engine.airtightness.report.summary import problems

ORDINARY = {
    "year_built": 2010, "plan_shape": "l_shape", "ventilation": "hrv",
    "foundation_rsi": 2.0, "wall_rsi": 3.0, "ceiling_rsi": 7.0,
}  # fmt: skip
LARGE_AND_WARM = {
    "province": "AB", "dwelling_type": "single_detached", "storeys": "one", "year_built": 2018,
    "volume_m3": 1500.0, "plan_shape": "rectangular", "ventilation": "hrv_hvi_certified",
    "foundation_rsi": 4.0, "wall_rsi": 6.0, "ceiling_rsi": 12.0,
}  # fmt: skip


def test_table_3_term_by_term(house):
    expected = (
        42.7182 - 0.0075 * 9 + 0.1851 * 1 + 0.5437 * 2 + 0.0099 * 3 - 0.0191 * 2010 - 0.001 * 500
        - 0.235 * 2 - 0.0189 * 3 - 0.1551 * 7 - 0.3064 * 2
    )  # fmt: skip
    assert house(**ORDINARY).number("ach50_paper_regression") == pytest.approx(expected, abs=1e-3)


def test_a_negative_result_does_not_apply(house):
    assert equation_2(pd.DataFrame([LARGE_AND_WARM]))[0] == pytest.approx(-0.40, abs=0.005)
    record = house(**LARGE_AND_WARM)
    assert record.number("ach50_paper_regression") is None
    assert "does not apply" in problems(record)
    assert record.number("ach50_estimate") > 0


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"province": "QC"}, "no code for this province"),
        ({"dwelling_type": "detached_duplex"}, "no code for this dwelling type"),
        ({"year_built": 2003}, "2004 to 2018"),
        ({"volume_m3": 3200.0}, "volume is outside"),
        ({"wall_rsi": None, "plan_shape": None}, "Needs the plan shape and wall insulation"),
    ],
)
def test_it_says_why_it_is_not_shown(house, change, words):
    record = house(**ORDINARY | change)
    assert record.number("ach50_paper_regression") is None
    assert words in record.text("paper_regression_note")
