"""Adjustments for what the large table lacks: ventilation, plan shape, Yukon and new houses.

Each function adds its table to the model in place, so the next one starts from the last.
"""

import numpy as np
import pandas as pd

from engine.airtightness.estimate import features
from engine.airtightness.estimate.vintages import young_houses
from engine.airtightness.model import THIN_YOUNG_HOUSES, AirtightnessModel
from engine.inputs.frames import Floats

_EXTRAS = ("ventilation", "plan_shape")
_HOUSES_FOR_HALF_TRUST = 30
_YEARS = (1940, 1970, 1985, 1995, 2005, 2015)
_YEARS_ALIKE = 6
_Z_80 = 1.2816


def fit_extras(model: AirtightnessModel, audited: pd.DataFrame) -> None:
    """A ridge regression on the errors for houses that the trees have not seen.

    These inputs come from one small source. In the trees, their presence would name that source;
    here its offset is fitted and thrown away.
    """
    errors = np.log(audited["ach50"].to_numpy() / model.estimate(audited).ach50)
    flags = pd.get_dummies(audited[list(_EXTRAS)], prefix_sep=" ", dtype=float)
    flags["province YT"] = (audited["province"] == "YT").astype(float)
    centred = (flags - flags.mean()).to_numpy()
    penalty = _HOUSES_FOR_HALF_TRUST * np.eye(flags.shape[1])
    fitted = np.linalg.solve(centred.T @ centred + penalty, centred.T @ errors)
    effects = dict(zip(flags.columns, fitted.round(4).tolist(), strict=True))
    tables = model.file.tables
    tables["territories"] = {"YT": effects["province YT"]}
    for name in _EXTRAS:
        own = {
            flag.split()[1]: effect for flag, effect in effects.items() if flag.split()[0] == name
        }
        each = audited[name].map(own).to_numpy(float)
        usual = [
            np.average(
                each, weights=np.exp(-0.5 * ((audited["year_built"] - year) / _YEARS_ALIKE) ** 2)
            )
            for year in _YEARS
        ]
        tables["extras"][name] = {
            "effects": own,
            "years": _YEARS,
            "usual": np.round(usual, 4).tolist(),
        }
    # The data hold no integrated system. The paper ranks it next to a certified HRV.
    ventilation = tables["extras"]["ventilation"]["effects"]
    ventilation["ims"] = ventilation["hrv_hvi_certified"]
    for province, count in audited["province"].value_counts().items():
        tables["counts"]["all"][province] = tables["counts"]["all"].get(province, 0) + count


def as_built_sample(houses: pd.DataFrame, province: str) -> pd.DataFrame:
    """A province's youngest houses, as built; where it has too few, Canada's, moved there."""
    young = young_houses(houses)
    local = young[young["province"] == province]
    if len(local) < THIN_YOUNG_HOUSES / 2:
        local = young.assign(province=province, **dict.fromkeys(features.STEPS["place"], np.nan))
    return local.assign(test_year=local["year_built"])


def fit_as_built(model: AirtightnessModel, houses: pd.DataFrame, medians: pd.DataFrame) -> None:
    """Move each province's median estimate toward its median of new homes tested at completion.

    `medians` is indexed by province, with `homes` and `median_ach50`. A median of few homes moves
    the estimate only part of the way.
    """
    shifts: dict[str, dict[str, float]] = {"basic": {}, "detailed": {}}
    for province, homes, median in medians[["homes", "median_ach50"]].itertuples():
        sample = as_built_sample(houses, province)
        full = features.to_matrix(sample, model.file.tables["codes"])
        added = model.adjustments(sample, full)["province"]
        for form, matrix in (("basic", features.basic_form(full)), ("detailed", full)):
            gap = np.log(median) - np.median(model.trees(matrix) + added)
            shifts[form][province] = round(float(gap * homes / (homes + _HOUSES_FOR_HALF_TRUST)), 4)
    known: Floats = np.array(
        [shift for code, shift in shifts["detailed"].items() if code not in features.TERRITORIES]
    )
    # How far the youngest houses lay from new ones tells how far this calibration may be off.
    doubt = round(float(_Z_80 * np.sqrt(np.mean(known**2))), 4)
    model.file.tables["as_built"] = {**shifts, "doubt": doubt}
