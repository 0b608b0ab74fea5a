"""The made-up inputs of every feature at its usual size and ten times it, and how each is run."""

import sys
from pathlib import Path
from typing import NamedTuple

from harness import HERE

sys.path.insert(0, str(HERE.parents[1]))


class Case(NamedTuple):
    sizes: tuple[str, str]
    tab: str
    files: list[str]
    command: str
    """After `wattwalk-cli`, in the folder of the inputs."""
    entries: dict[str, str] | None = None
    """What the auditor then chooses in the form."""


_BASELINE = {"target": "total_kwh", "outdoor_c": "outdoor_c", "baseline_end": "2025-04-28"}
_ARX = {"arx_target": "zone_c", "arx_purpose": "virtual_sensor", "arx_train_end": "2024-06-17"}
CASES = {
    "Survey": Case(
        ("300 houses", "3,000"), "airtightness", ["houses.csv"], "airtightness houses.csv"
    ),
    "Portfolio": Case(
        ("500 buildings, 36 bills each", "5,000"),
        "benchmarking",
        ["buildings.csv", "bills.csv"],
        "benchmark buildings.csv --bills bills.csv",
    ),
    "Read a series": Case(
        ("a year, 15 min, 8 channels", "ten years"), "baseline", ["year.csv"], "tidy year.csv"
    ),
    "Baseline": Case(
        ("two years, hourly", "every 5 min"),
        "baseline",
        ["two_years.csv"],
        "baseline two_years.csv --target total_kwh --temperature outdoor_c "
        "--baseline-end 2025-04-28",
        _BASELINE,
    ),
    "ARX": Case(
        ("10 weeks, 15 min, 8 channels", "100 weeks"),
        "baseline",
        ["weeks.csv"],
        "arx weeks.csv --target zone_c --virtual-sensor --train-end 2024-06-17",
        _ARX,
    ),
    "Diagnosis": Case(
        ("a year, 15 min, 8 channels", "ten years"), "faults", ["year.csv"], "diagnose year.csv"
    ),
    "Training": Case(
        ("500 houses", "5,000"),
        "airtightness",
        ["tests.csv"],
        "train airtightness tests.csv -o m.wwmodel",
    ),
}


def write_inputs(folder, scale, seed):
    import benchmarking_speed

    from tests.made_up_office import office
    from tests.made_up_tests import made_up_tests

    folder.mkdir()
    made_up_tests(300 * scale, seed=seed).drop(columns="ach50").to_csv(
        folder / "houses.csv", index=False
    )
    made_up_tests(500 * scale, seed=seed).to_csv(folder / "tests.csv", index=False)
    benchmarking_speed.write(folder, 500 * scale + seed)
    office(52 * scale, "2024-11-04", seed=seed, step="15min", fan=1.7).to_csv(folder / "year.csv")
    office(10 * scale, seed=seed, step="15min").to_csv(folder / "weeks.csv")
    two_years = office(104, seed=seed, step="1h" if scale == 1 else "5min")
    two_years[["total_kwh", "outdoor_c"]].to_csv(folder / "two_years.csv")


if __name__ == "__main__":
    for name, scale, seed in (("warm", 1, 1), ("1", 1, 0), ("10", 10, 0)):
        write_inputs(Path(sys.argv[1], name), scale, seed)
