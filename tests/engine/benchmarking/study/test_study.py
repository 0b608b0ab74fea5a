"""Whole studies: honest figures, and a model that serves."""

import json
import zipfile
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from engine.benchmarking.assess import describe
from engine.benchmarking.expectation import expectations
from engine.benchmarking.model import model_of
from engine.benchmarking.study.fitting import BOOSTED, PLAIN, STEPWISE
from engine.benchmarking.study.training import own_peers
from engine.benchmarking.survey.regression import ESTIMATE
from engine.inputs.problems import InputError
from engine.results.blocks import Table
from tests.made_up_buildings import made_up_buildings, true_eui

EUI, EXPECTED, PREDICTED = (f"{n}site_eui_kwh_m2" for n in ("", "expected_", "predicted_"))


def scores(result):
    return {one.name: one.scores for one in result.comparison.candidates}


def table_in(result, title):
    blocks = (block for section in result.report.sections for block in section.blocks)
    found = next(b for b in blocks if isinstance(b, Table) and title in b.title)
    return pd.DataFrame({c.header: list(c.values) for c in found.columns}).set_index(
        found.columns[0].header
    )


@pytest.fixture(scope="module")
def result(studied):
    table = made_up_buildings(300)
    table.loc[::5, "led_pct"] = np.nan
    return studied(table)


@pytest.fixture
def served(run, saved, tmp_path):
    def benchmark(result, table):
        model = tmp_path / "ours.wwmodel"
        model.write_bytes(result.model)
        status, rows, said = run("benchmark", saved(table), "--model", model)
        assert status == 0, said
        frame = pd.DataFrame(rows)
        numbers = frame[[EXPECTED, "expected_low", "expected_high", PREDICTED, "percentile"]]
        return numbers.apply(pd.to_numeric).assign(problems=frame["problems"])

    return benchmark


def test_the_rule_is_found_and_reported(result):
    terms = table_in(result, "of ln(EUI)")
    assert float(terms["Coefficient"]["Chiller age"]) == pytest.approx(0.02, rel=0.15)
    assert terms["Sign"]["LED lighting (%)"] == "As expected"
    assert table_in(result, "missing")["Missing"]["LED lighting"] == 60
    assert result.comparison.recommended.kind == "own"
    assert result.render(".xlsx")[:2] == b"PK"


def test_new_buildings_get_their_eui_and_a_true_range(result, served):
    new = made_up_buildings(600, seed=1)
    found = served(result, new)
    assert np.abs(np.log(found[PREDICTED] / true_eui(new))).mean() < 0.04
    inside = new[EUI].between(found["expected_low"], found["expected_high"])
    assert inside.mean() == pytest.approx(0.8, abs=0.08)
    assert (found["percentile"] > 75).mean() == pytest.approx(0.25, abs=0.07)


def test_the_expectation_knows_no_equipment_and_neither_sees_the_energy(result, served):
    one = made_up_buildings(1)
    changes = ({}, {EUI: 900}, {"led_pct": 100, "Chiller age": 0}, {"weekly_hours": None})
    same, other_energy, renewed, vague = served(
        result, pd.concat(one.assign(**change) for change in changes)
    ).to_dict("records")
    assert same[EXPECTED] == other_energy[EXPECTED] == renewed[EXPECTED]
    assert same[PREDICTED] == other_energy[PREDICTED] > renewed[PREDICTED]
    assert vague["expected_high"] / vague["expected_low"] > 1.05 * (
        same["expected_high"] / same["expected_low"]
    )


def test_what_the_records_lacked_is_said(result, served, run, saved):
    one = made_up_buildings(1)
    changes = ({"building_type": "Hospital"}, {"floor_area_m2": 9e5}, {"Colour": "Pink"})
    table = pd.concat(one.assign(**change) for change in changes)
    found = served(result, table)
    assert found[EXPECTED][0] == float(run("benchmark", saved(table))[1][0][EXPECTED])
    for said, words in zip(found["problems"], ("bundled", "far outside", "Pink"), strict=True):
        assert words in said
    assert served(result, one)["problems"][0] == ""  # nothing of a US climate standing in
    assert "can also use Chiller age" in served(result, one.iloc[:, :5])["problems"][0]


def test_a_damaged_model_is_refused(result, run, saved, tmp_path):
    whole, damaged = tmp_path / "whole.wwmodel", tmp_path / "damaged.wwmodel"
    whole.write_bytes(result.model)
    with zipfile.ZipFile(whole) as source, zipfile.ZipFile(damaged, "w") as copy:
        tables = json.loads(source.read("tables.json"))
        tables["own_predicted"]["estimator"]["slopes"].pop()
        for name in source.namelist():
            copy.writestr(name, json.dumps(tables) if name == "tables.json" else source.read(name))
    status, rows, said = run("benchmark", saved(made_up_buildings(2)), "--model", damaged)
    assert (status, rows, "is damaged" in said) == (2, [], True)


def test_noise_scores_as_noise_with_many_columns_and_repeated_years(studied):
    """Selection outside the folds, or folds by row, would find a rule here."""
    rng = np.random.default_rng(0)
    table = made_up_buildings(60).assign(**{f"x{n}": rng.normal(size=60) for n in range(80)})
    table[EUI] = rng.lognormal(5, 0.4, 60)
    result = studied(pd.concat(table.assign(year=year) for year in (2021, 2022, 2023)))
    assert max(one["r2_log"] for one in scores(result).values()) < 0.05
    assert "little better than the median" in result.comparison.verdict()


