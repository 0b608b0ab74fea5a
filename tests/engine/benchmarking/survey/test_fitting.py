import numpy as np
import pytest

from engine.benchmarking.fields import BUILDING
from engine.benchmarking.model import bundled_model
from engine.benchmarking.survey import regression, training
from engine.benchmarking.survey.regression import ESTIMATE, HIGH, LOW, Regression
from engine.benchmarking.survey.training import Survey, fit_regression, fit_tables
from engine.inputs.frames import to_frame


def simulated(count, seed):
    """Hotels use twice what offices do, and the EUI grows with the hours."""
    rng = np.random.default_rng(seed)
    names = ("floors", "workers", "computers", "cooled_pct", "heated_pct", "weekly_hours")
    columns = {name: rng.uniform(5, 100, count).tolist() for name in names}
    for name in ("floor_area_m2", "hdd_base65f", "cdd_base65f"):
        columns[name] = rng.uniform(500, 5000, count).tolist()
    buildings = to_frame(BUILDING, columns)
    buildings["use"] = rng.choice(["professional_office", "hotel"], count).astype(object)
    true = 20 * (buildings["weekly_hours"] + 10) ** 0.5 * (1 + (buildings["use"] == "hotel"))
    site = true.to_numpy() * rng.lognormal(0, 0.2, count)
    return Survey(buildings, rng.uniform(1, 100, count), {"site": site}), true.to_numpy()


def test_a_fit_finds_the_truth_and_an_unknown_input_widens_its_range():
    survey, (new, true) = simulated(1500, 1)[0], simulated(1500, 2)
    fit = Regression(fit_regression(survey, regression.use_terms(survey.buildings), ("site",)))
    widths = []
    for buildings in (new.buildings.assign(weekly_hours=np.nan), new.buildings):
        curves = fit.curves("site", buildings["use"].tolist(), regression.use_terms(buildings))
        inside = (curves[:, LOW] < new.outcomes["site"]) & (new.outcomes["site"] < curves[:, HIGH])
        assert inside.mean() == pytest.approx(0.8, abs=0.05)
        widths.append(np.median(curves[:, HIGH] / curves[:, LOW]))
    assert np.median(np.abs(curves[:, ESTIMATE] / true - 1)) < 0.03
    assert widths[0] > 1.2 * widths[1]


def test_the_bundled_model_is_what_its_recipe_makes_and_beats_both_baselines(shared):
    from cbecs import load_cbecs

    survey, _ = load_cbecs(shared / "benchmarking")
    made, bundled = fit_tables(survey), bundled_model().file.tables
    for name in ("expected", "predicted"):
        levels = [tables[name]["outcomes"]["site"]["level"] for tables in (made, bundled)]
        assert levels[0] == pytest.approx(levels[1], abs=1e-3)
    r2 = {row[0]: row[1] for row in bundled_model().card.evidence[0].rows}
    assert r2[training.PREDICTED] > r2[training.EXPECTED] > r2[training.REGRESSION] + 0.08
    assert r2[training.REGRESSION] > r2[training.TYPE_MEDIAN]
