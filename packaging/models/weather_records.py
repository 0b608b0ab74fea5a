"""Rebuild resources/places/weather.json.gz: python packaging/models/weather_records.py FOLDER

FOLDER holds Environment and Climate Change Canada's records (canada_stations: station_id, name,
province, latitude, longitude; canada_monthly_2015_2024: station_id, month, temp_c, days_missing;
canada_daily: station, date, temp_c) and NOAA's nClimDiv (us_divisions_monthly_2005_2023: division,
month, temp_c).

Each record is reduced to its twelve normals and each month's departure from them. A month that a
Canadian station lacks takes the departure of its neighbours. Where the daily file carries an
airport further, the stations around it follow its departures.
"""

import gzip
import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from engine.inputs.frames import Floats
from engine.site.weather import RECORDS

_MOST_DAYS_MISSING = 3
_FEWEST_MONTHS = 96
_NEIGHBOURS, _CARRIED_KM = 3, 60
_NORMAL_YEARS = 10


def km_from(places: pd.DataFrame, latitude: float, longitude: float) -> Floats:
    east = (places["longitude"].to_numpy() - longitude) * np.cos(np.radians(latitude))
    return np.asarray(111.2 * np.hypot(places["latitude"].to_numpy() - latitude, east))


def _normals(months: pd.DataFrame) -> pd.DataFrame:
    """For each month of the table, the mean of its namesakes in the last ten years."""
    latest = months.tail(12 * _NORMAL_YEARS)
    means = latest.groupby(latest.index.str[5:]).mean().round(1)
    return means.loc[months.index.str[5:]].set_axis(months.index)


def _record(name: str, months: "pd.Series[float]", **more: object) -> dict[str, Any]:
    normals = _normals(months.to_frame()).iloc[:, 0]
    return {
        "name": name,
        "first_year": int(months.index[0][:4]),
        "normals_c": normals.iloc[:12].tolist(),
        "departures": (10 * (months - normals)).round().astype(int).tolist(),
        **more,
    }


def _named(station: str) -> str:
    words = {"A": "Airport", "INTL": "International", "INT'L": "International"}
    kept = (word for word in station.split() if word not in ("CS", "RCS", "AUT", "(AUT)", "AUTO"))
    return " ".join(words.get(word, word.title().replace("'S", "'s")) for word in kept)


def _airports(folder: Path, after: str) -> pd.DataFrame:
    days = pd.read_csv(folder / "canada_daily.csv.gz").dropna()
    months = days.groupby([days["date"].str[:7], "station"])["temp_c"].agg(["mean", "size"])
    means = months["mean"][months["size"] >= 25].unstack()
    return means[means.index > after].dropna(axis=1, how="all")


def canada(folder: Path) -> dict[str, Any]:
    stations = pd.read_csv(folder / "canada_stations.csv.gz", dtype={"station_id": str})
    stations = stations.set_index("station_id")
    table = pd.read_csv(folder / "canada_monthly_2015_2024.csv.gz", dtype={"station_id": str})
    sound = table[table["days_missing"] <= _MOST_DAYS_MISSING]
    months = sound.pivot_table(index="month", columns="station_id", values="temp_c")
    airports = _airports(folder, months.index[-1])
    months = months.loc[:, (months.count() >= _FEWEST_MONTHS) | stations["name"].isin(airports)]
    stations, normals = stations.loc[months.columns], _normals(months)
    departures = (months - normals).to_numpy()
    records, errors = {}, []
    for index, (code, station) in enumerate(stations.iterrows()):
        km = km_from(stations, station["latitude"], station["longitude"])
        others = [other for other in np.argsort(km) if other != index]
        around = np.array(
            [row[np.isfinite(row)][:_NEIGHBOURS].mean() for row in departures[:, others]]
        )
        errors.append(around - departures[:, index])
        filled = months[code].fillna(normals[code] + around)
        if filled.isna().any():
            continue
        at = station[["latitude", "longitude"]].tolist()
        records[str(code)] = _record(_named(station["name"]), filled, position=at)
    for name, later in airports.items():
        airport = stations.index[stations["name"] == name][0]
        its = records[airport]
        later = later[later.notna().cummin()]
        carried = (10 * (later - its["normals_c"][: len(later)])).round().astype(int).tolist()
        for code in stations.index[km_from(stations, *its["position"]) <= _CARRIED_KM]:
            if code in records:
                records[code]["departures"] += carried
                records[code] |= {"carried_by": its["name"]} if code != airport and carried else {}
        print(name, "carries its neighbours for", len(carried), "months")
    print(f"A month from its neighbours: RMS error {np.sqrt(np.nanmean(np.square(errors))):.2f} K")
    return records


def united_states(folder: Path) -> dict[str, Any]:
    table = pd.read_csv(folder / "us_divisions_monthly_2005_2023.csv.gz", dtype={"division": str})
    months = table.pivot_table(index="month", columns="division", values="temp_c")
    return {
        f"US{code}": _record(f"NOAA climate division {code}", months[code])
        for code in months
        if not str(code).startswith("50")  # Alaska's take in whole mountain ranges
    }


if __name__ == "__main__":
    found = canada(Path(sys.argv[1])) | united_states(Path(sys.argv[1]))
    RECORDS.write_bytes(gzip.compress(json.dumps(found, separators=(",", ":")).encode(), mtime=0))
