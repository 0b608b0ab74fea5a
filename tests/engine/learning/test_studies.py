"""What the studies share."""

import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.inputs.fields import Field
from engine.inputs.frames import to_frame
from engine.inputs.problems import InputError
from engine.inputs.schema import Schema
from engine.learning import screening
from engine.learning.comparison import Candidate, Comparison, Metric
from engine.learning.records import lay_out, read_any_table, training_table
from engine.learning.ridge import fit_ridge
from engine.learning.scoring import folds_by_group, linked_groups
from engine.learning.study import Choices, Pick, study_of

ERROR = Metric("error_pct", "Error", 1, "%")


def comparison(bundled, *own, measure=ERROR):
    candidates = [
        Candidate("Bundled", "bundled", {} if bundled is None else {"error_pct": bundled})
    ]
    candidates += [Candidate(f"Own {i}", "own", {"error_pct": one}) for i, one in enumerate(own)]
    candidates.append(Candidate("Forest", "comparison", {"error_pct": 1.0}))
    return Comparison([measure], candidates, 50, "Held out.")


@pytest.mark.parametrize(
    ("figures", "recommended", "saved"),
    [
        ((20, 25, 22), "Bundled", "Own 1"),
        ((20, 20, 22), "Bundled", "Own 0"),
        ((20, float("nan"), 19), "Own 1", "Own 1"),
        ((None, 25, 30), "Own 0", "Own 0"),
    ],
)
def test_the_best_that_a_file_can_hold_is_recommended_and_the_best_own_saved(
    figures, recommended, saved
):
    found = comparison(*figures)
    assert (found.recommended.name, found.best_own.name) == (recommended, saved)
    assert found.verdict().startswith("Keep" if recommended == "Bundled" else f"Use “{saved}”")
    assert "“Forest” reached 1.0 %" in found.verdict()


def test_a_lucky_lead_is_shown_but_not_chosen():
    lucky = Candidate("Lucky", "own", {"error_pct": 5.0}, "May be chance.", passed_over=True)
    found = Comparison([ERROR], [*comparison(20, 18).candidates, lucky], 30, "")
    assert (found.recommended.name, found.best_own.name) == ("Own 0", "Own 0")
    assert found.evidence().rows[-1][2] == 5


def test_a_higher_figure_can_be_the_better():
    accuracy = Metric("error_pct", "Accuracy", 0, "%", higher_is_better=True)
    assert comparison(60, 70, 80, measure=accuracy).recommended.name == "Own 1"


def test_a_pick_is_found_however_it_is_spelled_or_refused():
    pick = Pick("outcome", "Predict", {"eui_2019": "EUI 2019", "eui_2020": "EUI in 2020"})
    assert [pick.value(asked) for asked in (None, "eui in 2020")] == ["eui_2019", "eui_2020"]
    with pytest.raises(InputError, match="eui_2019 or eui_2020"):
        pick.value("eui")


def test_a_table_of_unknown_columns_keeps_them_all(tmp_path):
    lines = [
        f"{n};{n},5;{'stuck' if n % 2 else 'none'};{'broken' if n == 3 else n}" for n in range(20)
    ]
    path = tmp_path / "trend.csv"
    path.write_text("\n".join(["Trend log", "", "Step;Supply °C;Fault;Step", *lines]), "utf-8")
    schema = Schema("row", (Field("name", "Name"),))
    records = training_table(path.name, *lay_out(path.name, read_any_table(path), schema))
    table = to_frame(records.fields, records.columns)
    assert records.others == ["Step", "Supply °C", "Fault", "Step (D)"]
    assert table.iloc[1].tolist() == [1, 1.5, "stuck", 1]
    assert "row 7, column D" in records.notes[0]


def test_screening_beside_a_number():
    random = np.random.default_rng(0)
    area, eui = random.lognormal(8, 1, 300), random.lognormal(5, 0.4, 300)
    inputs = pd.DataFrame(
        {
            "area": area, "kwh": area * eui, "rank": pd.Series(eui).rank(ascending=False),
            "grade": pd.qcut(eui, 5, list("ABCDE")).astype(object), "blank": "", "one": 1.0,
            "address": [f"{n} Main St" for n in range(300)],
            "hours": eui * random.lognormal(0, 0.3, 300),
        }
    )  # fmt: skip
    found = screening.screen(inputs, pd.Series(eui), scales=["area"])
    assert found.kept == ["area", "hours"]
    assert [n for n, why in found.left_out.items() if why == screening.GIVES_AWAY] == [
        "kwh",
        "rank",
        "grade",
    ]


def test_screening_beside_a_class():
    random = np.random.default_rng(0)
    fault = pd.Series(random.choice(["none", "leak", "stuck"], 600), dtype=object)
    inputs = pd.DataFrame(
        {
            "faulted": (fault != "none") * 1.0,
            "intensity": np.where(fault == "none", "", random.choice(["low", "high"], 600)),
            "sensor": (fault == "leak") * 9 + random.normal(size=600),
            "fan_on": random.integers(0, 2, 600) * 1.0,
            "unit": random.choice(["east", "west"], 600),
        }
    )
    assert screening.screen(inputs, fault).kept == ["sensor", "fan_on", "unit"]
    with pytest.raises(InputError, match="single class, “none”"):
        screening.require_variety(fault[fault == "none"], "Fault")


@given(st.lists(st.integers(0, 30), min_size=40, max_size=200).filter(lambda g: len(set(g)) >= 5))
def test_folds_keep_groups_whole_and_none_is_empty(groups):
    folds = pd.Series(folds_by_group(groups, 5, seed=1))
    assert folds.nunique() == 5
    assert folds.groupby(groups).nunique().max() == 1


def test_groups_link_through_any_key_but_not_through_blanks():
    groups = linked_groups([[1, 1, 2, np.nan, np.nan], [7, 8, 8, 9, np.nan]])
    assert pd.factorize(groups)[0].tolist() == [0, 0, 0, 1, 2]


def test_the_ridge_learns_a_law_shrinks_noise_and_does_not_extrapolate():
    random = np.random.default_rng(0)
    inputs = np.column_stack([random.random(300), random.integers(0, 3, 300)]).astype(np.float32)
    law = 2 * inputs[:, 0] + (inputs[:, 1] == 2)
    fitted = fit_ridge(inputs, law + random.normal(0, 0.05, 300), "qc", 10)
    asked = np.array([[0.5, 2], [9, 0], [np.nan, np.nan]], np.float32)
    assert fitted.predict(asked) == pytest.approx([2, 2, law.mean()], abs=0.05)
    assert fit_ridge(inputs, random.normal(size=300), "qc", 100).predict(inputs).std() < 0.08
    held = fit_ridge(inputs, law, "qc", 10, falling=[0])
    assert np.ptp(held.predict(np.array([[0, 1], [1, 1]], np.float32))) == 0


def test_a_study_shows_no_warning_when_scikit_learns_threads_empty_the_filters(
    monkeypatch, recwarn
):
    def run(*_):
        warnings.resetwarnings()
        warnings.warn("`delayed` should be used with `Parallel`", stacklevel=1)

    monkeypatch.setattr("engine.faults.study.training.run", run)
    recwarn.clear()
    filters = list(warnings.filters)
    study_of("faults").run(None, Choices(), None)
    assert not recwarn
    assert warnings.filters == filters
