"""The files that the benchmarks of speed read. Most are made up, and measure cost alone."""

import datetime as dt
import random
import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
from made_up_air_handler import air_handler

import resources
from engine.job_file import load_job, save_job
from tests.benchmarks.harness import DATA, command
from tests.made_up_office import office
from tests.made_up_tests import made_up_tests

TYPES = ("Office", "K-12 School", "Hotel", "Retail Store", "Multifamily Housing", "Library")
CITIES = ("Boston", "Chicago", "Denver", "Toronto", "Austin", "Seattle")
FUELS = (("Electricity", "kWh", 10, 0.14), ("Gas", "therms", 0.3, 1.2))


def portfolio(count, seed, months=18):
    """Buildings, and bills of two fuels whose dates drift. One building in ten lacks a bill."""
    rng, buildings, bills = random.Random(seed), [], []
    for number in range(count):
        name, area = f"B{number}", rng.randint(500, 30_000)
        place = rng.choice(TYPES), area, rng.choice(CITIES)
        buildings.append((name, *place, rng.choice(["", 50, 84]), area // 40))
        for fuel, unit, size, price in FUELS:
            start = dt.date(2021, 1, rng.randint(1, 28))
            for month in range(months):
                start += dt.timedelta(30 * (month == 12 and number % 10 == 9))
                end = start + dt.timedelta(rng.randint(28, 33))
                winter = abs(start.month - 7) / 6 if fuel == "Gas" else 0.5
                amount = round(area * size * (0.3 + 1.4 * winter) * rng.uniform(0.9, 1.1), 1)
                bills.append((name, fuel, start, end, amount, unit, round(amount * price, 2)))
                start = end
    about = ["building_id", "building_type", "floor_area_m2", "city", "weekly_hours", "workers"]
    billed = ["building_id", "fuel", "start", "end", "amount", "unit", "cost"]
    return pd.DataFrame(buildings, columns=about), pd.DataFrame(bills, columns=billed)


def write(folder, scale, seed):
    """Those of `features.FEATURES`, at `scale` times the usual size."""
    (folder / "h2k").mkdir(parents=True)
    houses = made_up_tests(300 * scale, seed=seed).drop(columns=["ach50", "truth"])
    houses["heating_fuel"] = "natural gas"
    buildings, bills = portfolio(500 * scale, seed)
    tests = pd.read_csv(DATA / "airtightness/blower_door_readings.csv.gz", dtype=str)
    for name, table in {
        "houses": houses,
        "clients": houses[: 30 * scale],
        "tests": made_up_tests(500 * scale, seed=seed).drop(columns="truth"),
        "fan": tests[tests["house_id"].isin(tests["house_id"].unique()[seed:][: 250 * scale])],
        "buildings": buildings,
        "bills": bills,
        "some_bills": bills[bills["building_id"].isin(buildings["building_id"][: 50 * scale])],
    }.items():
        table.to_csv(folder / f"{name}.csv", index=False)
    for name, table in zip(("one", "its_bills"), portfolio(1, seed, 24 * scale), strict=True):
        table.to_csv(folder / f"{name}.csv", index=False)
    command("benchmark", "one.csv", "--bills", "its_bills.csv", "-o", "audit.xml", folder=folder)
    two_years = office(104, seed=seed, step="1h" if scale == 1 else "5min")
    for name, table in {
        "year": office(52 * scale, "2024-11-04", seed=seed, step="15min", fan=1.7),
        "weeks": office(10 * scale, seed=seed, step="15min"),
        "two_years": two_years[["total_kwh", "outdoor_c"]],
        "trends": air_handler(92 * scale, 28.0 + seed, heat_k=3),
    }.items():
        table.round(3).to_csv(folder / f"{name}.csv")
    files = sorted((DATA / "airtightness/hot2000").glob("*.[hH]2[kK]"))
    for number in range(20 * scale):
        shutil.copyfile(files[number % len(files)], folder / "h2k" / f"{number}.h2k")
    example = load_job(resources.ROOT / "examples" / "example.wattwalk")
    sites = {kind: tuple(map(replace, its * scale)) for kind, its in example.sites.items()}
    save_job(replace(example, sites=sites), folder / "job.wattwalk")


def write_for_rivals(folder, counts, zone):
    """Real houses that neither side has seen, the script's fitted forest, and made-up panels."""
    import energuide
    import joblib

    from tests.benchmarks.rivals import plain_forest

    split = energuide.read_houses(DATA / "airtightness")
    joblib.dump(plain_forest.fit(split.fitted), folder / "forest")
    houses = split.held_out.sample(frac=1, random_state=1).rename_axis("number").reset_index()
    houses["house_id"] = "H" + houses["number"].astype(str)
    others = ["fsa", "test_year", "foundation_type", "heating_fuel", "window_glazing"]
    columns = ["house_id", *plain_forest.WORDS, *plain_forest.NUMBERS, *others]
    for count in counts:
        houses[columns][:count].to_excel(folder / f"{count}.xlsx", index=False, engine="openpyxl")
    write_training(folder, [5_000])
    panels(zone).to_csv(folder / "panels.csv")


def write_training(folder, counts):
    houses = pd.read_parquet(DATA / "airtightness/energuide_houses.parquet")
    houses = houses.rename(columns={"weather_location": "city"})
    for count in counts:
        houses.sample(count, random_state=count).to_csv(folder / f"{count}.csv", index=False)
    buildings = pd.read_csv(DATA / "benchmarking/cbecs2018_all.csv.gz", nrows=5_000, dtype=str)
    buildings.to_csv(folder / "cbecs.csv", index=False)


def panels(zone):
    times = pd.date_range("2005-01-01", periods=35_040, freq="15min", tz=zone).tz_localize(None)
    noise = np.random.default_rng(0).random((len(times), 8))
    values = (20 + 30 * (times.hour // 8 == 1)[:, None] + 10 * noise).round(3)
    return pd.DataFrame(values, times.rename("time"), [f"Panel {n} (kW)" for n in range(8)])
