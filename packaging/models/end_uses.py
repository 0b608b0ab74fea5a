"""Rebuild resources/benchmarking/end_uses.json: python packaging/models/end_uses.py DATA

DATA holds benchmarking/cbecs2018_all.csv.gz (heating and cooling of every type),
benchmarking/cbecs2018_offices.csv.gz (ten end uses by fuel) and
audit/cbecs2018_end_use_intensity.csv.gz (EIA's table E2). The uses other than heating and cooling
start from each type's row of E2, and the offices teach how they move with the inputs.
"""

import json
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from cbecs import load_cbecs
from scipy.optimize import minimize
from scipy.special import softmax

from engine.benchmarking import end_uses
from engine.benchmarking.end_uses import FUEL, FUEL_SERVES, SURVEY_USES
from engine.benchmarking.survey.regression import USE_INPUTS, Terms, types_of
from engine.benchmarking.walk_through_fields import FIELDS
from engine.inputs.frames import Flags, Floats
from engine.site.fuels import KWH_PER_KBTU

_E2_ROWS = {
    "education": "Education", "food_sales": "Food sales", "food_service": "Food service",
    "hospital": "Inpatient", "outpatient": "Outpatient", "laboratory": "Health care",
    "lodging": "Lodging", "nursing": "Lodging", "retail": "Retail (other than mall)",
    "strip_mall": "Enclosed and strip malls", "enclosed_mall": "Enclosed and strip malls",
    "office": "Office", "assembly": "Public assembly", "public_order": "Public order and safety",
    "worship": "Religious worship", "service": "Service", "warehouse": "Warehouse and storage",
    "refrigerated_warehouse": "Food sales", "other": "Other", "vacant": "Vacant",
}  # fmt: skip
"""E2 has no row for laboratories, nursing homes or cold stores, which take the nearest."""
TYPES = list(_E2_ROWS)
_SMOOTH = 0.01
"""The absolute error is rounded off within one point, so that it has a gradient."""
_PENALTY, _WEIGHT_POWER = 2e-5, 0.6
_WALK_THROUGH = [field.name for field in FIELDS] + ["year_built"]
_OPERATION = [n for label, names in USE_INPUTS.items() for n in names][3:]


@dataclass(frozen=True)
class EndUseSurvey:
    buildings: pd.DataFrame
    weights: Floats
    kwh: Floats
    """Electricity, then fuel."""
    shares: Floats
    """Of site energy, for the ten uses. Only offices have more than the first two."""
    electric_shares: Floats
    """Electricity's part of those, for offices."""

    def part(self, rows: Flags) -> "EndUseSurvey":
        arrays = self.weights, self.kwh, self.shares, self.electric_shares
        return EndUseSurvey(self.buildings[rows].reset_index(drop=True), *(a[rows] for a in arrays))

    @property
    def types(self) -> Floats:
        return np.equal.outer(types_of(self.buildings["use"].tolist()), TYPES).astype(float)

    def terms(self, known: int = 2) -> Terms:
        """0 knows type, area, climate and bills; 1 adds use and heating fuel; 2 knows all."""
        hidden = [_WALK_THROUGH + _OPERATION, _WALK_THROUGH[1:], []][known]
        blanks = {n: "" if self.buildings[n].dtype.kind != "f" else np.nan for n in hidden}
        return end_uses.split_terms(self.buildings.assign(**blanks), *self.kwh.T)


def load(data: Path) -> tuple[EndUseSurvey, Floats]:
    """The survey, and each type's intensities in E2."""
    survey, raw = load_cbecs(data / "benchmarking")
    offices = pd.read_csv(data / "benchmarking/cbecs2018_offices.csv.gz", index_col="building_id")
    offices, site = offices.reindex(raw["building_id"]), raw[["site_energy_kbtu"]].to_numpy()
    shares, electric = (
        offices[[f"end_use_{fuel}{use}_kbtu" for use in SURVEY_USES]].fillna(0).to_numpy() / site
        for fuel in ("", "electricity_")
    )
    other = offices["survey_weight"].isna().to_numpy()
    shares[other] = electric[other] = np.nan
    shares[:, :2] = raw[["end_use_heating_kbtu", "end_use_cooling_kbtu"]].fillna(0) / site
    electricity = raw["electricity_kbtu"].fillna(0).to_numpy()
    kwh = KWH_PER_KBTU * np.column_stack([electricity, np.maximum(site[:, 0] - electricity, 0)])
    e2 = pd.read_csv(data / "audit/cbecs2018_end_use_intensity.csv.gz", index_col="building_type")
    e2 = e2.drop(columns="total")
    intensities = e2.fillna(e2.median()).loc[list(_E2_ROWS.values())].to_numpy()
    whole = EndUseSurvey(survey.buildings, survey.weights, kwh, shares, electric)
    return whole.part(electricity > 0), intensities


