import pytest

from engine.inputs.numeric_fields import FRACTION, Amount, Share
from engine.inputs.units import UnitSystem

AMOUNT, SHARE = Amount("kwh", "Use", low=-1e9, high=1e9), Share("lit_pct", "Lit")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1,850", 1850), ("1.850", 1.85), ("1 850,5", 1850.5), ("１８５０．５", 1850.5),
        ("(200)", -200), ("200 CR", -200), ("-$1,200.50", -1200.5), ("Not Available", None),
    ],
)  # fmt: skip
def test_amounts_as_bills_write_them(text, value):
    assert AMOUNT.parse(text) == value


@pytest.mark.parametrize("raw", ["40", "40 %", "0.4", 0.4, 40.0])
def test_a_share_is_the_same_as_a_fraction_or_in_percent(raw):
    assert SHARE.parse(raw) == 40


@pytest.mark.parametrize("percent", [0.5, 1.0, 1.5, 100.0])
def test_a_small_share_is_exported_so_that_it_stays_small(percent):
    unit = FRACTION if percent < 2 else None  # as a column of such values would be read
    assert SHARE.parse(SHARE.export(percent, UnitSystem.SI), unit) == percent
