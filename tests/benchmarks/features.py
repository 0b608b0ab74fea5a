"""Every feature through `engine.api`, its command and the window, at two sizes."""

import os
import resource
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from tests.benchmarks.harness import apart, command, cost_of


class Feature(NamedTuple):
    sizes: tuple[str, str]
    command: str
    """After `wattwalk-cli`, in the folder of the inputs."""
    call: Callable | None = None
    """It takes `engine.api`."""
    tab: str = "airtightness"
    work: Callable | None = None
    """It takes the driven window, which shows `tab`."""


def dropping(*names, **entries):
    def work(driven):
        tab = driven.tab.binding.name
        for name in names:
            driven.drop(Path(name).absolute())
        driven.go(tab)
        if entries:
            driven.enter(**entries)

    return work


def reporting(name, button=""):
    def work(driven):
        dropping(name)(driven)
        driven.report(button)

    return work


_END, _TRAINED, _BILLED = "2025-04-28", "2024-06-17", "2022-01-01"
_YEARS = ("a year of 8 channels at 15 minutes", "ten years")
_JOBS = ("the example job", "ten times its sites")
FEATURES = {
    "Survey, with energy": Feature(
        ("300 houses", "3,000"),
        "airtightness houses.csv",
        lambda api: api.airtightness("houses.csv"),
        work=dropping("houses.csv"),
    ),
    "HOT2000 files": Feature(
        ("20 files", "200"),
        "airtightness h2k",
        lambda api: api.airtightness("h2k"),
        work=dropping("h2k"),
    ),
    "Blower-door tests": Feature(
        ("250 tests", "2,500"),
        "blower-door fan.csv",
        lambda api: api.blower_door("fan.csv"),
        work=dropping("fan.csv"),
    ),
    "Portfolio": Feature(
        ("500 buildings with 36 bills each", "5,000"),
        "benchmark buildings.csv --bills bills.csv",
        lambda api: api.benchmark("buildings.csv", bills="bills.csv"),
        "benchmarking",
        dropping("buildings.csv", "bills.csv"),
    ),
    "Portfolio's measures": Feature(
        ("500 buildings, to workbooks", "5,000"),
        "benchmark buildings.csv --bills bills.csv -o out.xlsx --measures measures.xlsx",
    ),
    "Reading BuildingSync": Feature(
        ("an audit with 2 years of bills", "20 years"),
        "benchmark audit.xml",
        lambda api: api.benchmark("audit.xml"),
        "benchmarking",
        dropping("audit.xml"),
    ),
    "Reading a series": Feature(
        _YEARS, "tidy year.csv", lambda api: api.tidy("year.csv"), "building", dropping("year.csv")
    ),
    "Baseline": Feature(
        ("two years by the hour", "every 5 minutes"),
        f"baseline two_years.csv --target total_kwh --temperature outdoor_c --baseline-end {_END}",
        lambda api: api.baseline(
            "two_years.csv", target="total_kwh", temperature="outdoor_c", baseline_end=_END
        ),
        "baseline",
        dropping("two_years.csv", baseline_end=_END, target="total_kwh", outdoor_c="outdoor_c"),
    ),
    "Baselines from bills": Feature(
        ("50 gas meters", "500"),
        f"baseline some_bills.csv --target gas --city Boston --baseline-end {_BILLED}",
        lambda api: api.baseline(
            "some_bills.csv", target="gas", city="Boston", baseline_end=_BILLED
        ),
    ),
    "ARX model": Feature(
        ("10 weeks of 8 channels", "100 weeks"),
        f"arx weeks.csv --target zone_c --virtual-sensor --train-end {_TRAINED}",
        tab="baseline",
        work=dropping(
            "weeks.csv", arx_target="zone_c", arx_purpose="virtual_sensor", arx_train_end=_TRAINED
        ),
    ),
    "Faults from meters": Feature(
        _YEARS,
        "diagnose year.csv",
        lambda api: api.diagnose("year.csv"),
        "faults",
        dropping("year.csv"),
    ),
    "Faults from trends": Feature(
        ("3 months of an air handler at 5 minutes", "30 months"),
        "diagnose trends.csv",
        lambda api: api.diagnose("trends.csv"),
        "faults",
        dropping("trends.csv"),
    ),
    "Training": Feature(
        ("500 houses", "5,000"),
        "train airtightness tests.csv -o own.wwmodel",
        work=lambda driven: driven.train(Path("tests.csv").absolute()),
    ),
    "Report as a PDF": Feature(
        _JOBS, "report job.wattwalk -o out.pdf", work=reporting("job.wattwalk")
    ),
    "Report for Word": Feature(
        _JOBS, "report job.wattwalk -o out.docx", work=reporting("job.wattwalk", "word")
    ),
    "A PDF for each house": Feature(
        ("30 houses", "300"),
        "airtightness clients.csv --each each",
        work=reporting("clients.csv", "each"),
    ),
}


def through_python(name, folders):
    """The first folder's inputs only load the libraries and the models."""
    from engine import api

    for folder in folders:
        os.chdir(folder)
        yield cost_of(lambda: FEATURES[name].call(api))


def through_the_window(name, folder):
    from tests.benchmarks.driven_window import Driven

    os.chdir(folder)
    driven = Driven(FEATURES[name].tab)
    driven.pause()
    cost = cost_of(lambda: FEATURES[name].work(driven))
    driven.close()
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return cost._replace(megabytes=megabytes), driven.pause()


def rows(name, folders):
    feature = FEATURES[name]
    calls = apart("features.through_python", name, folders)[1:] if feature.call else ("", "")
    for label, size, call, folder in zip(
        (name, ""), feature.sizes, calls, folders[1:], strict=True
    ):
        shown = apart("features.through_the_window", name, folder) if feature.work else ("", "")
        yield label, size, call, command(*feature.command.split(), folder=folder), *shown


def times():
    yield "Feature", "Size", "From Python, s", "Command, s", "Window, s", "Longest pause, ms"
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch, name) for name in ("first", "usual", "large")]
        for folder, scale, seed in zip(folders, (1, 1, 10), (1, 0, 0), strict=True):
            apart("inputs.write", folder, scale, seed)
        for name in FEATURES:
            yield from rows(name, folders)


def training():
    yield "Training on real records", "Command, s"
    with tempfile.TemporaryDirectory() as scratch:
        apart("inputs.write_training", Path(scratch), [65_500])
        for label, subject, table in (
            ("65,500 EnerGuide houses", "airtightness", "65500.csv"),
            ("5,000 CBECS buildings of 105 columns", "benchmarking", "cbecs.csv"),
        ):
            yield label, command("train", subject, table, "-o", "own.wwmodel", folder=scratch)
