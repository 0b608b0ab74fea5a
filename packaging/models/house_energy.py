"""Rebuild the bundled house energy model: python packaging/models/house_energy.py DATA_FOLDER

It starts from the bundled airtightness model's estimates, so rebuild that one first.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any

import energuide
import house_energy_data as data
import numpy as np
import pandas as pd
from airtightness_card import BASIC

from engine.airtightness.assess import assess
from engine.airtightness.cost.assess import assess_cost
from engine.airtightness.energy import inputs
from engine.airtightness.energy.balance import PARTS
from engine.airtightness.energy.model import (
    BUNDLED,
    SHAPE_EXPONENTS,
    SUBJECT,
    EnergyModel,
    HeatBalances,
    packed,
)
from engine.airtightness.energy.rates import rates_of
from engine.airtightness.estimate.houses import prepare
from engine.airtightness.fields import HOUSE
from engine.airtightness.model import bundled_model
from engine.airtightness.retrofit.fields import WORK
from engine.inputs.frames import to_frame
from engine.inputs.problems import Columns
from engine.learning.card import Card, Evidence
from engine.learning.model_file import ModelFile, save_model
from engine.learning.ranges import COVERAGE
from engine.learning.ridge import least_squares

_PARTIAL_SHARE, _BASIC_SHARE, _TUNING_ONE_IN = 0.3, 0.06, 40
_LOSS_PENALTY, _FOLDS, _SMALLEST_LOSS_GJ = 10.0, 5, 1.0
_SAVINGS = ("saving", "by_the_way", "from_estimate")
_PLANNED = [field.name for field in WORK["A"]]
_DESCRIBED = [*BASIC, "city", "fsa", "latitude", "longitude", "hdd18", *data.DETAILS]
FORMS = {
    "A test, and all inputs": [*_DESCRIBED, "test_year", "ach50"],
    "No test, all other inputs": [*_DESCRIBED, "test_year"],
    "The five basic inputs": [*BASIC, "test_year"],
}


def _forms(
    houses: pd.DataFrame, random: np.random.Generator, shares: tuple[float, float]
) -> list[tuple[pd.DataFrame, pd.DataFrame]]:
    """Each form beside its houses in full: all of them, and shares as partial and basic forms."""
    partial, basic = (houses.sample(frac=share, random_state=random) for share in shares)
    return [
        (houses, houses),
        (data.partial_form(partial, random), partial),
        (data.basic_form(basic), basic),
    ]


def fit_network(houses: pd.DataFrame, tables: dict[str, Any], epochs: int, seed: int) -> Any:  # noqa: ANN401
    from house_energy_fit import Outcome, fit  # JAX

    random, parts = np.random.default_rng(seed), []
    for form, full in _forms(houses, random, (_PARTIAL_SHARE, _BASIC_SHARE)):
        ach50, measured = data.present_ach50(form)
        house = inputs.house_of(form, ach50, measured, tables)
        planned = data.planned_of(form, full, random)
        work = inputs.work_of(inputs.replaceable(form), house, ach50, measured, planned)
        real = full[[
            "hot2000_energy_gj", "hot2000_electricity_gj", "hot2000_design_heat_loss_kw",
            "post_hot2000_energy_gj", "post_hot2000_electricity_gj",
        ]]  # fmt: skip
        known = (form["heating_fuel"] != "").to_numpy(float)
        share = np.where(work.by_the_way, 1, work.ach50_share * ach50 / full["ach50"].to_numpy())
        parts.append((house, work, Outcome._make([*real.to_numpy().T, known, share])))
    examples: Any = tuple(
        type(kind[0])(*map(np.concatenate, zip(*kind, strict=True)))
        for kind in zip(*parts, strict=True)
    )
    return fit(examples, len(tables["regions"]) + 1, len(tables["areas"]) + 1, epochs, seed)


def fit_stretches(model: EnergyModel, houses: pd.DataFrame, seed: int) -> None:
    """Widen each range until it holds 80 % of houses that the network has not seen, for each
    kind of evidence."""
    random, needed = np.random.default_rng(seed), dict[str, list[Any]]()
    for form, full in [*_forms(houses, random, (1, 1)), (houses.assign(ach50=np.nan), houses)]:
        balances = HeatBalances(model, form, *data.present_ach50(form))
        stretches = {}
        for name, figure, real in (
            ("energy", balances.energy_gj(), full["hot2000_energy_gj"]),
            ("design", balances.design_heat_loss_kw(), full["hot2000_design_heat_loss_kw"]),
        ):
            end = np.where(real < figure.middle, figure.low, figure.high)
            stretches[name] = np.log(real.to_numpy() / figure.middle) / np.log(end / figure.middle)
        work = balances.work(data.planned_of(form, full, random))
        saving = balances.saving(work)
        gj = balances.saving_range(
            saving.by_measure_gj, saving.total_gj, work.from_estimate, work.by_the_way
        )
        saved = (full["hot2000_energy_gj"] - full["post_hot2000_energy_gj"]).to_numpy()
        reach = np.abs(np.where(saved < gj.middle, gj.low, gj.high) - gj.middle)
        stretch = np.abs(saved - gj.middle) / np.maximum(reach, 1e-6)
        stretch[(saved < 0) & (gj.low == 0)] = 1e6  # no stretch takes the low end below nothing
        kind = np.select([work.from_estimate > 0, work.by_the_way > 0], [2, 1], 0)
        for at, name in enumerate(_SAVINGS):
            stretches[name] = np.where(kind == at, stretch, np.nan)
        for name, values in stretches.items():
            needed.setdefault(name, []).append(pd.Series(values, balances.evidence))
    for name, parts in needed.items():
        found = pd.concat(parts).groupby(level=0).quantile(COVERAGE)
        model.file.tables["stretches"][name] = found.ffill().bfill().round(3).tolist()


def _balances(model: EnergyModel, columns: Columns) -> HeatBalances:
    """Of archetypes, as `assess` prepares them."""
    houses = prepare(columns, bundled_model(), 2020).houses
    beyond = ("heating_efficiency_pct", "envelope_area_m2", "highest_ceiling_m")
    houses = pd.concat([houses, to_frame([HOUSE[name] for name in beyond], columns)], axis=1)
    ach50, measured = data.present_ach50(houses)
    houses, exponent = houses.assign(guarded=False), np.full(len(houses), np.nan)
    _, airflow = assess_cost(columns, houses, ach50, exponent, rates_of(columns, houses))
    return HeatBalances(model, houses.assign(**airflow._asdict()), ach50, measured)


def fit_losses(model: EnergyModel, archetypes: data.Archetypes, seed: int) -> None:
    """A ridge regression from the balance's losses to HOT2000's. Its ranges are from folds."""
    tables, random = model.file.tables, np.random.default_rng(seed)
    full = _balances(model, archetypes.columns).houses
    tables["shapes"] = {
        name: float(np.log(full[name] / full["volume_m3"] ** exponent).median())
        for name, exponent in SHAPE_EXPONENTS.items()
    }
    tables["loss_codes"] = {
        name: {code: row for row, code in enumerate(sorted(set(full[name]) - {""}), 1)}
        for name in ("plan_shape", "ventilation")
    }
    forms = [_balances(model, archetypes.form(share, random)) for share in (0, 0, 0.4, 1)]
    design = np.vstack([form.loss_inputs() for form in forms])
    real = np.maximum(archetypes.losses_gj, _SMALLEST_LOSS_GJ)
    targets = np.vstack([np.log(real / form.balance.losses_gj) for form in forms])
    known = np.vstack([form.parts_known() for form in forms])
    fold = np.tile(np.arange(len(real)) % _FOLDS, len(forms))

    def fitted(rows: Any) -> Any:  # noqa: ANN401
        """Reweighted towards the median, since a few foundations lose next to nothing."""
        found = []
        for target in targets[rows].T:
            weights = np.ones(len(target))
            for _ in range(3):
                terms = least_squares(design[rows], target, weights=weights, penalty=_LOSS_PENALTY)
                weights = 0.15 / np.hypot(target - design[rows] @ terms, 0.1)
            found.append(terms)
        return np.column_stack(found)

    errors = np.empty_like(targets)
    for one in range(_FOLDS):
        errors[fold == one] = targets[fold == one] - design[fold == one] @ fitted(fold != one)
    tail = (1 - COVERAGE) / 2
    tables["loss_spreads"] = [
        [
            np.abs(np.quantile(part[its == given], [tail, 1 - tail])).round(3).tolist()
            for part, its in zip(errors.T, known.T, strict=True)
        ]
        for given in (0, 1)
    ]
    model.weights["losses"] = fitted(fold >= 0)
    tables["weights"]["losses"] = packed(model.weights["losses"])


def _inside(results: Columns, stem: str, unit: str, real: Any) -> float:  # noqa: ANN401
    low, high = (np.array(results[f"{stem}_{end}_{unit}"], float) for end in ("low", "high"))
    return float(100 * np.mean((low <= real) & (real <= high)))


def accuracy(model: EnergyModel, houses: pd.DataFrame) -> Evidence:
    energy, design, after = (
        houses[name].to_numpy()
        for name in ("hot2000_energy_gj", "hot2000_design_heat_loss_kw", "post_hot2000_energy_gj")
    )
    rows: list[list[Any]] = []
    for form, names in FORMS.items():
        blanked = houses if "wall_rsi" in names else data.basic_form(houses)
        planned = data.planned_of(blanked, houses, None)
        done = houses.assign(**{f"post_{name}": cells for name, cells in planned.items()})
        results = assess(energuide.as_columns(done, [*names, *_PLANNED]), energy=model)
        gj, kw, saved = (
            np.array(results[name], float)
            for name in ("energy_gj", "design_heat_loss_kw", "post_saving_gj")
        )
        rows.append([
            form, len(houses),
            100 * np.median(np.abs(gj / energy - 1)), _inside(results, "energy", "gj", energy),
            100 * np.median(np.abs(kw / design - 1)),
            _inside(results, "design_heat_loss", "kw", design),
            100 * np.mean(np.abs(saved / gj - (1 - after / energy))),
            _inside(results, "post_saving", "gj", energy - after),
        ])  # fmt: skip
    return Evidence(
        "Agreement with HOT2000, on houses that the model never saw",
        "Errors of the energy and the design heat loss are medians. That of the saving is the "
        "mean, in points of the house's energy. Inside is the share within the 80 % range.",
        ["From", "Houses", "Energy, %", "Inside, %", "Design loss, %", "Inside, %",
         "Saving, points", "Inside, %"],
        [None, 0, 1, 1, 1, 1, 2, 1],
        rows,
    )  # fmt: skip


def archetype_accuracy(model: EnergyModel, archetypes: data.Archetypes) -> Evidence:
    real, rows = archetypes.losses_gj, list[list[Any]]()
    for form, share in (("A test, and all inputs", 0), ("The five basic inputs", 1)):
        results = assess(archetypes.form(share, np.random.default_rng(0)), energy=model)
        ours = np.array([results[f"loss_{part}_gj"] for part in PARTS], float).T
        shares = [one / one.sum(axis=1, keepdims=True) for one in (ours, real)]
        inside = [_inside(results, f"loss_{p}", "gj", real[:, at]) for at, p in enumerate(PARTS)]
        ratio = np.array(results["natural_ach"], float) / np.maximum(archetypes.natural_ach, 1e-3)
        rows.append([
            form, len(real), 50 * np.median(np.abs(shares[0] - shares[1]).sum(axis=1)),
            np.mean(inside), np.nanmedian(ratio), 100 * np.nanmedian(np.abs(ratio - 1)),
        ])  # fmt: skip
    return Evidence(
        "Where the heat goes, and natural air change, on archetypes that were not fitted",
        "All are medians, apart from the share of the five losses inside their 80 % ranges.",
        ["From", "Houses", "Heat in the wrong part, %", "Inside, %", "Air change over HOT2000's",
         "Its error, %"],
        [None, 0, 1, 1, 3, 1],
        rows,
    )  # fmt: skip


def finish(
    tables: dict[str, Any], weights: Any, split: energuide.Split, folder: Path, seed: int  # noqa: ANN401
) -> ModelFile:  # fmt: skip
    """The model from its fitted network, with its ranges, its losses and its card."""
    tables |= {
        "weights": {name: packed(one) for name, one in weights.items()},
        "stretches": dict.fromkeys(("energy", "design", *_SAVINGS), (1.0,) * 3),
    }
    model = EnergyModel(ModelFile(Card(SUBJECT, ""), tables, {}))
    tuning = split.fitted["group_id"] % _TUNING_ONE_IN == 0
    fit_stretches(model, split.fitted[tuning], seed)
    fitted, held_out = data.read_archetypes(folder)
    fit_losses(model, fitted, seed)
    card = Card(
        SUBJECT,
        "Canadian house energy",
        f"A heat balance whose coefficients come from a small neural network, fitted to HOT2000's "
        f"results for {int((~tuning).sum()):,} houses before and after their retrofit.",
        bundled_model().card.sources[:2],
        bundled_model().card.licence,
        ["It estimates what HOT2000 would calculate under standard conditions, not a household's "
         "bills. It is neither an EnerGuide rating nor a CSA F280 calculation."],
        FORMS["A test, and all inputs"],
        evidence=[accuracy(model, split.held_out), archetype_accuracy(model, held_out)],
    )  # fmt: skip
    return replace(model.file, card=card)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds energuide_energy.parquet and the others")
    parser.add_argument("-o", "--output", type=Path, default=BUNDLED)
    parser.add_argument("--epochs", type=int, default=12)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    split = data.read(options.folder)
    houses = split.fitted[split.fitted["group_id"] % _TUNING_ONE_IN != 0]
    tables = data.tables_of(houses)
    weights = fit_network(houses, tables, options.epochs, options.seed)
    save_model(finish(tables, weights, split, options.folder, options.seed), options.output)


if __name__ == "__main__":
    main()
