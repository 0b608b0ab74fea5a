"""Jobs of buildings to benchmark, from files."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from engine import benchmarking
from engine.api.options import AnswerOptions, ModelSource, Say, entry, model_file, several
from engine.api.readings import SeriesOptions, series_values
from engine.benchmarking.audit_fields import LAW, LAW_YEAR, TARGET
from engine.benchmarking.fields import BUILDING
from engine.inputs.problems import InputError, Row, with_cells
from engine.job import Job, Site
from engine.site import fields as site


@dataclass(frozen=True, kw_only=True)
class BenchmarkOptions(AnswerOptions):
    bills: Sequence[Path] = ()
    weather: Sequence[Path] = ()
    city: str | None = None
    peers: str | None = None
    target: str | None = None
    law: str | None = None
    law_year: int | str | None = None
    timezone: str | None = None
    model: ModelSource = None


def benchmark_job(path: Path, options: BenchmarkOptions, say: Say) -> Job:
    from engine.benchmarking.files.sources import read_portfolio
    from engine.reporting.buildingsync import is_buildingsync, read_buildingsync

    model = model_file(options.model)
    for_all: Row = {
        "city": entry(BUILDING["city"], "city", options.city),
        "peer_table": entry(BUILDING["peer_table"], "peers", options.peers),
        TARGET.name: entry(TARGET, "target", options.target),
        LAW.name: entry(LAW, "law", options.law),
        LAW_YEAR.name: entry(LAW_YEAR, "law-year", options.law_year and str(options.law_year)),
    }
    if is_buildingsync(path):
        if options.bills:
            raise InputError("A BuildingSync file brings its own bills. Add others in the window.")
        sites = read_buildingsync(path)
    else:
        with options.answering() as answers:
            portfolio = read_portfolio(path, several(options.bills), model=model, answers=answers)
        say(*portfolio.notes, *portfolio.warnings)
        sites = [Site.of(benchmarking.SUBJECT, values) for values in portfolio.buildings]
    for_all = with_cells({}, for_all | _weather(options, say))
    if for_all:
        sites = [replace(one, values=for_all | one.values) for one in sites]
    return Job({"building": tuple(sites)}, models={benchmarking.SUBJECT: model} if model else {})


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
