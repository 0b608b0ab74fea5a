import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.results import wording


@pytest.mark.parametrize(
    ("value", "digits", "text"),
    [
        (123_456, 3, "123,000"),
        (-12.34, 3, "−12.3"),
        (9.96, 2, "10"),
        (4, 2, "4.0"),
        (0.04567, 2, "0.046"),
        (-0.0001, 2, "0.000"),
        (0, 2, "0"),
    ],
)
def test_an_estimate_keeps_only_its_digits(value, digits, text):
    assert wording.rounded(value, digits) == text


def test_money_has_its_sign_first_and_none_on_nothing():
    assert [wording.money(v) for v in (-1234.4, -0.4)] == ["−$1,234", "$0"]
    assert [wording.rough_money(v) for v in (-1264, 4.49, 99.6)] == ["−$1,300", "$4", "$100"]
    assert wording.span((-12, 340), wording.rough_money) == "−$12 to $340"


def test_a_p_value_is_never_zero():
    assert [wording.p_text(p) for p in (0, 0.0123, math.nan)] == ["< 0.001", "0.012", ""]


@given(st.floats(0.1, 1e12))
def test_rounding_stays_close_and_plain(value):
    assert float(wording.rounded(value).replace(",", "")) == pytest.approx(value, rel=0.005)
    assert "e" not in wording.rounded(value)
