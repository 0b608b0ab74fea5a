"""Whole runs of `wattwalk-cli train airtightness` on real houses, against the targets."""

import subprocess
import sys
import tempfile
from pathlib import Path

from harness import DATA, HERE, show, timed

SIZES = (5_000, 65_500)
NRCAN = {
    "province": "PROVINCE", "fsa": "CLIENTPCODE", "city": "WEATHERLOC", "ach50": "AIR50P",
    "dwelling_type": "TYPEOFHOUSE", "storeys": "STOREYS", "year_built": "YEARBUILT",
    "test_year": "ENTRYDATE", "volume_m3": "HSEVOL", "ceiling_rsi": "CEILINS",
}  # fmt: skip


def write_tables(folder):
    """In a process of its own, since a child's peak memory starts from its parent's."""
    import pandas as pd

    houses = pd.read_parquet(DATA / "energuide_houses.parquet")
    houses = houses.rename(columns={"weather_location": "city"})
    for size in SIZES:
        tests = houses.sample(size, random_state=size)
        tests.to_csv(folder / f"{size}.csv", index=False)
    lines = tests[list(NRCAN)].rename(columns=NRCAN).assign(EVALTYPE="D").to_csv(index=False)
    header, *rows = lines.splitlines()
    header += "".join(f",UNUSED{number}" for number in range(425))
    (folder / "nrcan.csv").write_text("\n".join([header, *(r + ",1234.56789" * 425 for r in rows)]))


def main(folder):
    subprocess.run([sys.executable, __file__, folder], check=True)

    def train(name, *options):
        command = ["-m", "engine.cli", "train", "airtightness", folder / f"{name}.csv"]
        seconds, megabytes = timed(*command, "-o", folder / "model", *options)
        return f"{seconds:.1f} s, {megabytes:,.0f} MB"

    show("5,000 houses", train(5_000), "under 30 s, 2 GB")
    show("5,000 houses, the forest checked at full size", train(5_000, "--also", "all"))
    seconds, megabytes = timed(HERE / "training_plain.py", folder / "5000.csv")
    show("5,000 houses, the forest alone in scikit-learn", f"{seconds:.1f} s, {megabytes:,.0f} MB")
    show("65,500 houses", train(65_500), "under 180 s, 2 GB")
    show("65,500 rows of 436 columns as NRCan's, to the plan", train("nrcan", "--plan"))


if __name__ == "__main__":
    if sys.argv[1:]:
        write_tables(Path(sys.argv[1]))
    else:
        with tempfile.TemporaryDirectory() as made:
            main(Path(made))
