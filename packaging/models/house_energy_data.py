"""NRCan's houses with HOT2000's energy before and after their retrofit, as forms to learn from."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import energuide
import numpy as np
import pandas as pd
from airtightness_card import BASIC
from numpy.typing import ArrayLike

from engine.airtightness.blower_door.analysis import tested
from engine.airtightness.energy import inputs
from engine.airtightness.energy.balance import PARTS
from engine.airtightness.estimate.places import AREA, REGION, TOWN
from engine.airtightness.fields import HOUSE
from engine.airtightness.model import bundled_model
from engine.inputs.frames import Flags, Floats, Remarks
from engine.inputs.problems import Columns
from engine.learning.scoring import split_by_group

_PLANNED = (
    "has_heat_pump", "heat_pump_source", "heating_fuel", "heating_equipment", "window_glazing",
    "window_low_e",
)  # fmt: skip
_GROUPS = (
    ("ceiling_rsi",), ("wall_rsi",), ("foundation_rsi",), ("foundation_type", "pony_wall"),
    ("heating_fuel", "heating_system", "heating_equipment", "has_heat_pump", "heat_pump_source"),
    ("window_glazing", "window_low_e", "window_type", "window_frame"),
)  # fmt: skip
DETAILS = tuple(name for group in _GROUPS for name in group)
_PLACE = ("hdd18", "region", "area", *REGION, *AREA, *TOWN)
_FEWEST_IN_AREA = 30


def _coded(column: pd.Series, name: str) -> pd.Series:
    codes = {raw: HOUSE[name].parse(raw) for raw in column.dropna().unique().tolist()}
    return column.astype(object).map(codes).fillna("").astype(object)


def read(folder: Path) -> energuide.Split:
    """Located, and split as for the airtightness model. Results of 0 or beyond belief are out."""
    energy = pd.read_parquet(folder / "energuide_energy.parquet").set_index("house_row")
    added = energy.filter(like="hot2000_").astype(float)
    added["heat_pump_source"] = energy["heat_pump_source"].astype(object).fillna("")
    added["post_heat_pump_source"] = energy["post_heat_pump_source"].astype(object).fillna("")
    for name in set(_PLANNED) - {"heat_pump_source"}:
        added[f"post_{name}"] = _coded(energy[f"post_{name}"], name)
    ratio = added["post_hot2000_energy_gj"] / added["hot2000_energy_gj"]
    added = added[ratio.between(0.05, 3) & (added["hot2000_design_heat_loss_kw"] > 0)]
    split = energuide.read_houses(folder)
    parts = (
        part.drop(columns=added.columns, errors="ignore").join(added, how="inner")
        for part in (split.fitted, split.held_out)
    )
    places = bundled_model().places
    return energuide.Split(*(places.locate(part, Remarks(len(part))) for part in parts))


def tables_of(houses: pd.DataFrame) -> dict[str, Any]:
    """What stands in for a blank, and the rows of the tables of weights. Row 0 is a blank's."""

    def rows(names: Iterable[str]) -> dict[str, int]:
        return {name: row for row, name in enumerate(sorted(set(names) - {""}), 1)}

    by_period = houses.groupby(inputs.period_of(houses["year_built"]))
    areas = houses["area"].value_counts()
    codes = {name: rows(houses[name]) for name in inputs.CATEGORIES}
    hdd18 = houses.groupby("province")["hdd18"].median().dropna()
    return {
        "rsi": by_period[list(inputs.INSULATION)].median().round(2).to_numpy().tolist(),
        "hdd18": {"NT": 8_170.0} | hdd18.to_dict(),  # Yellowknife's stands for the territories
        "codes": codes,
        "regions": rows(houses["region"]),
        "areas": rows(areas.index[areas >= _FEWEST_IN_AREA]),
    }


def _blank(houses: pd.DataFrame, rows: ArrayLike, names: Iterable[str]) -> None:
    for name in names:
        blank = np.nan if houses[name].dtype == float else ""
        houses[name] = houses[name].mask(np.broadcast_to(rows, len(houses)), blank)


def basic_form(houses: pd.DataFrame) -> pd.DataFrame:
    houses = houses.copy()
    _blank(houses, True, (*DETAILS, *_PLACE, "ach50"))
    return houses


