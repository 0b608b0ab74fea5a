import openpyxl
import pytest

from tests.made_up_tests import made_up_tests, written


@pytest.fixture
def tests(tmp_path):
    table = made_up_tests(40)[["house_id", "year_built", "volume_m3", "ach50"]].assign(firm="Ours")
    table.loc[3, "ach50"] = 52
    return written(tmp_path / "tests.csv", table)


def test_a_model_without_places_is_trained_and_used(run, tests, tmp_path):
    model = tmp_path / "own.model"
    status, rows, said = run("train", "airtightness", tests, "-o", model, "--leave-out", "h1-3")
    assert status == 0
    assert [row["saved"] for row in rows].count("yes") == 1
    assert {row["held_out_rows"] for row in rows} == {"0", "39"}
    assert {"r2", "rmse", "cvrmse_pct", "mbe"} < set(rows[0])
    assert "the same in every row: firm" in said
    survey = written(tmp_path / "survey.csv", made_up_tests(5, 2)[["year_built", "volume_m3"]])
    status, houses, _ = run("airtightness", survey, "--model", model)
    assert status == 0
    assert all(float(house["ach50_low"]) < float(house["ach50_estimate"]) for house in houses)


def test_the_plan_alone_writes_nothing(run, tests, tmp_path):
    status, rows, said = run("train", "airtightness", tests, "-o", tmp_path / "m", "--plan")
    assert (status, rows, (tmp_path / "m").exists()) == (0, [], False)
    assert "H1-3: Measured ACH50 is 52" in said
    assert "--also full_forest" in said


@pytest.mark.parametrize(
    ("output", "options", "words"),
    [
        ("tests.csv", [], "must end in .wwmodel"),
        ("nowhere/m", [], "folder does not exist"),
        ("m", ["--report", "study.odt"], "must end in"),
        ("m", ["--also", "svc"], "It has full_forest"),
        ("m", ["--leave-out", "H1-4"], "no outlier “H1-4”"),
        ("m", ["--outcome", "ach50"], "no choice “outcome”"),
        ("m", ["--split-by", "builder"], "not among the choices"),
        ("m", ["--set", "aging"], "NAME=VALUE"),
    ],
)
def test_a_wrong_option_is_refused_before_the_work(run, tests, tmp_path, output, options, words):
    before = tests.read_bytes()
    status, _, said = run("train", "airtightness", tests, "-o", tmp_path / output, *options)
    assert (status, tests.read_bytes(), (tmp_path / "m").exists()) == (2, before, False)
    assert words in said.splitlines()[-1]


def test_the_model_is_the_same_with_and_without_the_study(run, tests, tmp_path):
    alone, reported, study = (tmp_path / name for name in ("a.wwmodel", "b.wwmodel", "study.xlsx"))
    run("train", "airtightness", tests, "-o", alone)
    run("train", "airtightness", tests, "-o", reported, "--report", study)
    assert alone.read_bytes() == reported.read_bytes()
    assert "Random forest" in openpyxl.load_workbook(study).sheetnames
