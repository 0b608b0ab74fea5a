"""The study's own arithmetic against statsmodels."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.multivariate.pca import PCA
from statsmodels.regression.linear_model import OLS, WLS
from statsmodels.stats.outliers_influence import OLSInfluence

from engine.benchmarking.custom.regression import fit_imputer
from engine.benchmarking.study import regression
from engine.benchmarking.study.regression import Selector


def data(seed, count=80, width=7):
    rng = np.random.default_rng(seed)
    inputs = rng.normal(size=(count, width)) + rng.normal(size=(count, 1))
    inputs[:, 2] = inputs[:, 0] + inputs[:, 1] + 0.7 * rng.normal(size=count)
    outcome = 5 + inputs[:, 0] + inputs[:, 1] + 0.25 * inputs[:, 3] + rng.normal(size=count)
    return inputs * np.geomspace(0.01, 1e4, width), outcome


def with_one(inputs):
    return np.column_stack([np.ones(len(inputs)), inputs])


def ols(inputs, outcome, terms):
    return OLS(outcome, with_one(inputs[:, list(terms)])).fit()


@pytest.mark.parametrize(("weighted", "years"), [(False, 1), (True, 1), (True, 4)])
def test_f_and_t_tests(weighted, years):
    inputs, outcome = data(1)
    weights = np.random.default_rng(2).lognormal(3, weighted, 80)
    buildings = np.arange(80) // years * 3
    robust = {"cov_type": "cluster", "cov_kwds": {"groups": buildings}} if weighted else {}
    theirs = WLS(outcome, with_one(inputs), weights).fit(use_t=True, **robust)
    ours = regression.ols_result(inputs, outcome, weights, buildings)
    assert ours.coefficients == pytest.approx(theirs.params)
    assert ours.errors == pytest.approx(theirs.bse)
    assert ours.p == pytest.approx(theirs.pvalues, rel=1e-5, abs=0)
    assert ours.adjusted_r2 == pytest.approx(theirs.rsquared_adj)
    assert (ours.f, ours.f_p) == pytest.approx((theirs.fvalue, theirs.f_pvalue), rel=1e-3, abs=0)


def test_cooks_distance_and_deleted_residuals():
    inputs, outcome = data(3)
    outcome[4] += 9
    theirs = OLSInfluence(ols(inputs, outcome, range(7)))
    ours = regression.influence(inputs, outcome)
    assert ours.cook == pytest.approx(theirs.cooks_distance[0])
    assert ours.deleted == pytest.approx(theirs.resid_studentized_external)
    assert ours.without == pytest.approx(outcome - theirs.resid_press)


def test_a_row_that_alone_decides_a_coefficient_or_fits_exactly_is_no_outlier():
    inputs, outcome = data(3)
    alone = regression.influence(np.column_stack([inputs, np.arange(80) == 4]), outcome)
    assert (alone.cook[4], alone.deleted[4], alone.without[4]) == (0, 0, outcome[4])
    assert not regression.influence(inputs, 3 + inputs[:, 1]).deleted.any()


def slowly(inputs, outcome, terms, *, add, drop):
    """The textbook's procedure, with a fit for every step."""
    terms, before = list(terms), None
    while terms != before:
        before = list(terms)
        outside = [term for term in range(inputs.shape[1]) if add and term not in terms]
        p = {term: ols(inputs, outcome, [*terms, term]).pvalues[-1] for term in outside}
        if p and min(p.values()) < 0.05:
            terms.append(min(p, key=p.get))
        while drop and terms and (p := ols(inputs, outcome, terms).pvalues[1:]).max() > 0.05:
            del terms[p.argmax()]
    return sorted(terms)