def partial_form(houses: pd.DataFrame, random: np.random.Generator) -> pd.DataFrame:
    """With entries left blank at random, as an auditor might leave them."""
    houses, count = houses.copy(), len(houses)
    rate = random.random(count) ** 1.3

    def some(share: float | Floats) -> Flags:
        return random.random(count) < share

    for group in _GROUPS:
        whole = some(rate)
        for name in group:
            fuel = 0.4 if name == "heating_fuel" else 1  # it is seldom left out
            _blank(houses, np.where(some(0.5), whole & some(fuel), some(rate * fuel)), [name])
    _blank(houses, houses["has_heat_pump"] == "", ["heat_pump_source"])
    _blank(houses, some(0.4), ["ach50"])
    place = random.random(count)
    for names, share in ((("area", *AREA), 0.65), (("region",), 0.35), (_PLACE, 0.25)):
        _blank(houses, place < share, names)
    return houses


def planned_of(
    form: pd.DataFrame, full: pd.DataFrame, random: np.random.Generator | None
) -> dict[str, Any]:
    """The work that was done. Where the form lacks what a part was like before, the work names
    only the parts that it changed. With `random`, some of it leaves out the ACH50 afterwards."""
    planned = {
        name: full[f"post_{name}"].to_numpy().copy()
        for name in (*_PLANNED, *inputs.INSULATION, "windows_changed", "heating_changed", "ach50")
    }
    left_out = random.random(len(form)) < 0.2 if random else False
    planned["ach50"][left_out | ~(planned["ach50"] > 0.2)] = np.nan
    for name in inputs.INSULATION:
        same = ~(planned[name] > full[name].to_numpy() + 0.1)
        planned[name][form[name].isna().to_numpy() & same] = np.nan
    had_pump = (full["has_heat_pump"] == "yes") & (form["has_heat_pump"] == "")
    planned["has_heat_pump"][had_pump.to_numpy()] = "no"
    return planned


def present_ach50(form: pd.DataFrame) -> tuple[Floats, Flags]:
    """The test or else the estimate, and which of the houses have a test."""
    ach50, measured = form["ach50"].to_numpy().copy(), form["ach50"].notna().to_numpy()
    if not measured.all():
        model, untested = bundled_model(), form[~measured]
        ach50[~measured] = model.estimate(untested).ach50
    return ach50, measured


@dataclass(frozen=True)
class Archetypes:
    """Houses as their HOT2000 files describe them, with HOT2000's results."""

    columns: Columns
    losses_gj: Floats
    """A column for each part, scaled to the total: the foundation's counts an inside floor."""
    natural_ach: Floats

    def form(self, blank_share: float, random: np.random.Generator) -> Columns:
        """With that share of the entries beyond the basic ones left blank."""
        kept = (*BASIC, "house_id", "test_year")
        return {
            name: [
                None if name not in kept and draw < blank_share else cell
                for cell, draw in zip(cells, random.random(len(cells)), strict=True)
            ]
            for name, cells in self.columns.items()
        }


def read_archetypes(folder: Path) -> tuple[Archetypes, Archetypes]:
    """Those to fit, and those held out by file."""
    table = pd.read_csv(folder / "hot2000_results.csv.gz").dropna(subset="dwelling_type")
    losses = table[[f"hot2000_loss_{part}_gj" for part in PARTS]].copy()
    losses["hot2000_loss_foundation_gj"] += table["hot2000_loss_floors_gj"]
    losses = losses.mul(table["hot2000_heat_loss_gj"] / losses.sum(axis=1), axis=0)
    fields = [field for field in HOUSE if field.name in table]
    rows = [
        {
            f.name: f.parse(cell, decimal=".")
            for f, cell in zip(fields, cells, strict=True)
            if pd.notna(cell)
        }
        for cells in table[[field.name for field in fields]].astype(object).to_numpy().tolist()
    ]
    rows = [row | {"pressure_signs": "signed"} for row in rows]  # as HOT2000 takes them
    rows = [row | {"ach50": tested(row).number("ach50")} for row in rows]
    part = split_by_group(
        table.index.to_series(), [energuide.ARCHETYPES_HELD_OUT], energuide.SPLIT_SEED
    )
    fitted, held_out = (
        Archetypes(
            HOUSE.to_columns([row for row, taken in zip(rows, part == one, strict=True) if taken]),
            losses[part == one].to_numpy(),
            table["hot2000_natural_ach"][part == one].to_numpy(),
        )
        for one in (1, 0)
    )
    return fitted, held_out
