"""Training on made-up tests, then estimating other houses with the model file."""

import io
import json
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pypdf
import pytest

from engine.airtightness.assess import calculated
from engine.airtightness.custom_model import model_of
from engine.airtightness.report.describe import topic_blocks
from engine.airtightness.study import STUDY
from engine.airtightness.topics import ESTIMATE, TOPICS
from engine.files import pack, read_attachment
from engine.inputs.attachments import Attachment
from engine.inputs.problems import InputError
from engine.inputs.records import Record
from engine.inputs.units import UnitSystem
from engine.learning.study import Choices
from engine.learning.study_result import conduct
from engine.results.blocks import Table
from tests.made_up_tests import made_up_tests, written

FORMATS = Path(__file__).parents[3] / "formats"
PLAIN = {"dwelling_type": "single_detached", "storeys": "two", "year_built": 1985}
PLAIN |= {"volume_m3": 500.0, "test_year": 2022}


@pytest.fixture(scope="module")
def few(read):
    return conduct(STUDY, read(made_up_tests(30, noise=0.3)), Choices(name="=Firm #1"))


@pytest.fixture(scope="module")
def abroad(read):
    return conduct(STUDY, read(made_up_tests(1_000, abroad=True)), Choices())


def estimated(result, **entries):
    model = model_of(Attachment("m", result.model))
    return calculated([Record(PLAIN | entries)], model=model)[0], model


def through_the_command(run, tmp_path, result, houses):
    (tmp_path / "m").write_bytes(result.model)
    options = ["--model", tmp_path / "m"]
    status, rows, _ = run("airtightness", written(tmp_path / "new.csv", houses), *options)
    assert status == 0
    names = ["ach50_estimate", "ach50_low", "ach50_high"]
    return pd.DataFrame(rows)[names].astype(float).to_numpy().T


def test_thirty_tests_beat_the_bundled_model_on_other_houses(few, run, tmp_path):
    houses = made_up_tests(500, seed=2, noise=0.3)
    estimate, low, high = through_the_command(run, tmp_path, few, houses)
    rows = run("airtightness", tmp_path / "new.csv")[1]
    bundled = np.array([row["ach50_estimate"] for row in rows], float)
    own_error, bundled_error = (
        np.abs(np.log(e / houses["truth"])).mean() for e in (estimate, bundled)
    )
    assert own_error < 0.35 * bundled_error
    assert 0.65 < houses["ach50"].between(low, high).mean() < 0.95
    assert few.comparison.recommended.kind == "own"
    assert few.comparison.held_out == 30
    assert "may have been in its training" in few.comparison.bundled.note


def test_houses_abroad_are_learned_and_estimated(abroad, run, tmp_path):
    houses = made_up_tests(600, seed=3, abroad=True)
    estimate, low, high = through_the_command(run, tmp_path, abroad, houses)
    assert np.abs(np.log(estimate / houses["truth"])).mean() < 0.04
    assert 0.74 < houses["ach50"].between(low, high).mean() < 0.86
    assert not abroad.comparison.bundled.scores
    assert abroad.comparison.held_out == 200
    # The noise alone gives a mean error of 12.7 %: a lower figure would have seen its answers.
    assert 11 < abroad.comparison.best_own.scores["mean_error_pct"] < 15


def test_a_model_says_where_it_does_not_reach(abroad, few):
    known, _ = estimated(abroad, state="oregon")
    unknown, _ = estimated(abroad, state="Ohio")
    assert not known.remarks
    assert "no house in Ohio" in unknown.remarks[0]
    widths = [one.number("ach50_high") / one.number("ach50_low") for one in (known, unknown)]
    assert widths[1] > widths[0]
    for result, place, words in (
        (abroad, {"province": "ON"}, "knows no Canadian house"),
        (few, {"state": "Texas"}, "knows only Canada"),
    ):
        record, _ = estimated(result, **place)
        assert record.number("ach50_estimate") is None
        assert words in record.remarks[0]


def test_london_abroad_is_not_in_ontario(house):
    at_home = house(province=None, city="London", gas_price="0.4/m³", heating_fuel="natural_gas")
    away = house(
        province=None, city="London", country="UK", latitude=51.5, longitude=-0.1, ach50=7.0,
        gas_price="0.4/m³", heating_fuel="natural_gas",
    )  # fmt: skip
    assert at_home.number("ach50_estimate")
    assert [away.number(n) for n in ("ach50_estimate", "tighter_peers_pct", "natural_ach")] == [
        None
    ] * 3
    assert away.number("ach50_in_10y") > 7


