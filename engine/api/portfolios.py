"""Jobs of buildings to benchmark, from files."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from engine import benchmarking
from engine.api.options import DateOptions, ModelSource, Say, entry, model_file, several
from engine.api.readings import SeriesOptions, series_values
from engine.benchmarking.fields import BUILDING
from engine.inputs.problems import Row, with_cells
from engine.inputs.records import Record
from engine.job import Job
from engine.site import fields as site


@dataclass(frozen=True, kw_only=True)
class BenchmarkOptions(DateOptions):
    bills: Sequence[Path] = ()
    weather: Sequence[Path] = ()
    city: str | None = None
    peers: str | None = None
    timezone: str | None = None
    model: ModelSource = None


def benchmark_job(path: Path, options: BenchmarkOptions, say: Say) -> Job:
    from engine.benchmarking.files.sources import read_portfolio

    model = model_file(options.model)
    for_all: Row = {
        "city": entry(BUILDING["city"], "city", options.city),
        "peer_table": entry(BUILDING["peer_table"], "peers", options.peers),
    }
    portfolio = read_portfolio(path, several(options.bills), options.date_order, model)
    say(*portfolio.notes, *portfolio.warnings)
    for_all = with_cells(for_all, _weather(options, say))
    return Job.of(
        benchmarking.SUBJECT, [Record(for_all | one) for one in portfolio.buildings], model
    )


def _weather(options: BenchmarkOptions, say: Say) -> Row:
    if not (paths := several(options.weather)):
        return {}
    from engine.site.series.stored import readings_in
    from engine.site.weather import outdoor_air

    reading = SeriesOptions(
        timezone=options.timezone, day_first=options.day_first, month_first=options.month_first
    )
    values = series_values(paths, reading, say)
    return values | {site.OUTDOOR.name: outdoor_air(readings_in(values))}
