"""The energy model: HOT2000's answer for a house, from what the form knows of it."""

import base64
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
import pandas as pd

import resources
from engine.airtightness.cost.infiltration import air_changes_per_hour
from engine.airtightness.energy import inputs, network
from engine.airtightness.energy.balance import AIR, PARTS, Balance, Saving
from engine.airtightness.energy.inputs import Planned
from engine.analysis import MODEL_SUFFIX
from engine.inputs.frames import Flags, Floats, Ints, look_up
from engine.learning.model_file import ModelFile, load_model

SUBJECT = "house_energy"
BUNDLED = resources.ROOT / "models" / f"{SUBJECT}{MODEL_SUFFIX}"
SHAPE_EXPONENTS = {"envelope_area_m2": 2 / 3, "heated_floor_area_m2": 1, "highest_ceiling_m": 1 / 3}
"""How each of these entries grows with the volume."""
_LARGEST_ODDITY = 0.7
"""On the logarithm: an entry that is further from what the volume suggests counts as this far."""


@dataclass(frozen=True)
class Ranged:
    """A figure with its 80 % range."""

    middle: Floats
    low: Floats
    high: Floats


def packed(array: Floats) -> dict[str, Any]:
    """For a model's tables: single precision, little-endian, in Base64."""
    return {
        "shape": array.shape,
        "values": base64.b64encode(array.astype("<f4").tobytes()).decode(),
    }


def _unpacked(shape: list[int], values: str) -> Floats:
    return np.frombuffer(base64.b64decode(values), "<f4").reshape(shape).astype(float)


class EnergyModel:
    def __init__(self, file: ModelFile) -> None:
        self.file = file
        self.id, self.card = file.id, file.card
        self.weights = {name: _unpacked(**one) for name, one in file.tables["weights"].items()}


