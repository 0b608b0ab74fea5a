"""Whole runs of `wattwalk-cli train benchmarking` on real tables, against the target."""

import gzip
import tempfile
from pathlib import Path

from harness import DATA, show, timed

CASES = (
    ("80 Singapore buildings", "singapore_bca_2017_2020", 80, ""),
    ("5,000 CBECS buildings, 105 columns", "cbecs2018_all", 5_000, "under 30 s, 2 GB"),
    ("Washington DC, 23,845 rows", "washington_dc_2012_2024", 23_845, ""),
)


def main(folder):
    for what, name, rows, target in CASES:
        lines = gzip.decompress((DATA.parent / "benchmarking" / f"{name}.csv.gz").read_bytes())
        table = folder / "buildings.csv"
        table.write_bytes(b"\n".join(lines.splitlines()[: rows + 1]))
        command = ["-m", "engine.cli", "train", "benchmarking", table, "-o", folder / "model"]
        seconds, megabytes = timed(*command)
        show(what, f"{seconds:.1f} s, {megabytes:,.0f} MB", target)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as made:
        main(Path(made))