def test_a_confirmed_outlier_leaves_the_fit_but_not_the_score(studied):
    table = made_up_buildings(80)
    table.loc[7, EUI] *= 300
    kept, left_out = studied(table), studied(table, left_out=frozenset({7}))
    assert kept.comparison.held_out == left_out.comparison.held_out == 80
    assert scores(left_out)[STEPWISE]["r2"] < 0.1
    assert scores(left_out)[STEPWISE]["within_20_pct"] > scores(kept)[STEPWISE]["within_20_pct"]
    assert table_in(left_out, "farthest")["In the fit"]["B7"] == "Left out"


def test_survey_weights_decide_the_level(studied, served):
    table = made_up_buildings(400, scatter=0.05)
    oversampled = table.index % 2 == 0
    table[EUI] *= np.where(oversampled, 2, 1)
    result = studied(table.assign(survey_weight=np.where(oversampled, 1, 99)))
    new = made_up_buildings(50, seed=1)
    assert (served(result, new)[PREDICTED] / true_eui(new)).median() == pytest.approx(1, abs=0.04)
    assert result.comparison.best_own.scores["within_20_pct"] > 90
    assert "may have been in its training" in result.comparison.bundled.note


def test_the_shanghai_equation_is_recovered_from_its_own_variables(studied, served):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({
        "floor_area_m2": rng.uniform(1e4, 9e4, 80),
        "hvac_hours_per_day": rng.uniform(8, 24, 80),
        "cooling_capacity_kw": rng.uniform(500, 30_000, 80),
        "office_share": rng.uniform(0.05, 0.95, 80).round(2),
    })  # fmt: skip
    table["hotel_share"] = (1 - table["office_share"]).round(2)
    exact = table.iloc[:, 1:] @ np.array([36.704, 0.040, 710.7, 1108.6]) / 10
    result = studied(table.assign(**{EUI: exact + rng.normal(0, 1, 80)}))
    assert result.comparison.best_own.name == PLAIN
    terms = table_in(result, "as in the paper")["Coefficient"]
    assert float(terms["Cooling capacity (kW)"]) == pytest.approx(0.004, rel=0.02)
    assert served(result, table)[PREDICTED].tolist() == pytest.approx(exact.tolist(), rel=0.01)


def test_trees_find_what_no_line_can(studied, served):
    def bent(table):
        return table.assign(**{EUI: table[EUI] * np.where(table["Chiller age"] // 8 == 1, 2, 1)})

    result, new = studied(bent(made_up_buildings(400))), bent(made_up_buildings(200, seed=1))
    assert result.comparison.best_own.name == BOOSTED
    assert np.abs(np.log(served(result, new)[PREDICTED] / new[EUI])).mean() < 0.16


@pytest.mark.parametrize("columns", [["floor_area_m2"], ["building_type"], ["Colour"]])
def test_the_barest_tables_train_and_serve(studied, served, columns):
    table = made_up_buildings(20)[["building_id", *columns, EUI]]
    asked = table.assign(floor_area_m2=5_000)
    found = served(studied(table), asked)
    assert found[EXPECTED].between(table[EUI].min(), table[EUI].max()).all()


def test_singapore_as_it_is(shared, run, tmp_path):
    table = shared / "benchmarking" / "singapore_bca_2017_2020.csv.gz"
    status, rows, said = run("train", "benchmarking", table, "-o", tmp_path / "ours.wwmodel")
    (own,) = [row for row in rows if row["saved"] == "yes"]
    assert status == 0
    assert float(own["mean_error_pct"]) < float(rows[0]["mean_error_pct"])
    assert float(own["r2_log"]) < 0.5  # another year's EUI would give 0.8
    assert 76 < float(own["inside_pct"]) < 84
    assert "eui_2019_kwh_m2" in said


def test_in_a_climate_far_from_the_records_the_bundled_model_answers(studied, served, run, saved):
    hot = studied(made_up_buildings(40).assign(hdd_base65f=100, cdd_base65f=4_000))
    one = made_up_buildings(1)
    cold = one.assign(hdd_base65f=9_000, cdd_base65f=300)
    found = served(hot, pd.concat([one.assign(hdd_base65f=500, cdd_base65f=3_000), cold]))
    bundled = run("benchmark", saved(cold))[1][0]
    assert found[EXPECTED][1] == pytest.approx(float(bundled[EXPECTED]))
    assert found[PREDICTED][0] == pytest.approx(true_eui(one)[0], rel=0.25)
    assert ["bundled model is asked" in said for said in found["problems"]] == [False, True]


def test_a_jobs_buildings_become_its_peers():
    euis = np.exp(np.random.default_rng(0).normal(np.log(700), 0.1, 30))
    office = {"building_type": "office", "floor_area_m2": 5_000.0}
    rows = [
        office | {"building_id": f"B{n}", "floor_area_m2": 900.0 + n, "electricity_kwh": 900 * eui}
        for n, eui in enumerate(euis.tolist())
    ]
    model = model_of(own_peers([*rows, office]))
    found = expectations([describe(rows[0], model)], model)
    assert found.site[0, ESTIMATE] == pytest.approx(700, rel=0.1)
    assert found.peers[0].startswith("30 buildings of “Your buildings”")
    with pytest.raises(InputError, match="19 buildings with a year's energy"):
        own_peers([*rows[:19], office])


def test_a_model_of_format_2_gives_the_figures_that_it_gave(served):
    saved = Path(__file__).parents[3] / "formats" / "building-model-2.wwmodel"
    found = served(SimpleNamespace(model=saved.read_bytes()), made_up_buildings(70)[:1])
    figures = found[[EXPECTED, "expected_low", "expected_high", PREDICTED]].iloc[0].tolist()
    assert figures == pytest.approx([58.3587, 31.5569, 108.6938, 69.5935], abs=1e-3)
