import pytest

from engine.inputs.problems import Problem
from engine.site.fields import OPENING_HOURS
from engine.site.opening_hours import openings


@pytest.mark.parametrize("hours", ["1-5pm", "6:30 to 10 PM", "1pm-5"])
def test_hours_that_can_be_read_two_ways_are_asked_about(hours):
    cell = OPENING_HOURS.parse(f"Sat closed; Sun {hours}")
    assert isinstance(cell, Problem)
    assert "two ways" in cell.message


@pytest.mark.parametrize(
    ("hours", "span"),
    [
        ("9-5pm", (9, 17)), ("12-5pm", (12, 17)), ("1pm-5pm", (13, 17)), ("06:00-10pm", (6, 22)),
        ("6pm-2", (18, 26)), ("1pm-17:00", (13, 17)),
    ],
)  # fmt: skip
def test_hours_with_one_reading_are_taken(hours, span):
    assert openings(OPENING_HOURS.parse(f"Sun {hours}")) == [(6, *span)]
