import json
import os
import random
import zipfile
from pathlib import Path

import pytest

from engine import audit, reporting
from engine.faults.finding import diagnosis_of
from engine.files import pack
from engine.inputs.attachments import Attachment
from engine.inputs.problems import InputError, Place, Problem
from engine.inputs.records import Record
from engine.inputs.units import UnitSystem
from engine.job import ANALYSES, Job
from engine.job_file import load_job, save_job

FORMAT_1 = Path(__file__).parents[1] / "formats" / "job-1.wattwalk"
FORMAT_2 = FORMAT_1.with_name("job-2.wattwalk")
FORMAT_3 = FORMAT_1.with_name("job-3.wattwalk")


def contents(job):
    return [(record.values, record.result) for record in job.records("airtightness")]


@pytest.fixture
def job(house):
    bad = Problem("thick", "no number.", Place("Sheet 1", 3, "G"))
    records = (house(house_id="张\u2028é\n007", wall_rsi=bad), Record({"ach50": 3.0}), Record())
    return Job(
        Job.of("airtightness", records).sites,
        {"client": "Zoë"},
        UnitSystem.US,
        {"a": {"name": "M"}},
    )


def test_a_job_comes_back_whole(tmp_path, job):
    save_job(job, tmp_path / "a")
    loaded = load_job(tmp_path / "a")
    assert contents(loaded) == contents(job)
    assert (loaded.details, loaded.units, loaded.cards) == (job.details, job.units, job.cards)


def test_a_failed_save_leaves_the_last_good_file(tmp_path, job, monkeypatch):
    save_job(job, tmp_path / "a")

    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(InputError, match="No space left"):
        save_job(Job(), tmp_path / "a")
    assert contents(load_job(tmp_path / "a")) == contents(job)
    assert [path.name for path in tmp_path.iterdir()] == ["a"]


@pytest.mark.skipif(os.name == "nt", reason="permission bits are POSIX's")
def test_saving_keeps_a_private_file_private(tmp_path, job):
    (tmp_path / "a").touch(0o600)
    save_job(job, tmp_path / "a")
    assert (tmp_path / "a").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "damaged"),
        (FORMAT_1.read_bytes()[:-200], "damaged"),
        (pack({"job.json": b"[]"}), "damaged"),
        (pack({"job.json": json.dumps({"format": 99}).encode()}), "newer Wattwalk"),
    ],
    ids=range(4),
)
def test_damaged_and_newer_jobs_are_refused(tmp_path, content, words):
    (tmp_path / "a").write_bytes(content)
    with pytest.raises(InputError, match=words):
        load_job(tmp_path / "a")


def test_a_format_1_job_opens_whole_and_is_reported_as_it_was(run):
    job = load_job(FORMAT_1)
    first, second, _ = job.records("airtightness")
    assert job.details["client"] == "Zoë"
    assert first.values["house_id"] == "007"
    assert "-25 700 out" in first.values["depressurisation"]
    assert first.number("ach50") == pytest.approx(5.76, abs=0.01)
    assert len(job.cards) == 2
    assert second.values["wall_rsi"].place == Place("survey.csv", 3, "G")
    assert contents(audit.completed(job)) == contents(job)
    _, rows, _ = run("report", FORMAT_1)
    assert float(rows[0]["ach50_estimate"]) == first.number("ach50_estimate")
    assert reporting.render(job, ".pdf").startswith(b"%PDF")


REPORTED = {
    "airtightness": ("ach50_estimate", "10.201"),
    "benchmarking": ("expected_site_eui_kwh_m2", "141.6891"),
    "faults": ("fault", "condenser_fouling"),
    "baseline": ("savings_pct", "18.7"),
}


def test_a_format_2_job_opens_whole_and_is_reported_as_it_was(run):
    job = load_job(FORMAT_2)
    assert job.details["logo"] == job.photos[0]["picture"]
    assert job.models["benchmarking"].name == "ours.wwmodel"
    assert audit.completed(job) == job
    for subject, (column, reported) in REPORTED.items():
        assert run("report", FORMAT_2, "--subject", subject)[1][0][column] == reported
    assert reporting.render(job, ".pdf").startswith(b"%PDF")


def test_a_format_2_job_recalculates_from_the_readings_and_the_model_that_it_carries():
    job = load_job(FORMAT_2)
    bare = (audit.without_results(site, ANALYSES) for site in job.of_kind("building"))
    done = audit.completed(job.with_sites("building", bare))
    again = {name: done.records(name) for name in ANALYSES}
    for before, after in zip(job.records("baseline")[:2], again["baseline"], strict=False):
        assert after.number("avoided_cost") == pytest.approx(before.number("avoided_cost"), 0.1)
    assert diagnosis_of(again["faults"][0]).prices["electricity"] == 0.14
    assert again["benchmarking"][0].number("expected_site_eui_kwh_m2") == pytest.approx(
        141.69, 1e-3
    )
    assert again["baseline"][0].number("savings_pct") == pytest.approx(18.7, abs=1)
    assert not again["faults"][0].remarks


def test_a_format_3_job_opens_whole_and_is_reported_as_it_was(run):
    job = load_job(FORMAT_3)
    office, school, air_handler = job.of_kind("building")
    assert audit.completed(job) == job
    assert (job.units, len(school.baselines)) == (UnitSystem.CA, 3)
    assert office.photos[0]["of"] == office.findings[0].key
    assert [one.typed.get("cost") for one in office.measures[:3]] == [2_500, 1_500, 98_000]
    assert office.measures[-1].dismissed
    reported = REPORTED | {
        "benchmarking": ("site_eui_kwh_m2", "327.1129"),
        "faults": ("excess_kwh", "14147.6"),
    }
    for subject, (column, figure) in reported.items():
        assert run("report", FORMAT_3, "--subject", subject)[1][0][column] == figure
    summary = reporting.draft(job.only("building", [office])).report.sections[0]
    assert summary.blocks[1].text == "Start with the schedules."
    again = audit.completed(job.only("building", [audit.without_results(air_handler, ANALYSES)]))
    assert diagnosis_of(again.records("faults")[0]).found


def test_data_that_records_share_is_stored_once(tmp_path):
    noise = Attachment("a.csv", random.Random(0).randbytes(50_000))
    save_job(Job.of("faults", [Record({"readings": noise})] * 9), tmp_path / "a")
    assert (tmp_path / "a").stat().st_size < 55_000
    assert load_job(tmp_path / "a").records("faults")[8].values == {"readings": noise}


def test_a_job_that_expands_hugely_is_refused_but_never_one_that_wattwalk_wrote(tmp_path):
    blank = Attachment("a", bytes(120_000_000))
    save_job(Job.of("faults", [Record({"readings": blank})]), tmp_path / "ours")
    assert load_job(tmp_path / "ours").records("faults")[0].values == {"readings": blank}
    with zipfile.ZipFile(tmp_path / "theirs", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("job.json", blank.content)
    with pytest.raises(InputError, match="expands to over"):
        load_job(tmp_path / "theirs")
