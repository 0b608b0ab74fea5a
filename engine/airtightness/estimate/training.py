"""Training the estimate, and calibrating it for new houses."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from engine.airtightness import SUBJECT
from engine.airtightness.estimate import features, peers
from engine.airtightness.estimate.features import Matrix, young_houses
from engine.airtightness.estimate.places import Places
from engine.airtightness.model import THIN_YOUNG_HOUSES, AirtightnessModel
from engine.inputs.frames import Floats, Remarks
from engine.learning import ranges
from engine.learning.boosting import xgboost
from engine.learning.card import Card
from engine.learning.model_file import ModelFile
from engine.learning.ridge import least_squares
from engine.learning.scoring import split_by_group
from engine.progress import Progress, silent

_LOCAL_HOUSES_FOR_HALF_TRUST = 50
# Leaky houses have a long upper tail, which a fit to the logarithm underrates. The stretch makes
# up for it, and the shift leaves half of the tests on each side of the estimate. Both were chosen
# on a part of the training houses.
_STRETCH, _SHIFT = 0.03, -0.005


@dataclass(frozen=True)
class Settings:
    seed: int = 1
    rounds: int = 1100
    spread_rounds: int = 150


def train(
    houses: pd.DataFrame,
    cities: dict[str, dict[str, str]],
    settings: Settings,
    progress: Progress = silent,
) -> AirtightnessModel:
    """`houses` has the house fields and `group_id`; its `city` is the weather region.

    The result has no adjustments yet: `calibration` adds those.
    """
    codes, random = features.category_codes(), np.random.default_rng(settings.seed)
    halves = split_by_group(houses["group_id"], [0.5], settings.seed + 1)
    unseen = []
    for half in (0, 1):
        progress(half / 5, f"Measuring errors on unseen houses, half {half + 1} of 2")
        places, booster = _fit_trees(houses[halves != half], cities, settings, random)
        others = _located(houses[halves == half], places)
        full = features.to_matrix(others, codes)
        for form in (full, features.basic_form(full), features.partial_form(full, random)):
            errors = np.log(others["ach50"].to_numpy()) - booster.inplace_predict(form)
            unseen.append(
                (features.spread_inputs(form), errors, features.range_groups(others, form))
            )
    progress(0.4, "Fitting the ranges")
    spread, stretches = _fit_ranges(unseen, settings, random)
    progress(0.6, "Fitting the estimate")
    places, booster = _fit_trees(houses, cities, settings, random)
    tables = {
        "codes": codes,
        "places": places,
        "peers": peers.tabulate(houses.assign(abroad=False)),
        "stretches": stretches,
        "counts": {
            "all": houses["province"].value_counts().to_dict(),
            "young": young_houses(houses)["province"].value_counts().to_dict(),
        },
        "territories": {},
        "extras": {},
        "as_built": {"basic": {}, "detailed": {}, "doubt": 0.0},
    }
    card = Card(SUBJECT, "Airtightness model", ranges_seen=spans_seen(houses))
    return AirtightnessModel(ModelFile(card, tables, {"estimate": booster, "spread": spread}))


def spans_seen(houses: pd.DataFrame) -> dict[str, list[float]]:
    return {
        name: [round(float(limit), 2) for limit in houses[name].quantile([0.0002, 0.9998])]
        for name in ("year_built", "volume_m3", *features.INSULATION)
        if houses[name].notna().any()
    }


def targets_of(log_ach50: Floats) -> Floats:
    return np.asarray(log_ach50 + _STRETCH * (log_ach50 - log_ach50.mean()) + _SHIFT)


def tree_tuning(names: Sequence[str], never_leakier: Collection[str], seed: int) -> dict[str, Any]:
    """XGBoost's settings, as they suit a million houses."""
    return {
        "grow_policy": "lossguide",
        "max_leaves": 255,
        "max_depth": 0,
        "max_bin": 1024,
        "eta": 0.05,
        "min_child_weight": 30,
        "reg_lambda": 100,
        "colsample_bynode": 0.35,
        "max_cat_to_onehot": 1,
        "monotone_constraints": tuple(-int(name in never_leakier) for name in names),
        "seed": seed,
    }


def _located(houses: pd.DataFrame, places: dict[str, Any]) -> pd.DataFrame:
    return Places(places).locate(houses, Remarks(len(houses)))


