import csv
import re
import warnings

import numpy as np
import openpyxl
import pypdf
import pytest

from engine.baseline.arx.blocks import blocks
from engine.baseline.arx.outcome import OUTCOME, outcome_of
from engine.baseline.arx.wording import Wording
from engine.baseline.stored import packed, unpacked
from engine.inputs.records import Record
from engine.inputs.units import UnitSystem
from engine.job import Job, Site
from engine.job_file import load_job, save_job
from engine.results.blocks import Chart, Headline, Message, Table

TRAINED = ("--target", "room_c", "--train-end", "2024-02-15")


@pytest.fixture
def file(room, tmp_path):
    room.to_csv(tmp_path / "room.csv")
    return tmp_path / "room.csv"


def rows_of(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


@pytest.mark.parametrize("system", UnitSystem)
def test_the_printed_equation_gives_the_printed_values(room, outcome, system):
    found = outcome(room, target="supply_c", purpose="virtual_sensor", lags="0")
    words = Wording(found, system)
    shown = room.assign(outdoor_c=words.levels(room.outdoor_c)).iloc[1000]
    constant, *parts = words.equation(found.chosen).replace("−", "-").split("= ")[1].split(" ", 1)
    terms = re.findall(r"([-+]) (\S+) × \[(.*?)\]", parts[0])
    total = float(constant) + sum(
        float(sign + size) * shown[name.split()[0]] for sign, size, name in terms
    )
    assert total == pytest.approx(words.levels(found.series["predicted"])[1000], abs=0.01)


def test_a_name_loses_a_unit_that_no_longer_holds(run, room, tmp_path):
    room["Outdoor (°F)"] = 1.8 * room.pop("outdoor_c") + 32
    room.to_csv(tmp_path / "us.csv")
    _, rows, _ = run(
        "arx", tmp_path / "us.csv", "--target", "supply_c", "--virtual-sensor", "--lags", "0"
    )
    slope = re.search(r"− (\S+) × \[Outdoor \(°C\)\]", rows[0]["equation"])[1]
    assert float(slope) == pytest.approx(0.8, abs=0.01)


def test_the_page_labels_one_step_and_free_running_apart(room, modelled):
    shown = blocks(modelled(room), UnitSystem.US)
    assert isinstance(shown[0], Headline)
    assert [(f.label, f.unit) for f in shown[0].figures] == [
        ("Typical error one step (1 h) ahead", "°F"),
        ("Free-running", "°F"),
    ]
    titles = {block.title for block in shown if isinstance(block, Chart | Table)}
    assert titles >= {"A day ahead", "Residuals", "The Pareto front", "Why the others lost"}


def test_without_a_model_the_page_says_so_and_shows_no_estimate(room, modelled):
    shown = blocks(modelled(room, target="decoy"), UnitSystem.SI)
    assert isinstance(shown[0], Message)
    assert shown[0].text.startswith("No model passes")
    assert not any(isinstance(block, Headline) for block in shown)


def test_a_model_that_fails_after_training_is_called_unreliable(room, modelled):
    room.loc["2024-02-15":, "supply_c"] += 20
    shown = blocks(modelled(room, target="supply_c", purpose="virtual_sensor"), UnitSystem.SI)
    assert "do not rely on the model" in shown[1].text


def test_a_saved_job_prints_the_same_model(room, modelled, tmp_path):
    record = modelled(room)
    save_job(Job({"building": (Site(baselines=(record,)),)}), tmp_path / "a.wattwalk")
    again = load_job(tmp_path / "a.wattwalk").records("baseline")[0]
    assert outcome_of(again).tried == outcome_of(record).tried
    assert repr(blocks(again, UnitSystem.SI)) == repr(blocks(record, UnitSystem.SI))


def test_the_command_lists_every_model_and_writes_every_interval(run, file, tmp_path):
    outputs = ("--series", tmp_path / "s.csv", "--forecast", tmp_path / "f.csv")
    status, rows, _ = run("arx", file, *TRAINED, "--timezone", "America/Toronto", *outputs)
    assert status == 0
    assert list(rows[0])[:5] == ["method", "terms", "adjusted_r2", "chosen", "problems"]
    assert [row["chosen"] for row in rows] == ["yes"] + ["no"] * (len(rows) - 1)
    assert all(row["problems"] for row in rows[1:])
    assert {row["method"] for row in rows} == {"gcs", "partial"}
    series, ahead = rows_of(tmp_path / "s.csv"), rows_of(tmp_path / "f.csv")
    assert (len(series), series[0]["predicted"], len(ahead)) == (1440, "", 24)
    assert (series[-1]["time"], series[-1]["meter"]) == ("2024-02-29T23:00:00-05:00", "room_c")
    assert float(series[-1]["predicted"]) == pytest.approx(float(series[-1]["measured"]), abs=0.4)
    assert ahead[0]["time"] == "2024-03-01T00:00:00-05:00"


@pytest.mark.parametrize(("name", "code"), [("GRASP", "grasp"), ("NSGA-II", "nsga2")])
def test_the_papers_other_searches_can_be_chosen(run, file, name, code):
    _, rows, _ = run("arx", file, *TRAINED, "--method", name, "--lags", "1,2")
    assert {row["method"] for row in rows} == {code}
    assert rows[0]["chosen"] == "yes"
    assert "3 h" not in "".join(row["inputs"] for row in rows)


def test_when_none_passes_none_is_chosen_or_predicted(run, file, tmp_path):
    status, rows, said = run("arx", file, "--target", "decoy", "--series", tmp_path / "s.csv")
    assert (status, {row["chosen"] for row in rows}) == (0, {"no"})
    assert "No model passes" in said
    assert {row["predicted"] for row in rows_of(tmp_path / "s.csv")} == {""}


@pytest.mark.parametrize(
    ("more", "said"),
    [
        (("--lags", "1,x"), "--lags"),
        (("--method", "magic"), "--method"),
        (("--train-end", "03/02/2024"), "could be"),
        (("--series", "same.csv", "-o", "same.csv"), "a file of their own"),
    ],
)
def test_the_command_refuses_with_one_message(run, file, more, said):
    status, rows, message = run("arx", file, *TRAINED, *more)
    assert (status, rows, len(message.splitlines())) == (2, [], 1)
    assert said in message


def test_workbook_and_pdf(run, file, tmp_path):
    for name in ("a.xlsx", "a.pdf"):
        assert run("arx", file, *TRAINED, "-o", tmp_path / name)[0] == 0
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert (book["ARX models"]["D2"].value, book["ARX series"].max_row) == ("yes", 1441)
    text = " ".join(page.extract_text() for page in pypdf.PdfReader(tmp_path / "a.pdf").pages)
    assert "reconstruct" in text
    assert "room_c (°C) 1 h earlier" in text


def test_a_result_of_format_2_keeps_the_sign_of_its_bias(room, modelled):
    record = modelled(room)
    saved, arrays = unpacked(record.attachment(OUTCOME), "an ARX model")
    del saved["chosen"]["bias_is_reading_less_model"]
    earlier = Record(record.values, {OUTCOME: packed("ARX", saved, arrays)})
    assert "Bias is the reading less the model" in str(blocks(record, UnitSystem.SI))
    assert "Bias is the model less the reading" in str(blocks(earlier, UnitSystem.SI))


def test_a_temperature_that_never_overlaps_the_target_raises_no_warning(room, outcome):
    room.loc[:"2024-01-25", "room_c"] = np.nan
    room.loc["2024-01-25":, "supply_c"] = np.nan
    with warnings.catch_warnings(action="error"):
        assert "supply_c" in " ".join(outcome(room).notes)
