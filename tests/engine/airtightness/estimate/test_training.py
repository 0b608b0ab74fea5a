"""Training on made-up houses whose true law is known."""

import numpy as np
import pandas as pd
import pytest

from engine.airtightness.custom_model import model_of
from engine.airtightness.estimate import training
from engine.airtightness.fields import HOUSE
from engine.files import read_attachment
from engine.inputs.frames import Remarks, to_frame
from engine.learning.model_file import save_model
from engine.learning.scoring import score


def made_up(count, seed):
    random = np.random.default_rng(seed)
    built = random.integers(1930, 2020, count)
    ventilation = random.choice(["none", "hrv_hvi_certified"], count)
    noise = random.normal(0, np.where(built < 1960, 0.4, 0.15))
    columns = {
        "province": ["ON"] * count,
        "fsa": ["K1S"] * count,
        "city": ["Ottawa"] * count,
        "latitude": [45.4] * count,
        "longitude": [-75.7] * count,
        "hdd18": [4500.0] * count,
        "dwelling_type": ["single_detached"] * count,
        "storeys": ["two"] * count,
        "plan_shape": ["rectangular"] * count,
        "year_built": built.tolist(),
        "test_year": [2020] * count,
        "volume_m3": random.uniform(300, 900, count).tolist(),
        "ventilation": ventilation.tolist(),
        "ach50": np.exp(2.4 - (built - 1930) / 60 + 0.2 * (ventilation == "none") + noise).tolist(),
    }
    columns |= {f"{part}_rsi": [2.0] * count for part in ("wall", "ceiling", "foundation")}
    return to_frame(HOUSE, columns).assign(group_id=np.arange(count))


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    houses = made_up(12_000, 1)
    fitted = training.train(houses, {"ON": {"Ottawa": "Ottawa"}}, training.Settings(1, 120, 40))
    training.fit_extras(fitted, located(fitted, made_up(2_000, 2)))
    medians = pd.DataFrame({"homes": [10_000], "median_ach50": [1.5]}, ["ON"])
    training.fit_as_built(fitted, located(fitted, houses), medians)
    path = tmp_path_factory.mktemp("model") / "made-up.wwmodel"
    save_model(fitted.file, path)
    return model_of(read_attachment(path))


def located(model, houses):
    return model.places.locate(houses, Remarks(len(houses)))


def test_the_range_depends_on_the_house_and_holds_on_new_ones(model):
    houses = located(model, made_up(4_000, 3).assign(ventilation=""))
    found, measured = model.estimate(houses), houses["ach50"].to_numpy()
    old = (houses["year_built"] < 1960).to_numpy()
    for part in (old, ~old):
        scores = score(measured[part], found.ach50[part], found.low[part], found.high[part])
        assert 76 < scores.inside_pct < 84
    widths = np.log(found.high / found.low)
    assert widths[old].mean() > 1.8 * widths[~old].mean()


def test_the_ventilation_effect_is_recovered(model):
    effects = model.file.tables["extras"]["ventilation"]["effects"]
    assert effects["none"] - effects["hrv_hvi_certified"] == pytest.approx(0.2, abs=0.04)


def test_new_houses_are_calibrated_to_the_median_given(model):
    sample = training.as_built_sample(located(model, made_up(4_000, 4)), "ON")
    assert np.median(model.estimate(sample).ach50) == pytest.approx(1.5, rel=0.12)