def _fit_trees(
    houses: pd.DataFrame,
    cities: dict[str, dict[str, str]],
    settings: Settings,
    random: np.random.Generator,
) -> tuple[dict[str, Any], xgboost.Booster]:
    places = _tabulate_places(houses) | {"cities": cities}
    full = features.to_matrix(_located(houses, places), features.category_codes())
    log_ach50 = np.log(houses["ach50"].to_numpy())
    inputs, targets = _with_short_forms(full, targets_of(log_ach50), random)
    tuning = tree_tuning(features.NAMES, features.NEVER_LEAKIER_WITH_MORE, settings.seed)
    data = xgboost.QuantileDMatrix(
        inputs, targets, feature_types=features.TYPES, enable_categorical=True, max_bin=1024
    )
    return places, xgboost.train(tuning, data, settings.rounds)


def _with_short_forms(
    full: Matrix, targets: Floats, random: np.random.Generator
) -> tuple[Matrix, Floats]:
    """Every house in full, and some again with inputs blanked: trees that have seen only full
    rows misjudge short forms. The shortest forms are the first steps of an explanation."""

    def some(share: float) -> np.ndarray:
        return np.flatnonzero(random.random(len(full)) < share)

    rows = some(0.22)
    parts = [(full, targets), (features.partial_form(full[rows], random), targets[rows])]
    for steps in range(len(features.STEPS) + 1):
        rows = some(0.14 if steps == len(features.BASIC_STEPS) else 0.01)
        parts.append((features.up_to(full[rows], steps), targets[rows]))
    return np.vstack([part[0] for part in parts]), np.concatenate([part[1] for part in parts])


def _tabulate_places(houses: pd.DataFrame) -> dict[str, Any]:
    """Averages over the tested houses of each weather region and postal area."""
    placed = houses[houses["latitude"].notna() & (houses["fsa"] != "")]
    log_ach50 = placed["ach50"].transform("log")
    alike = log_ach50.groupby([placed["year_built"] // 10, placed["dwelling_type"]])
    by_area = placed.assign(excess=log_ach50 - alike.transform("mean")).groupby("fsa")
    areas = by_area[["latitude", "longitude"]].median()
    areas.insert(0, "region", by_area["city"].first())
    areas["leakiness"] = by_area["excess"].sum() / (by_area.size() + _LOCAL_HOUSES_FOR_HALF_TRUST)
    areas[["year_built", "volume_m3"]] = by_area[["year_built", "volume_m3"]].median()
    regions = placed.groupby("city")[["latitude", "longitude", "hdd18"]].median()
    return {
        name: dict(zip(table.index, table.round(3).to_numpy().tolist(), strict=True))
        for name, table in (("areas", areas), ("regions", regions))
    }


def _fit_ranges(
    unseen: list[tuple[Matrix, Floats, dict[str, Any]]],
    settings: Settings,
    random: np.random.Generator,
) -> tuple[xgboost.Booster, ranges.Scales]:
    inputs = np.vstack([part[0] for part in unseen])
    errors = np.concatenate([part[1] for part in unseen])
    groups = {name: np.concatenate([part[2][name] for part in unseen]) for name in unseen[0][2]}
    some = random.random(len(errors)) < 1 / 3
    spread = ranges.fit_spread(
        inputs[some], errors[some], features.SPREAD_TYPES, settings.seed, settings.spread_rounds
    )
    return spread, ranges.fit_scales(errors, *ranges.spread(spread, inputs), groups)


# Adjustments for what the large table lacks: ventilation, plan shape, Yukon and new houses.
#
# Each function adds its table to the model in place, so the next one starts from the last.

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
    fitted = least_squares(
        (flags - flags.mean()).to_numpy(), errors, penalty=_HOUSES_FOR_HALF_TRUST
    )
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
    uncertainty = round(float(_Z_80 * np.sqrt(np.mean(known**2))), 4)
    model.file.tables["as_built"] = {**shifts, "doubt": uncertainty}


def fit_new_home_range(model: AirtightnessModel, homes: pd.DataFrame) -> None:
    """Lower the low end for new houses until the range holds 80 % of located `homes`, which were
    tested at completion, on the full and on the basic form."""
    homes, as_built = homes.assign(test_year=homes["year_built"]), model.file.tables["as_built"]
    full = features.to_matrix(homes, model.file.tables["codes"])
    forms = [
        (form, np.log(homes["ach50"].to_numpy()) - model.centre(homes, form))
        for form in (full, features.basic_form(full))
    ]

    def holds(below: float) -> bool:
        as_built["below"] = below
        inside = []
        for form, errors in forms:
            low, high = model.limits(homes, form)
            inside.append((-low <= errors) & (errors <= high))
        return bool(np.mean(inside) >= ranges.COVERAGE)

    widths = np.round(np.arange(as_built["doubt"], 2, 0.02), 2).tolist()
    as_built["below"] = next(filter(holds, widths), widths[-1])