def test_selections_take_the_textbooks_steps():
    differed = 0
    for seed in range(8):
        inputs, outcome = data(seed)
        ours = Selector(inputs, outcome, np.ones(80), 80)
        assert ours.forward() == slowly(inputs, outcome, [], add=True, drop=False)
        assert ours.backward() == slowly(inputs, outcome, range(7), add=False, drop=True)
        assert ours.stepwise() == slowly(inputs, outcome, [], add=True, drop=True)
        differed += ours.forward() != ours.stepwise()
    assert differed


def test_mallows_cp_is_the_lowest_of_all_subsets():
    inputs, outcome = data(5)
    variance = ols(inputs, outcome, range(7)).scale
    theirs = {
        terms: ols(inputs, outcome, terms).ssr / variance - 80 + 2 * (size + 1)
        for size in range(8)
        for terms in combinations(range(7), size)
    }
    ours = Selector(inputs, outcome, np.ones(80), 80)
    best = min(theirs, key=theirs.get)
    assert ours.lowest_cp() == list(best)
    assert (ours.cp(list(best)), ours.cp(ours.full)) == pytest.approx((theirs[best], 8))


def test_among_many_terms_no_single_change_lowers_cp():
    ours = Selector(*data(6, 200, 16), np.ones(200), 200)
    best = set(ours.lowest_cp())
    assert ours.cp(sorted(best)) <= ours.cp(ours.stepwise())
    assert all(ours.cp(sorted(best ^ {term})) > ours.cp(sorted(best)) for term in range(16))


def test_a_near_copy_of_a_term_stays_out():
    inputs, outcome = data(4)
    inputs[:, 6] = inputs[:, 0] + 1e-4 * (outcome - 5)
    ours = Selector(inputs, outcome, np.ones(80), 80)
    assert not any({0, 6} <= set(terms) for terms in (ours.full, ours.forward(), ours.stepwise()))


def test_principal_components_regression():
    inputs, outcome = data(7)
    ours = Selector(inputs, outcome, np.ones(80), 80)
    basis = ours.components()
    assert 0 < basis.shape[1] < 7
    theirs = OLS(outcome, with_one(PCA(inputs, basis.shape[1]).factors)).fit()
    intercept, slopes = ours.line(basis)
    assert intercept + inputs @ slopes == pytest.approx(theirs.fittedvalues)


def test_a_chosen_line_is_weighted_least_squares():
    inputs, outcome = data(8)
    weights = np.random.default_rng(0).lognormal(0, 1, 80)
    intercept, slopes = Selector(inputs, outcome, weights, 40).line(np.eye(7)[:, [0, 3]])
    theirs = WLS(outcome, with_one(inputs[:, [0, 3]]), weights).fit()
    assert [intercept, *slopes[[0, 3]]] == pytest.approx(theirs.params)


def test_a_blank_becomes_its_regression_on_the_other_inputs():
    inputs = data(9, 2_000, 4)[0]
    blank = inputs[:, 0] > np.quantile(inputs[:, 0], 0.8)  # so the mean would be far off
    theirs = ols(inputs[~blank], inputs[~blank, 2], [0, 1, 3])
    holed = inputs.copy()
    holed[blank, 2] = np.nan
    ours = fit_imputer(holed)
    expected = theirs.predict(with_one(inputs[blank][:, [0, 1, 3]]))
    assert ours.fill(holed)[blank, 2] == pytest.approx(expected, abs=0.03 * inputs[:, 2].std())
    assert ours.variance(holed, np.eye(4)[2]) == pytest.approx(theirs.scale * blank, rel=0.06)


@given(st.integers(0, 10_000), st.integers(1, 30), st.integers(1, 12), st.floats(0, 1))
def test_imputing_fills_every_blank_and_changes_nothing_else(seed, count, width, share):
    rng = np.random.default_rng(seed)
    values = rng.integers(0, 3, (count, width)) * 100.0
    blank = rng.random(values.shape) < share
    holed = np.where(blank, np.nan, values)
    filled = fit_imputer(holed).fill(holed)
    assert np.isfinite(filled).all()
    assert (filled == values)[~blank].all()
