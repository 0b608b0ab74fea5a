"""Rebuild ASHRAE 62.2's weather factors: python packaging/models/weather_factors.py CSV

The file has `latitude`, `longitude` and `weather_factor` for each station, as NREL's
OpenStudio-ERI lists them.
"""

import json
import sys

import pandas as pd

from engine.airtightness.cost.assess import WEATHER_FACTORS

if __name__ == "__main__":
    table = pd.read_csv(sys.argv[1])[["latitude", "longitude", "weather_factor"]].dropna()
    stations = table.round(2).to_numpy().tolist()
    WEATHER_FACTORS.write_text(json.dumps({"stations": stations}, separators=(",", ":")) + "\n")
