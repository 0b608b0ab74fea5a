"""One building's whole audit beside BETTER's fit alone, in CPU seconds, in one run.

python tests/benchmarks/audit_speed.py DATA, where better-lbnl-os 0.1.1 is installed too. The
buildings are New York's libraries, each with 24 bills of two fuels.
"""

import statistics
import sys
import time
from pathlib import Path

from audit_accuracy import library, whole_libraries
from better_lbnl_os import fit_changepoint_model

from engine import audit
from engine.job import Job, Site
from engine.measures.economics import package


def ours(values):
    """The year, the weather split, peers, end uses, limits, findings and priced measures."""
    job = audit.completed(Job({"building": (Site.of("benchmarking", values),)}))
    advice = audit.advice_of(job.every_site[0], job.units)
    package(advice.measures, advice.terms)


def theirs(months):
    for _, of in months.groupby("fuel"):
        if of["kwh_per_m2_day"].any():  # it refuses a fuel that is never used
            fit_changepoint_model(of["temp_c"].to_numpy(), of["kwh_per_m2_day"].to_numpy())


def seconds(work, given):
    started = time.process_time()
    work(given)
    return time.process_time() - started


if __name__ == "__main__":
    buildings = whole_libraries(Path(sys.argv[1]))[::3]
    pairs = [(seconds(ours, library(one, 3_000.0)), seconds(theirs, one)) for one in buildings]
    wattwalk, better = (statistics.median(side) for side in zip(*pairs[1:], strict=True))
    print(
        f"{len(pairs) - 1} buildings: Wattwalk {1000 * wattwalk:.1f} ms, BETTER "
        f"{1000 * better:.0f} ms, {better / wattwalk:.1f} times as fast"
    )