def test_a_position_outside_canada_is_left_out_of_a_canadian_house(house):
    wrong = house(latitude=45.4, longitude=75.7)
    assert wrong.number("ach50_estimate") == house().number("ach50_estimate")
    assert "Longitude was left out" in wrong.remarks[0]


@pytest.mark.parametrize("which", ["few", "abroad"])
def test_every_page_can_be_shown_and_the_drivers_multiply_to_the_estimate(which, request):
    place = {"province": "ON"} if which == "few" else {"state": "Maine"}
    more = {"wall_rsi": 3.0, "target_ach50": 2.0, "gas_price": "0.4/m³"}
    record, model = estimated(request.getfixturevalue(which), **place, **more)
    pages = {topic: topic_blocks(topic, record, model, UnitSystem.US) for topic in TOPICS}
    drivers = next(b for b in pages[ESTIMATE] if isinstance(b, Table) and "moves" in b.title)
    start = float(drivers.note.split()[1])
    signs = {"leakier": 1, "tighter": -1}
    factors = [
        1 + signs[text.split()[2]] * int(text.split()[0]) / 100 for _, text in drivers.rows()
    ]
    assert start * np.prod(factors) == pytest.approx(record.number("ach50_estimate"), rel=0.05)


def test_more_insulation_is_never_leakier(abroad, few):
    for result, place in ((abroad, {"state": "Texas"}), (few, {"province": "ON"})):
        found = [estimated(result, **place, wall_rsi=rsi)[0] for rsi in (1.5, 2.5, 3.5)]
        figures = [record.number("ach50_estimate") for record in found]
        assert figures == sorted(figures, reverse=True)


def test_the_study_exports_with_the_users_text_as_text(few):
    book = openpyxl.load_workbook(io.BytesIO(few.render(".xlsx")))
    assert {"Result", "Your tests", "Regression", "Random forest", "Aging"} < set(book.sheetnames)
    assert not any(cell.data_type == "f" for sheet in book for row in sheet for cell in row)
    text = " ".join(p.extract_text() for p in pypdf.PdfReader(io.BytesIO(few.render(".pdf"))).pages)
    for words in ("=Firm #1", "Permutation importance", "Predictive measure of association"):
        assert words in text


@pytest.mark.parametrize(
    ("name", "figures"), [("model-1", [5.237, 3.95, 7.039]), ("model-2", [12.038, 11.172, 12.97])]
)
def test_a_model_of_each_released_format_gives_the_figures_that_it_gave(name, figures):
    model = model_of(read_attachment(FORMATS / f"{name}.wwmodel"))
    (record,) = calculated([Record(PLAIN | {"province": "ON"})], model=model)
    found = [record.number(f"ach50_{end}") for end in ("estimate", "low", "high")]
    assert found == pytest.approx(figures, abs=0.002)


def _changed(change):
    with zipfile.ZipFile(FORMATS / "model-2.wwmodel") as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    card, tables = (json.loads(members[f"{name}.json"]) for name in ("card", "tables"))
    change(card, tables, members)
    texts = {"card.json": json.dumps(card).encode(), "tables.json": json.dumps(tables).encode()}
    return pack(members | texts)


@pytest.mark.parametrize(
    "change",
    [
        lambda card, tables, members: tables.pop("reach"),
        lambda card, tables, members: tables["own"].update(intercept="high"),
        lambda card, tables, members: tables["own"].update(intercept=float("nan")),
        lambda card, tables, members: tables["own"].update(adapts=True),
        lambda card, tables, members: tables.update(aging="steep"),
        lambda card, tables, members: members.pop("own_estimate.ubj"),
        lambda card, tables, members: members.update({"own_estimate.ubj": b""}),
        lambda card, tables, members: members.update({"own_estimate.ubj": b"{L\xff\xff}"}),
        lambda card, tables, members: card.update(limits=[1]),
        lambda card, tables, members: card["evidence"][0]["headers"].pop(),
    ],
    ids=range(10),
)
def test_a_damaged_model_is_refused_when_it_is_opened(change):
    with pytest.raises(InputError, match="damaged"):
        model_of(Attachment("m", _changed(change)))
