import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.api import OLS, add_constant
from statsmodels.stats.diagnostic import acorr_ljungbox
from statsmodels.stats.outliers_influence import variance_inflation_factor
from statsmodels.tsa.stattools import acf, adfuller

from engine.baseline.arx import statistics
from engine.baseline.arx.identification import BLOCKS, identify
from engine.baseline.arx.terms import table


def test_every_figure_of_a_trial_agrees_with_statsmodels(room):
    channels = {name: room[name].to_numpy() for name in room}
    found = identify(channels, "room_c", 1, own_past=True, lags=[1, 2, 3])
    rows, cut = found.training.rows, found.training.early.count
    y = channels["room_c"][rows]
    groups = np.concatenate([[i] * len(p) for i, p in enumerate(np.array_split(rows, BLOCKS))])
    checked = [trial for trial in found.trials if trial.model.vif.max() < 1000][::5]
    assert len(checked) > 3
    for trial in checked:
        x = add_constant(table(trial.terms, channels, rows).T)
        fit = OLS(y, x).fit(cov_type="cluster", cov_kwds={"groups": groups}, use_t=True)
        assert [trial.model.intercept, *trial.model.slopes] == pytest.approx(fit.params, abs=1e-7)
        assert trial.standard_errors == pytest.approx(fit.bse[1:])
        assert trial.p_values == pytest.approx(fit.pvalues[1:], abs=1e-6)
        assert trial.training_r2 == pytest.approx(fit.rsquared_adj)
        vif = [variance_inflation_factor(x, i) for i in range(1, x.shape[1])]
        assert trial.model.vif == pytest.approx(vif)
        test = acorr_ljungbox(fit.resid, [10])
        assert trial.ljung_box_p == pytest.approx(test.lb_pvalue[10], abs=1e-6)
        assert trial.autocorrelation == pytest.approx(abs(acf(fit.resid, nlags=10)[1:]).max())
        errors, later = y[cut:] - OLS(y[:cut], x[:cut]).fit().predict(x[cut:]), y[cut:]
        expected = 1 - errors @ errors / (len(later) - x.shape[1]) / later.var(ddof=1)
        assert trial.later_r2 == pytest.approx(expected)


@pytest.mark.parametrize(("rows", "memory"), [(60, 0.5), (120, 1.0), (2000, 0.9), (2000, 1.0)])
@pytest.mark.filterwarnings("ignore:adfuller currently returns")
def test_adf_agrees_with_statsmodels(rows, memory):
    series = np.random.default_rng(rows).normal(size=rows)
    for now in range(2, rows):
        series[now] += memory * series[now - 1] + 0.4 * (series[now - 1] - series[now - 2])
    theirs, ours = adfuller(series), statistics.adf(series)
    assert (ours.statistic, ours.lags) == (pytest.approx(theirs[0]), theirs[2])
    assert ours.critical == pytest.approx(theirs[4]["5%"])


def test_adf_takes_no_difference_across_a_gap_and_cannot_tell_from_a_ramp():
    walk = np.random.default_rng(0).normal(size=600).cumsum()
    walk[300:310] = np.nan
    test = statistics.adf(walk)
    assert test.statistic > test.critical
    assert statistics.adf(np.arange(100.0)) is None
    assert statistics.adf(np.where(np.arange(600) % 2, walk, np.nan)) is None


@given(st.lists(st.dictionaries(st.integers(1, 30), st.floats(-1.5, 1.5), min_size=1, max_size=4)))
def test_stability_agrees_with_the_roots(models):
    for weights, verdict in zip(models, statistics.stable(models), strict=True):
        largest = np.abs(np.roots([1, *(-weights.get(lag, 0) for lag in range(1, 31))])).max()
        assert abs(largest - 1) < 1e-6 or verdict == (largest < 1)
