import subprocess
import sys

import pytest

from engine.airtightness.model import BUNDLED
from gui.job_files import EXAMPLE

PROMISED = (
    "house_id ach50 ach50_estimate ach50_low ach50_high ach50_paper_regression ach50_in_1y "
    "ach50_in_5y ach50_in_10y ach50_in_25y post_ach50_estimate post_ach50_low post_ach50_high "
    "problems"
)


def test_one_row_for_each_house_in_order(run, survey):
    status, rows, errors = run("airtightness", survey)
    assert status == 0
    assert set(PROMISED.split()) <= set(rows[0])
    good, bad_cell, unanswered = rows
    assert (good["house_id"], good["ach50"], good["problems"]) == ("007", "", "")
    assert float(good["ach50_low"]) < float(good["ach50_estimate"]) < float(good["ach50_high"])
    assert (bad_cell["house_id"], bad_cell["ach50"]) == ("'=1+1", "3.2")
    assert bad_cell["ach50_estimate"]
    assert "row 3, column G" in bad_cell["problems"]
    assert unanswered["ach50_estimate"] == unanswered["ach50_in_5y"] == ""
    assert "volume" in unanswered["problems"]
    assert "unused columns: Colour" in errors


def test_several_files_a_folder_and_a_named_model(run, survey):
    once = run("airtightness", survey)[1]
    assert run("airtightness", survey, survey.parent, "--model", BUNDLED)[1] == once + once


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["airtightness", "absent.csv"], "Cannot open"),
        (["airtightness", "survey.csv", "-o", "out.doc"], ".csv, .pdf or .docx"),
        (["airtightness", "survey.csv", "-o", "survey.csv"], "also an input"),
        (["airtightness", "survey.csv", "-o", "absent/out.csv"], "Cannot write"),
        (["airtightness", "survey.csv", "--model", "survey.csv"], "not a Wattwalk model"),
        (["report", "survey.csv", "-o", "out.pdf"], "not a Wattwalk job"),
    ],
)
def test_a_refusal_is_status_2_and_changes_no_file(run, survey, monkeypatch, arguments, words):
    monkeypatch.chdir(survey.parent)
    before = survey.read_bytes()
    status, rows, errors = run(*arguments)
    assert (status, rows) == (2, [])
    assert words in errors
    assert {path: path.read_bytes() for path in survey.parent.iterdir()} == {survey: before}


def test_the_template_does_not_replace_a_filled_one(run, tmp_path):
    assert run("template", "-o", tmp_path / "t.xlsx")[0] == 0
    assert run("template", "-o", tmp_path / "t.xlsx")[0] == 2


def test_the_example_job_is_its_survey(run):
    assert run("report", EXAMPLE)[1] == run("airtightness", EXAMPLE.with_name("houses.csv"))[1]


def test_the_program_runs_in_a_process_of_its_own(survey):
    command = [sys.executable, "-m", "engine.cli", "airtightness", survey]
    done = subprocess.run(command, capture_output=True, check=True)
    assert done.stdout.startswith(b"house_id,ach50,")
