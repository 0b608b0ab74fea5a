"""Buildings with 36 bills each, in to out: python tests/benchmarks/benchmarking_speed.py

The buildings and bills are made up: read dates drift, and one building in ten lacks a bill.
"""

import datetime as dt
import random
import tempfile
from pathlib import Path

from harness import show, timed

TYPES = ("Office", "K-12 School", "Hotel", "Retail Store", "Multifamily Housing", "Library")
CITIES = ("Boston", "Chicago", "Denver", "Toronto", "Austin", "Seattle")


def write(folder, count):
    rng = random.Random(count)
    buildings = ["building_id,building_type,floor_area_m2,city,weekly_hours,workers"]
    bills = ["building_id,fuel,start,end,amount,unit,cost"]
    for number in range(count):
        area = rng.randint(500, 30_000)
        hours = rng.choice(["", 50, 84])
        buildings.append(
            f"B{number},{rng.choice(TYPES)},{area},{rng.choice(CITIES)},{hours},{area // 40}"
        )
        for fuel, unit, size, price in (
            ("Electricity", "kWh", 10, 0.14),
            ("Gas", "therms", 0.3, 1.2),
        ):
            start = dt.date(2023, 1, rng.randint(1, 28))
            for month in range(18):
                start += dt.timedelta(30 * (month == 12 and number % 10 == 0))
                end = start + dt.timedelta(rng.randint(28, 33))
                amount = area * size * rng.uniform(0.6, 1.4)
                bills.append(
                    f"B{number},{fuel},{start},{end},{amount:.1f},{unit},{amount * price:.2f}"
                )
                start = end
    for name, lines in (("buildings", buildings), ("bills", bills)):
        (folder / f"{name}.csv").write_text("\n".join(lines))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        command = ["-m", "engine.cli", "benchmark", folder / "buildings.csv"]
        for count, endings in ((1, ["csv", "pdf"]), (5_000, ["csv", "xlsx"]), (10_000, ["csv"])):
            write(folder, count)
            for ending in endings:
                files = "--bills", folder / "bills.csv", "-o", folder / f"out.{ending}"
                seconds, megabytes = timed(*command, *files)[:2]
                target = {5_000: "10 s and 600 MB", 10_000: "twice 5,000's"}.get(count, "")
                show(
                    f"{count:,} buildings to .{ending}",
                    f"{seconds:.1f} s, {megabytes:.0f} MB",
                    target,
                )
