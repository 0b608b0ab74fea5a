"""A year of 15-minute readings in nine channels, through the engine and the command line.

python tests/benchmarks/faults_speed.py
"""

import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import HERE, show, timed


def main():
    with TemporaryDirectory() as scratch:
        files = [Path(scratch, f"{seed}.csv") for seed in range(4)]
        made = (
            "import sys; sys.path.insert(0, sys.argv[1]); from made_up_office import office\n"
            "for seed, file in enumerate(sys.argv[2:]): office(52, '2024-11-04', seed=seed, "
            "step='15min', fan=1.7, delay_minutes=40).assign(heating_kwh=0.0).to_csv(file)"
        )
        timed("-c", made, HERE.parent, *files)
        output = ("-o", str(Path(scratch, "out.csv")))
        runs = [timed("-m", "engine.cli", "diagnose", file, *output) for file in files]
        seconds, megabytes = (statistics.median(run[i] for run in runs) for i in (0, 1))
        show("Whole command, start-up included", f"{seconds:.2f} s")
        show("Peak memory", f"{megabytes:.0f} MB", "under 500 MB")

        from engine import cli

        def once(file):
            started = time.perf_counter()
            assert cli.main(["diagnose", str(file), *output]) == 0
            return time.perf_counter() - started

        once(files[0])
        seconds = statistics.median(map(once, files[1:]))
        show("After start-up: read, suggest a period, diagnose, write", f"{seconds:.2f} s", "2 s")


if __name__ == "__main__":
    main()