class HeatBalances:
    """Of complete, located houses, each with its tested or estimated ACH50."""

    def __init__(
        self, model: EnergyModel, houses: pd.DataFrame, ach50: Floats, measured: Flags
    ) -> None:
        self._weights, self._tables = model.weights, model.file.tables
        self.houses, self.ach50, self.measured = houses, ach50, measured
        self._house = inputs.house_of(houses, ach50, measured, self._tables)
        self._out = network.outputs(self._weights, network.hidden(self._weights, self._house))
        self.balance = network.balance_of(self._weights, self._house, self._out)
        self._replaceable = inputs.replaceable(houses)
        self.fuel_known = np.where(self._replaceable["heating_fuel"] == "", np.nan, 1)
        """1 or NaN, as a factor on the figures that need the heating fuel."""
        self._billed_gj = np.zeros(len(houses))

    def use_efficiency(self, percent: Floats) -> None:
        """One that was typed. Above 100 % it is a heat pump's, and covers an electric back-up."""
        plant, typed = self.balance.plant, percent / 100
        pumped, burns = typed > 1, plant.burns > 0
        share = np.where(burns & (plant.pump_share > 0), plant.pump_share, 1)
        plant = plant._replace(
            efficiency=np.where((typed <= 1) & burns, typed, plant.efficiency),
            pump_share=np.where(pumped, share, plant.pump_share),
            pump_cop=np.where(pumped, typed, plant.pump_cop),
        )
        self.balance = self.balance._replace(plant=plant)

    def use_bills(self, fuel_gj: Floats, electricity_gj: Floats) -> None:
        """The heating fuel's bill scales the heat. Beside a burner, electricity's is the rest."""
        now, burns = self.balance, self.balance.plant.burns > 0
        factor = np.where(burns, fuel_gj, electricity_gj) / np.where(
            burns, now.fuel_gj, now.energy_gj
        )
        heat_factor = np.where(np.isnan(factor), 1, factor)
        now = now._replace(
            losses_gj=now.losses_gj * heat_factor[:, None],
            other_fuel_gj=now.other_fuel_gj * heat_factor,
        )
        rest = electricity_gj - now.plant.electricity_for(now.demand_gj)
        self.balance = now._replace(
            other_electricity_gj=np.where(np.isnan(rest), now.other_electricity_gj, rest)
        )
        self._billed_gj = np.nan_to_num(fuel_gj) + np.nan_to_num(electricity_gj)

    def energy_gj(self) -> Ranged:
        """What the bills gave has no range."""
        total = self.balance.energy_gj
        rest = self._ranged(np.maximum(total - self._billed_gj, 0), "energy")
        return Ranged(total, self._billed_gj + rest.low, self._billed_gj + rest.high)

    def design_heat_loss_kw(self) -> Ranged:
        return self._ranged(network.design_heat_loss_kw(self._house, self._out), "design")

    def _ranged(self, middle: Floats, name: str) -> Ranged:
        below, above = self._stretch(name) * network.log_spreads(self._out, name).T
        return Ranged(middle, middle * np.exp(-below), middle * np.exp(above))

    @cached_property
    def evidence(self) -> Ints:
        """0 for a tested house, 1 for one whose insulation is described, 2 for any other. Each
        has its own widths of range."""
        described = self.houses[list(inputs.INSULATION)].notna().to_numpy().all(axis=1)
        return np.where(self.measured, 0, np.where(described, 1, 2))

    def _stretch(self, name: str) -> Floats:
        stretches: Floats = np.array(self._tables["stretches"][name])
        return stretches[self.evidence]

    def losses_gj(self) -> Ranged:
        """A column for each part. The balance's own are those that explain savings; a regression
        on NRCan's archetypes turns them into HOT2000's."""
        logs = self.loss_inputs() @ self._weights["losses"]
        middle = self.balance.losses_gj * np.exp(logs)
        spreads = np.array(self._tables["loss_spreads"])[self.parts_known(), np.arange(len(PARTS))]
        return Ranged(middle, middle * np.exp(-spreads[..., 0]), middle * np.exp(spreads[..., 1]))

    def parts_known(self) -> Ints:
        """For each part, 1 if its own insulation, glazing or test was given."""
        insulation = (~np.isnan(self.houses[name].to_numpy()) for name in inputs.INSULATION)
        glazing = self._replaceable["window_glazing"] != ""
        return np.column_stack([*insulation, glazing, self.measured]).astype(int)

    def loss_inputs(self) -> Floats:
        houses, known = self.houses, []
        volume = houses["volume_m3"].to_numpy()
        for name, exponent in SHAPE_EXPONENTS.items():
            odd = np.log(houses[name].to_numpy() / volume**exponent) - self._tables["shapes"][name]
            known.append(np.nan_to_num(np.clip(odd, -_LARGEST_ODDITY, _LARGEST_ODDITY)))
        for name, codes in self._tables["loss_codes"].items():
            rows = look_up(houses[name], codes, 0)
            known += [rows == row for row in codes.values()]
        natural = houses["natural_ach"].to_numpy()
        for ach in (natural, natural + air_changes_per_hour(houses["fans_l_s"].to_numpy(), volume)):
            known.append(np.nan_to_num(np.log((ach + 0.02) / (self.ach50 / 20 + 0.02))))
        out = self._out
        guesses = (out["losses"], out["design"], out["gains"], self._house.inputs)
        return np.column_stack([np.ones(len(houses)), *known, *guesses])

    def work(self, planned: Planned) -> network.Work:
        return inputs.work_of(self._replaceable, self._house, self.ach50, self.measured, planned)

    def saving(self, work: network.Work) -> Saving:
        return network.saving_of(self._weights, self._house, self._out, self.balance, work)

    def saving_range(
        self,
        by_measure_gj: Floats,
        total_gj: Floats,
        from_estimate: Floats,
        by_the_way: Floats | float = 0,
    ) -> Ranged:
        """Wider where the work tightens the house `by_the_way`, by a share that is not known.
        Work that can only help is not given a low end below nothing."""
        stretch = np.where(by_the_way, self._stretch("by_the_way"), self._stretch("saving"))
        stretch = np.where(from_estimate, self._stretch("from_estimate"), stretch)
        below, above = (
            stretch * error
            for error in network.saving_errors_gj(
                self._out, self.balance, by_measure_gj, from_estimate
            )
        )
        helps = (by_measure_gj >= 0).all(axis=1) & (from_estimate == 0)
        low = np.where(helps, np.maximum(total_gj - below, 0), total_gj - below)
        return Ranged(total_gj, low, total_gj + above)

    def air_loss(self) -> tuple[Floats, Floats]:
        """The fuel and the electricity that make up for the air's loss."""
        now: Balance = self.balance
        heat = now.losses_gj[:, AIR]
        return now.plant.fuel_for(heat), now.plant.electricity_for(heat)


@cache
def bundled_energy_model() -> EnergyModel:
    return EnergyModel(load_model(BUNDLED, SUBJECT))
