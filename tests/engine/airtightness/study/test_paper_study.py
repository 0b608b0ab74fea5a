"""The paper's statistics, on made-up tests whose answers are known."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.ensemble import RandomForestRegressor

from engine.airtightness import aging
from engine.airtightness.assess import calculated
from engine.airtightness.custom_model import model_of
from engine.airtightness.estimate.paper_regression import equation_2
from engine.airtightness.present import dated_figure
from engine.airtightness.study import STUDY, forest
from engine.airtightness.study.aging import study_aging, why_not
from engine.airtightness.study.forest import forest_blocks
from engine.airtightness.study.regression import (
    as_numbers,
    descriptive_blocks,
    predictors,
    regression_blocks,
)
from engine.airtightness.study.training_set import sample_of
from engine.inputs.attachments import Attachment
from engine.inputs.records import Record
from engine.inputs.units import UnitSystem
from engine.learning.study import Choices
from engine.learning.study_result import conduct
from tests.made_up_tests import made_up_tests

TRUE_CURVE = aging.Curve(0.1, 0.05, 0.01)


def idle():
    pass


def table_of(blocks, title):
    table = next(block for block in blocks if getattr(block, "title", "") == title)
    return pd.DataFrame({c.header: c.values for c in table.columns}).set_index(
        table.columns[0].header
    )


def test_geometric_means(read):
    tests = made_up_tests(90, abroad=True)
    means = table_of(
        descriptive_blocks(sample_of(read(tests)).houses), "Geometric mean by location"
    )
    texas = tests["ach50"][tests["province"] == "Texas"]
    assert means.loc["Texas", "ACH50"] == pytest.approx(stats.gmean(texas))
    assert means["Houses"].sum() == 90


def test_the_regression_agrees_with_scipy_for_one_input(read):
    houses = sample_of(read(made_up_tests(80)[["year_built", "ach50"]])).houses
    blocks = regression_blocks(houses, predictors(houses, UnitSystem.SI))
    row = table_of(blocks, "Linear regression of ACH50").loc["Year built"]
    line = stats.linregress(houses["year_built"], houses["ach50"])
    assert (row["Coefficient"], row["Standard error"]) == pytest.approx((line.slope, line.stderr))


def test_houses_that_follow_equation_2_give_back_table_3(read):
    random, tests = np.random.default_rng(0), made_up_tests(200)
    for name, choices in {
        "province": ["AB", "BC", "NS", "ON"], "plan_shape": ["rectangular", "l_shape"],
        "ventilation": ["none", "hrv"], "ceiling_rsi": [3, 6.5], "foundation_rsi": [0, 2.2],
    }.items():  # fmt: skip
        tests[name] = random.choice(choices, len(tests))
    houses = sample_of(read(tests)).houses
    houses = houses.assign(ach50=equation_2(houses) + random.normal(0, 1e-5, len(houses)))
    blocks = regression_blocks(houses, predictors(houses, UnitSystem.SI))
    table = table_of(blocks, "In the paper's coding")
    assert len(table) == 11
    assert table["Coefficient"].tolist() == pytest.approx(table["In the paper"].tolist(), abs=1e-3)


@pytest.fixture(scope="module")
def twins():
    """A cause, a noisy twin of it, and two columns of noise."""
    random = np.random.default_rng(0)
    cause, noise, other = random.normal(size=(3, 400))
    table = {"cause": cause, "twin": cause + 0.3 * random.normal(size=400)}
    numbers = pd.DataFrame(table | {"noise": noise, "other": other}, dtype=np.float32)
    return numbers, 5 + cause + 0.2 * random.normal(size=400)


def test_the_out_of_bag_estimates_are_scikit_learns(twins):
    numbers, ach50 = twins
    theirs = RandomForestRegressor(
        100, min_samples_leaf=10, max_features=2, oob_score=True, random_state=1
    ).fit(numbers.to_numpy(), ach50)
    estimates, errors = forest.Forest(numbers.to_numpy(), ach50, idle).out_of_bag()
    assert estimates == pytest.approx(theirs.oob_prediction_)
    assert errors[-1] < errors[0]


def test_the_forest_finds_the_cause_and_its_twin(twins):
    blocks = forest_blocks(*twins, 10, idle)
    assert list(table_of(blocks, "Recursive feature elimination").index[-2:]) == ["twin", "cause"]
    association = table_of(blocks, "Predictive measure of association").loc["1. cause"]
    assert association["2"] > 0.4 > 0.15 > association["3"]
    bars = next(b for b in blocks if getattr(b, "title", "") == "Permutation importance")
    assert bars.y.ticks[-1][1] == "cause"


def test_association_by_hand():
    left = np.array([True, True, False, False, False, False])
    inputs = np.array([[1, 2, 3, 4, 5, 6], [6, 5, 4, 3, 2, 1], [1, 3, 2, 4, 5, 6], [7] * 6]).T
    assert forest.surrogate_association(inputs, left) == pytest.approx([1, 1, 0.5, 0])


def aged(count, seed):
    tests = made_up_tests(count, seed, noise=0.08)
    tests["year_built"] = 2000 + tests["year_built"] % 10
    tests["ach50"] = 3 * tests["ach50"] / tests["truth"] * (500 / tests["volume_m3"]) ** 0.5
    age = np.where(tests.index % 2, 0, np.random.default_rng(seed).integers(1, 13, count))
    ach50 = (tests["ach50"] * aging.aging_factor(age, TRUE_CURVE)).round(3)
    return tests.assign(test_year=tests["year_built"] + age, ach50=ach50)


def test_a_known_aging_curve_is_found_and_replaces_the_papers(read):
    result = conduct(STUDY, read(aged(1_200, 1)), Choices())
    model = model_of(Attachment("m", result.model))
    new = {"province": "ON", "year_built": 2005, "test_year": 2005, "ach50": 2.0}
    (record,) = calculated([Record(new)], model=model)
    for years in (1, 5, 10):
        truth = 2 * aging.aging_factor(years, TRUE_CURVE)
        assert record.number(f"ach50_in_{years}y") == pytest.approx(truth, rel=0.025)
    assert dated_figure(record).project(5)[0] == pytest.approx(
        record.number("ach50_in_5y"), abs=0.001
    )
    blocks = next(section.blocks for section in result.report.sections if section.title == "Aging")
    table_4 = table_of(blocks, "Increase between as-built and later ACH50")
    assert table_4["Houses"].sum() == 600
    assert table_4.loc["12", "Mean increase, %"] == pytest.approx(25, abs=5)


def test_a_retested_house_is_compared_with_its_own_test(read):
    new = made_up_tests(40).assign(test_year=lambda tests: tests["year_built"])
    later = new.assign(test_year=new["test_year"] + 1, ach50=new["ach50"] * 1.2)
    houses = sample_of(read(pd.concat([new, later]))).houses
    study = study_aging(houses, as_numbers(predictors(houses, UnitSystem.SI)), idle)
    assert study.later["increase_pct"].tolist() == pytest.approx([20] * 40)
    assert study.curve.first_year == pytest.approx(0.2, abs=0.001)
    assert study.curve.later_years <= aging.PUBLISHED.later_years  # one year shows no later rate


def test_houses_of_other_years_do_not_pass_for_aging(read):
    tests = made_up_tests(100).assign(year_built=[2022, 2015] * 50)
    assert "hold 50 and 0" in why_not(sample_of(read(tests)).houses)
