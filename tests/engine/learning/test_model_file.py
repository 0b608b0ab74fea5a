import json
import os
import pickle
import subprocess
import sys
import tracemalloc
import zipfile

import numpy as np
import pandas as pd
import pytest

from engine.airtightness.custom_model import model_of
from engine.files import pack, read_attachment
from engine.inputs.problems import InputError
from engine.learning.card import Card
from engine.learning.model_file import ModelFile, load_model, save_model
from engine.learning.scoring import score, split_by_group

CARD = {"format": 1, "subject": "airtightness", "name": "Test", "evidence": []}


def members(card=CARD, **more):
    return pack({"card.json": json.dumps(card).encode(), "tables.json": b"{}", **more})


def test_a_model_of_plain_coefficients_survives_its_file(tmp_path):
    model = ModelFile(Card("benchmarking", "Line"), {"slope": [1.5, 2]}, {})
    save_model(model, tmp_path / "m")
    loaded = load_model(tmp_path / "m", "benchmarking")
    assert (loaded.card, loaded.tables) == (model.card, model.tables)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (pickle.dumps({"a": 1}), "not a Wattwalk model"),
        (members(**{"estimate.ubj": b"{ not trees"}), "damaged"),
        (members(CARD | {"format": 99}), "newer Wattwalk"),
        (members(CARD | {"subject": "faults"}), "model for faults"),
        (members(), "part of the model is missing"),
    ],
    ids=range(5),
)
def test_foreign_and_damaged_models_are_refused(tmp_path, content, words):
    (tmp_path / "m").write_bytes(content)
    with pytest.raises(InputError, match=words):
        model_of(read_attachment(tmp_path / "m"))


@pytest.mark.parametrize("declared", [None, 2], ids=["openly", "under a false size"])
def test_a_model_that_expands_hugely_is_refused_before_it_is_unpacked(tmp_path, declared):
    with zipfile.ZipFile(tmp_path / "m.wwmodel", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("card.json", json.dumps(CARD))
        with archive.open("tables.json", "w") as member:
            for _ in range(101):
                member.write(b" " * 1_000_000)
        if declared:
            archive.getinfo("tables.json").file_size = declared
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="damaged" if declared else "expands to over"):
            load_model(tmp_path / "m.wwmodel", "airtightness")
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()


def test_importing_the_engine_leaves_the_process_as_it_was():
    script = (
        "import gc, os; before = dict(os.environ);"
        "import engine.api, engine.cli, engine.learning.model_file;"
        "import xgboost; xgboost.XGBRegressor();"
        "assert gc.isenabled() and 'OPENBLAS_NUM_THREADS' not in os.environ.keys() - before.keys()"
    )
    environment = {k: v for k, v in os.environ.items() if k != "OPENBLAS_NUM_THREADS"}
    assert subprocess.run([sys.executable, "-c", script], env=environment).returncode == 0


def test_a_group_never_straddles_the_split():
    groups = pd.Series(np.random.default_rng(0).integers(0, 2_000, 10_000))
    parts = pd.Series(split_by_group(groups, [0.2], seed=1))
    assert parts.groupby(groups).nunique().max() == 1
    assert (parts == 0).mean() == pytest.approx(0.2, abs=0.03)


def test_scores():
    measured, estimate = np.array([1.0, 2, 3, 4]), np.array([1.1, 2.4, 3, 2])
    scores = score(measured, estimate, estimate - 0.5, estimate + 0.5)
    assert (scores.r2, scores.median_error_pct, scores.inside_pct) == pytest.approx((0.166, 15, 75))