def fit(survey: EndUseSurvey, intensities: Floats) -> dict[str, Any]:
    """Least absolute error, on every building three times: with few, some and all inputs."""
    types, every = survey.types, np.column_stack(list(survey.terms().values()))
    filled = np.where(np.isnan(every), np.nanmean(every, axis=0), every)
    means = types.T @ filled / types.sum(axis=0)[:, None]
    limits = np.nanquantile(every, [0.001, 0.999], axis=0)
    seen = [survey.terms(known) for known in range(3)]
    inputs = np.vstack([end_uses.design(terms, types @ means, limits) for terms in seen])
    absent = np.vstack([end_uses.absent_uses(terms) for terms in seen])
    sizes = np.maximum(inputs.std(axis=0), 0.1)
    types, shares, electric, supplied = (
        np.tile(one, (3, 1)) for one in (types, survey.shares, survey.electric_shares, survey.kwh)
    )
    supplied = (supplied / supplied.sum(axis=1, keepdims=True))[:, :, None]
    weights = np.tile(survey.weights**_WEIGHT_POWER, 3)[:, None]
    weights /= weights.sum()

    start = np.repeat(np.log(intensities)[:, None], 2, axis=1)
    start[:, FUEL, [to not in FUEL_SERVES for to in SURVEY_USES.values()]] = -50
    start[:, FUEL, 6:9] = -50  # of the equipment, fuel runs only the cooking
    fixed = (types @ start.reshape(len(TYPES), -1)).reshape(len(types), 2, -1) + absent
    design = np.hstack([types, np.ones((len(types), 1)), inputs / sizes])
    free = np.ones((design.shape[1], 2, len(SURVEY_USES)))
    free[: len(TYPES), :, 2:] = 0  # nothing but E2 tells the types apart in the other uses
    free = free.reshape(len(free), -1)

    def loss(flat: Floats) -> tuple[float, Floats]:
        slopes = flat.reshape(free.shape)
        found = softmax(fixed + (design @ slopes).reshape(fixed.shape), axis=2)
        parts = found * supplied
        errors = np.nan_to_num([parts.sum(axis=1) - shares, parts[:, 0] - electric])
        sizes = np.sqrt(errors**2 + _SMOOTH**2)
        scale = weights * np.array([1, 0.2])[:, None, None]
        whole, of_electricity = scale * errors / sizes
        pull = np.stack([whole + of_electricity, whole], axis=1) * supplied
        pull = found * (pull - (pull * found).sum(axis=2, keepdims=True))
        gradient = design.T @ pull.reshape(len(design), -1) + 2 * _PENALTY * slopes
        return float((scale * sizes).sum() + _PENALTY * flat @ flat), (gradient * free).ravel()

    best = minimize(
        loss, np.zeros(free.size), jac=True, method="L-BFGS-B", options={"maxiter": 250}
    )
    of_type, common, slopes = np.split(best.x.reshape(free.shape), [len(TYPES), len(TYPES) + 1])
    arrays = {
        "means": means,
        "limits": limits,
        "levels": start.reshape(len(TYPES), -1) + of_type + common,
        "slopes": slopes / sizes[:, None],
    }
    return {"types": TYPES} | {name: one.round(4).tolist() for name, one in arrays.items()}


if __name__ == "__main__":
    table = fit(*load(Path(sys.argv[1])))
    end_uses.TABLE.write_text(json.dumps(table, separators=(",", ":")), "utf-8")
