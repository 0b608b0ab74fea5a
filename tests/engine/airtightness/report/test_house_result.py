import pytest

from engine.airtightness.model import bundled_model
from engine.airtightness.report.house import house_blocks
from engine.inputs.records import Record
from engine.inputs.units import UnitSystem
from engine.results.blocks import Line, Message


def blocks(record, system=UnitSystem.SI):
    found = house_blocks(record, bundled_model(), system)
    return {getattr(block, "title", type(block).__name__): block for block in found}


def test_a_measurement_leads_with_the_estimate_beside_it(house):
    headline = blocks(house(ach50=1.5))["Headline"]
    assert [figure.basis for figure in headline.figures] == ["measured", "estimated"]
    assert headline.figures[0].value == "1.50"
    assert "tighter than 99 %" in headline.sentence
    assert "below the range" in headline.sentence


def test_an_estimate_says_that_it_is_one_and_gives_its_range(house):
    record = house()
    (figure,) = blocks(record)["Headline"].figures
    assert "not a test" in figure.label
    assert f"{record.number('ach50_low'):.1f} to {record.number('ach50_high'):.1f}" in figure.detail


def test_the_peers_are_named(house):
    chart = blocks(house())["Among similar houses"]
    assert "detached houses in Ontario built 1971 to 1980" in chart.note
    assert sum(chart.layers[0].heights) == pytest.approx(98, abs=2)
    assert "in Canada" in blocks(house(province="NU"))["Among similar houses"].note


def test_the_curve_turns_dashed_at_twelve_years_of_age(house):
    layers = blocks(house(year_built=2022))["As it ages"].layers
    solid, dashed = (one for one in layers if isinstance(one, Line) and one.label)
    assert (solid.x[0], solid.x[-1], solid.dashed) == (2022, 2034, False)
    assert (dashed.x[0], dashed.x[-1], dashed.dashed) == (2034, 2077, True)
    assert solid.y[-1] == dashed.y[0]


def test_drivers_are_in_the_auditors_words_and_units(house):
    table = blocks(house(year_built=1920, wall_rsi=0.7), UnitSystem.US)["What moves the estimate"]
    effects = dict(table.rows())
    assert table.rows()[0][0] == "Built in 1920"
    assert effects["Built in 1920"].endswith("leakier")
    assert effects["Wall insulation: R-4"].endswith("leakier")


def test_figures_from_another_model_stay_as_reported(house):
    now = house()
    old = Record(now.values, now.result | {"model": "0ld", "ach50_estimate": 6.66})
    found = house_blocks(old, bundled_model(), UnitSystem.SI)
    assert found[0].figures[0].value == "6.7"
    assert any(isinstance(block, Message) and "0ld" in block.text for block in found)
    assert "What moves the estimate" not in blocks(old)


def test_a_house_with_no_answer_shows_only_why(house):
    assert list(blocks(house(storeys=None))) == ["Message"]


@pytest.mark.parametrize(
    ("entries", "step"),
    [
        ({"year_built": None}, "Give the year built"),
        ({"test_year": 1900}, "Correct the year of the figure"),
    ],
)
def test_a_measurement_with_no_age_names_the_year_at_fault(house, entries, step):
    assert blocks(house(ach50=4.0, **entries))["Headline"].sentence.startswith(step)


def test_a_test_cannot_lie_in_the_future_but_an_estimate_may(house):
    record = house(ach50=4.0, test_year=2140, city="Ottawa", gas_price="0.4/m³", post_wall_rsi=4.0)
    assert "dated in the future" in record.text("remarks")
    figures = ("ach50_estimate", "ach50_in_10y", "natural_ach", "post_ach50_estimate", "year")
    assert [record.number(name) for name in figures] == [None] * 5
    assert house(test_year=2140).number("ach50_estimate")
    assert "future" not in house(test_year=2140).text("remarks")
    assert "future" not in house(ach50=4.0, test_year=2020).text("remarks")
