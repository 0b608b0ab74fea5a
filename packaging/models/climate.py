"""Rebuild resources/climate.json: python packaging/models/climate.py STATIONS_CSV

Each Canadian station's year is reduced to its mean and three seasonal waves, which also smooths
the accidents of a single typical year.
"""

import json
import sys

import numpy as np
import pandas as pd

from engine.site.stations import STATIONS, seasons

_SPELLED = {
    "Fort Mcmurray": "Fort McMurray",
    "Le Pas": "The Pas",
    "St. John'S": "St. John's",
    "Montreal": "Montréal",
    "Quebec": "Québec",
}
_SOURCE = (
    "Fitted to the monthly means of Environment and Climate Change Canada's CWEC typical years."
)


def _waves(station: pd.Series, prefix: str) -> list[float]:
    months = station[[f"{prefix}_{month:02}" for month in range(1, 13)]].to_numpy(float)
    return list(np.linalg.lstsq(seasons(), months)[0].round(2).tolist())


if __name__ == "__main__":
    table = pd.read_csv(sys.argv[1]).query("country == 'CAN'")
    stations = [
        {
            "name": _SPELLED.get(station["station"], station["station"]),
            "province": station["region"],
            "position": [station["latitude"], station["longitude"]],
            "temperature_c": _waves(station, "temp_c"),
            "wind_m_s": _waves(station, "wind_m_s"),
        }
        for _, station in table.iterrows()
    ]
    lines = ",\n".join(json.dumps(station, ensure_ascii=False) for station in stations)
    STATIONS.write_text(f'{{"source": "{_SOURCE}", "stations": [\n{lines}\n]}}\n', encoding="utf-8")
