"""Wattwalk from Python: tables or files in, a DataFrame out.

Each function takes DataFrames or paths, with its command's options as keywords. It checks them as
an import does and returns the command's table, with the notes of the import in `attrs["notes"]`.
Input that is refused raises `InputError`.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from engine import audit
from engine.api import diagnoses, houses, portfolios, readings, savings
from engine.api.options import AnswerOptions, Say, Source, as_files, several
from engine.inputs.problems import InputError
from engine.job import Job
from engine.learning.startup import collecting_rarely
from engine.results.blocks import Table

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["InputError", "airtightness", "baseline", "benchmark", "blower_door", "diagnose", "tidy"]


def airtightness(*surveys: Source, **options: Any) -> pd.DataFrame:
    """Each house's estimate, aging and retrofit, from surveys, `.h2k` files or folders of them."""
    chosen = houses.HouseOptions(**options)
    return _run(surveys, lambda files, say: _summary(houses.survey_job(files, chosen, say)))


def blower_door(*tests: Source, **options: Any) -> pd.DataFrame:
    """Each test's ACH50, leakage curve and leakage area."""
    chosen = AnswerOptions(**options)
    return _run(tests, lambda files, say: houses.tests_table(houses.tests_job(files, chosen, say)))


def benchmark(portfolio: Source, **options: Any) -> pd.DataFrame:
    """Each building's EUI and its standing. `bills` and `weather` may be DataFrames too."""

    def table(files: Sequence[Path], say: Say) -> Table:
        given = {name: several(options.get(name)) for name in ("bills", "weather")}
        paths = iter(files[1:])
        read: dict[str, Any] = {
            name: [next(paths) for _ in sources] for name, sources in given.items()
        }
        chosen = portfolios.BenchmarkOptions(**options | read)
        return _summary(portfolios.benchmark_job(files[0], chosen, say))

    return _run(
        [portfolio, *several(options.get("bills")), *several(options.get("weather"))], table
    )


def baseline(*series: Source, **options: Any) -> pd.DataFrame:
    """Each meter's fit and its saving, from readings or bills with their weather."""
    chosen = savings.BaselineOptions(**options)
    return _run(series, lambda files, say: _summary(savings.baseline_job(files, chosen, say)))


def diagnose(*series: Source, **options: Any) -> pd.DataFrame:
    """Every check of each building, from one series for each."""
    chosen = diagnoses.DiagnoseOptions(**options)
    return _run(series, lambda files, say: _summary(diagnoses.diagnose_job(files, chosen, say)))


def tidy(*series: Source, **options: Any) -> pd.DataFrame:
    """Every reading of any meter, logger or trend export, one to a row."""
    from engine.reporting.tidy import readings_table

    chosen = readings.SeriesOptions(**options)
    return _run(series, lambda files, say: readings_table(readings.read(files, chosen, say)))


def _summary(job: Job) -> Table:
    (analysis,) = audit.analyses_of(job := audit.completed(job))
    return analysis.summary(audit.assessed(job, analysis))


def _run(sources: Sequence[Source], work: Callable[[Sequence[Path], Say], Table]) -> pd.DataFrame:
    import pandas as pd

    if not sources:
        raise InputError("Give a DataFrame or a file.")
    notes: list[str] = []
    with TemporaryDirectory() as folder, collecting_rarely():
        table = work(as_files(sources, Path(folder)), lambda *lines: notes.extend(lines))
    frame = pd.DataFrame({column.header: column.values for column in table.columns})
    for column in (column for column in table.columns if column.decimals is not None):
        frame[column.header] = pd.to_numeric(frame[column.header])
    frame.attrs["notes"] = notes
    return frame
