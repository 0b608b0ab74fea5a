import openpyxl
import pytest
from pypdf import PdfReader

from engine.faults.report.blocks import diagnosis_blocks
from engine.inputs.units import UnitSystem
from engine.job import Job
from engine.job_file import load_job, save_job
from tests.made_up_office import HEALTHY_END, office

BASELINE = ("--baseline-end", HEALTHY_END)


@pytest.fixture
def shop(tmp_path):
    office(fan=1.9).to_csv(path := tmp_path / "shop.csv.gz")
    return path


def test_one_row_for_each_check(run, shop):
    status, rows, _ = run("diagnose", shop, *BASELINE, "--price", "0.2")
    assert status == 0
    assert len({row["fault"] for row in rows}) == len(rows) == 12
    (row,) = (row for row in rows if row["status"] == "likely")
    assert [row[name] for name in ("source", "fault", "severity", "onset", "problems")] == [
        "shop", "dirty_filter", "high", HEALTHY_END, "",
    ]  # fmt: skip
    assert float(row["probability"]) > 0.9
    assert float(row["cost"]) == pytest.approx(0.2 * float(row["excess_kwh"]), abs=0.02)


def test_other_names_and_units_give_the_same_answer(run, shop, tmp_path):
    frame = office(fan=1.9)
    frame[["outdoor_c", "zone_c"]] = frame[["outdoor_c", "zone_c"]] * 1.8 + 32
    frame.columns = [
        "Main meter (kW)", "Compressor (kW)", "AHU-1 (kW)", "Exhaust (kW)", "lights_kw",
        "Plug loads (kW)", "Outside temperature (°F)", "Room temp (°F)",
    ]  # fmt: skip
    frame.to_csv(other := tmp_path / "shop.csv", sep=";")
    _, rows, _ = run("diagnose", other, *BASELINE, "--channel", "supply_fan_kwh=AHU-1")
    assert rows == run("diagnose", shop, *BASELINE)[1]


def test_a_file_that_cannot_be_answered_keeps_its_row(run, shop, tmp_path):
    office()[["total_kwh"]].to_csv(bare := tmp_path / "bare.csv")
    status, rows, _ = run("diagnose", bare, shop, *BASELINE)
    assert (status, rows[0]["source"], rows[0]["status"], len(rows)) == (0, "bare", "", 13)
    assert "outdoor temperature" in rows[0]["problems"]
    assert run("diagnose", bare)[0] == 2


@pytest.mark.parametrize(
    ("end", "step", "reason"),
    [
        ("2023-01-01", "1h", "fewer than 3 whole days"),
        ("2025-01-01", "1h", "no day is left"),
        (HEALTHY_END, "24h", "hourly readings"),
    ],
)
def test_a_record_that_cannot_be_compared_says_why(run, tmp_path, end, step, reason):
    office(step=step).to_csv(path := tmp_path / "a.csv")
    _, (row,), _ = run("diagnose", path, "--baseline-end", end)
    assert reason in row["problems"]


@pytest.mark.parametrize(
    "option", [("--baseline-end", "03/04/2024"), ("--price", "14"), ("--channel", "pump=x")]
)
def test_a_bad_option_is_refused_by_name(run, shop, option):
    status, _, message = run("diagnose", shop, *option)
    assert status == 2
    assert option[0] in message


def test_the_pdf_and_the_workbook_hold_the_finding_and_the_limits(run, shop, tmp_path):
    for ending in ("pdf", "xlsx"):
        output = ("-o", tmp_path / f"out.{ending}", "--kind", "technical")
        assert run("diagnose", shop, *BASELINE, *output)[0] == 0
    text = " ".join(
        " ".join(p.extract_text() for p in PdfReader(tmp_path / "out.pdf").pages).split()
    )
    for words in ("Dirty filter (likely)", "Timeline", "No real data", "packaged or split"):
        assert words in text
    rows = list(openpyxl.load_workbook(tmp_path / "out.xlsx")["Diagnosis"].values)
    assert ("dirty_filter", "likely", "high") in [row[1:4] for row in rows]


def test_a_saved_job_prints_the_same_diagnosis(diagnosed, tmp_path):
    record = diagnosed(
        office(offset_k=3), opening_hours="Mon-Fri 8-18", electricity_price="0.1/kWh"
    )
    save_job(Job.of("faults", (record,)), path := tmp_path / "a.wattwalk")
    (again,) = load_job(path).records("faults")
    before, after = (repr(diagnosis_blocks(one, UnitSystem.US)) for one in (record, again))
    assert before == after
    assert "Axis(label='°F'" in after
