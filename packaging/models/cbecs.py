"""The CBECS 2018 table as a survey to train on. It is read as any user's table would be."""

from pathlib import Path

import numpy as np
import pandas as pd

from engine.benchmarking.energy.fields import EUI
from engine.benchmarking.fields import BUILDING
from engine.benchmarking.survey.training import Survey
from engine.benchmarking.uses import narrowest, surveyed_as
from engine.inputs.frames import to_frame
from engine.readers.importing import import_file

_BLANK_IS_NONE = ("cooled_pct", "desktops", "led_pct", "lit_when_open_pct", "lit_off_hours_pct")


def load_cbecs(folder: Path) -> tuple[Survey, pd.DataFrame]:
    """The survey, and the same rows as the file has them.

    Left out are buildings whose energy the survey does not count in full (district cooling, wood,
    coal, propane heat) and those under 1 kBtu/ft².
    """
    path = folder / "cbecs2018_all.csv.gz"
    raw = pd.read_csv(path)
    buildings = to_frame(BUILDING, import_file(path, BUILDING).columns)
    buildings["use"] = list(
        map(surveyed_as, map(narrowest, buildings["building_type"], buildings["building_subtype"]))
    )
    buildings = buildings.fillna(dict.fromkeys(_BLANK_IS_NONE, 0.0))
    buildings["computers"] = buildings["desktops"]
    buildings["heated_pct"] = 100.0 * (buildings["main_heating_fuel"] != "none")
    buildings["main_cooling"] = buildings["main_cooling"].replace("", "none")
    for name in ("boiler", "reheat", "light_scheduling"):
        buildings[name] = buildings[name].replace("", "no")
    outcomes = {
        kind: raw[f"{kind}_eui_kbtu_ft2"].to_numpy() * EUI.units[1].in_si
        for kind in ("site", "source")
    } | {
        end: (raw[f"end_use_{end}_kbtu"] / raw["site_energy_kbtu"]).to_numpy()
        for end in ("heating", "cooling")
    }
    uncounted = raw[["uses_district_chilled_water", "uses_wood", "uses_coal"]].eq("Yes").any(axis=1)
    kept = ~uncounted & (raw["main_heating_fuel"] != "Propane") & (raw["site_eui_kbtu_ft2"] >= 1)
    survey = Survey(buildings, raw["survey_weight"].to_numpy(), outcomes)
    return survey.part(np.asarray(kept)), raw[kept].reset_index(drop=True)
