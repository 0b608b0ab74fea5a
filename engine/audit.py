"""The four analyses as one audit: editing a site, calculating it, and what it then calls for."""

from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict, replace
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import TypeVar

from engine import apart
from engine.airtightness.fields import HOUSE
from engine.analysis import Analysis, Assessed, Model
from engine.baseline.fields import METER
from engine.benchmarking.fields import BUILDING as BENCHMARKED
from engine.faults.fields import BUILDING as DIAGNOSED
from engine.inputs.attachments import Attachment
from engine.inputs.fields import as_text
from engine.inputs.problems import Cell, InputError, Row
from engine.inputs.records import Record
from engine.inputs.schema import Schema
from engine.inputs.units import UnitSystem
from engine.job import ANALYSES, KINDS, PER_METER, Job, Kind, Site
from engine.learning.card import Card
from engine.measures.advice import Advice, counted_once
from engine.measures.economics import Terms
from engine.measures.review import Item, reviewed
from engine.progress import Progress, silent
from engine.site import fields
from engine.site.bills import bills_cell, bills_in, merged
from engine.site.heating_price import settled
from engine.site.series.fields import EXCLUDED, READINGS, TIMEZONE, UNITS, periods_cell, periods_in

SCHEMAS = {
    "airtightness": HOUSE,
    "benchmarking": BENCHMARKED,
    "faults": DIAGNOSED,
    PER_METER: METER,
}
_SHARED = frozenset(field.name for field in fields.BUILDING_FIELDS)
SETTINGS = {
    name: frozenset(f.name for f in schema if ANALYSES[name] == "house" or f.name not in _SHARED)
    for name, schema in SCHEMAS.items()
}
"""The entries that only one analysis reads."""
BUILDING = Schema(
    "building",
    tuple(dict.fromkeys((*BENCHMARKED, *fields.BUILDING_FIELDS, *DIAGNOSED))),
    naming=fields.building_name,
)
SITE_SCHEMAS: dict[Kind, Schema] = {"house": HOUSE, "building": BUILDING}
_LABELS = frozenset(field.name for field in (*HOUSE, *BUILDING, *METER) if field.is_label)
_VERSION = "method_version"
_ROWS_JUDGED = 20
T = TypeVar("T", bound=Item)


def analysis_named(name: str) -> Analysis:
    """Imported on first use, so that a command pays only for its own analysis."""
    analysis: Analysis = import_module(f"engine.{name}.analysis").ANALYSIS
    return analysis


def loading(name: str, model: Model = None) -> AbstractContextManager[None]:
    """An analysis's models are opened on another core while the block runs."""
    return apart.meanwhile(partial(analysis_named(name).cards, model))


def is_asked(name: str, sites: Sequence[Site]) -> bool:
    return any(site.baselines if name == PER_METER else name in site.results for site in sites)


def analyses_of(job: Job) -> list[Analysis]:
    return [analysis_named(n) for n, kind in ANALYSES.items() if is_asked(n, job.of_kind(kind))]


def site_names(kind: Kind, sites: Sequence[Site]) -> list[str]:
    """One without a name goes by its position."""
    schema = SITE_SCHEMAS[kind]
    return [schema.name_of(site.values) or str(at) for at, site in enumerate(sites, 1)]


def site_id(kind: Kind, site: Site, position: int) -> str:
    """As a command's table has it: its ID, or else its name, or else its position."""
    schema = SITE_SCHEMAS[kind]
    own = as_text(site.values.get(schema.identity.name))
    return own or schema.name_of(site.values) or str(position)


def problems_of(kind: Kind, site: Site) -> list[str]:
    """A sentence for each bad entry, then the remarks of its analyses."""
    sentences = SITE_SCHEMAS[kind].problems(Record(site.values))
    sentences += [line for one in site.results.values() for line in Record({}, one).remarks]
    sentences += [line for one in site.baselines for line in METER.problems(one)]
    return list(dict.fromkeys(sentences))


def kind_in(path: Path) -> Kind:
    """What a file is for. A table of houses holds a volume, a test or types of dwelling."""
    from engine.airtightness.sources import is_hot2000  # the window starts without the readers
    from engine.readers.layout import find_layouts
    from engine.readers.opening import read_grids

    if path.is_dir() or is_hot2000(path):
        return "house"
    try:
        layouts = find_layouts(read_grids(path), HOUSE)
    except InputError:
        return "building"  # its readers know more kinds of file, and say what is wrong
    signs = (HOUSE["dwelling_type"], HOUSE["volume_m3"], HOUSE["ach50"])
    cells = (
        match.field.parse(layout.grid.cell(row, column), match.unit)
        for layout in layouts
        if HOUSE["year_built"] in layout.fields
        for column, match in enumerate(layout.matches)
        if match.field and match.field in signs
        for row in range(layout.first_row, layout.first_row + _ROWS_JUDGED)
    )
    return "house" if any(isinstance(cell, str | float) for cell in cells) else "building"


# Editing


def _changed(before: Row, after: Row) -> set[str]:
    return {name for name in before.keys() | after.keys() if before.get(name) != after.get(name)}


def edited(kind: Kind, site: Site, values: Row) -> Site:
    """The site with other entries, and without the results that stood on those that changed.
    An analysis is asked of a building for as long as any of its settings is filled in."""
    if kind == "house":
        values = settled(values)
        stale = _changed(site.values, values) - _LABELS or not site.results
        return replace(
            site, values=values, results={"airtightness": None} if stale else site.results
        )
    changed, results = _changed(site.values, values) - _LABELS, dict(site.results)
    shared = bool(changed & _SHARED)
    for name in ("benchmarking", "faults"):
        own = bool(changed & SETTINGS[name])
        if own and not values.keys() & SETTINGS[name]:
            results.pop(name, None)
        elif own or (shared and name in results):
            results[name] = None
    baselines = tuple(Record(one.values) for one in site.baselines) if shared else site.baselines
    return replace(site, values=values, results=results, baselines=baselines)


def with_baseline(site: Site, at: int, values: Row) -> Site:
    """`values` are the building's entries with the settings of one baseline, which is a new one
    if `at` is past the last."""
    settings = {name: cell for name, cell in values.items() if name in SETTINGS[PER_METER]}
    site = edited("building", site, {n: cell for n, cell in values.items() if n not in settings})
    baselines = list(site.baselines)
    before = baselines[at] if at < len(baselines) else Record()
    stale = _changed(before.values, settings) - _LABELS
    baselines[at : at + 1] = [Record(settings, None if stale else before.result)]
    return replace(site, baselines=tuple(baselines))


def without_results(site: Site, names: Collection[str]) -> Site:
    """The entries are copied, so that no result that is on its way can arrive for them."""
    for name in names:
        site = site.with_results(name, [None] * len(site.records(name)))
    return replace(site, values=dict(site.values))


def with_only(job: Job, name: str) -> Job:
    """The sites that one analysis is asked of, without the others."""
    kind = ANALYSES[name]
    sites = (
        replace(site, results={})
        if name == PER_METER
        else replace(site, results={name: site.results[name]}, baselines=())
        for site in job.of_kind(kind)
        if is_asked(name, [site])
    )
    part = job.only(kind, sites)
    whole = len(part.every_site) == len(job.every_site)
    return replace(job, sites=part.sites) if whole else part


def merged_sites(kind: Kind, first: Site, second: Site) -> tuple[Site, list[str]]:
    """One site with the entries, meters and measures of both. Where they differ the first's
    entry is kept, and its label is returned."""
    values, clashes = second.values | first.values, []
    for name in first.values.keys() & second.values.keys():
        ours, theirs = first.values[name], second.values[name]
        if ours != theirs and (both := _both(name, ours, theirs)) is not None:
            values[name] = both
        elif ours != theirs:
            clashes.append(name)
    if TIMEZONE.name in clashes:
        raise InputError("The two are in different time zones. Correct one of them first.")
    one, other = (edited(kind, site, values) for site in (first, second))
    site = Site(
        values,
        {**other.results, **one.results},
        one.baselines + other.baselines,
        _joined(first.findings, second.findings),
        _joined(first.measures, second.measures),
        first.photos + second.photos,
    )
    return site, [field.label for field in SITE_SCHEMAS[kind] if field.name in clashes]


def _joined(ours: tuple[T, ...], theirs: tuple[T, ...]) -> tuple[T, ...]:
    keys = {item.key for item in ours}
    return (*ours, *(item for item in theirs if item.key not in keys))


def _both(name: str, ours: Cell, theirs: Cell) -> Cell:
    """For the entries that can hold what both sites do."""
    if name == fields.BILLS.name:
        return bills_cell(merged(bills_in(ours), bills_in(theirs), replace=False))
    if name == READINGS.name and isinstance(theirs, Attachment):
        from engine.site.series.stored import sources_of, with_sources  # it loads numpy

        return with_sources(ours, sources_of(theirs))
    if name == EXCLUDED.name:
        return periods_cell([*periods_in(ours), *periods_in(theirs)])
    if name == UNITS.name:
        return f"{as_text(theirs)}\n{as_text(ours)}"
    return f"{as_text(ours)}\n\n{as_text(theirs)}" if name == fields.NOTES.name else None


# Calculating


def calculate(
    name: str, records: Sequence[Record], progress: Progress = silent, model: Model = None
) -> Sequence[Record]:
    """Each new result is marked with the version of the method that gave it."""
    analysis = analysis_named(name)
    done = analysis.calculate(records, progress, model)
    for before, after in zip(records, done, strict=True):
        if before.result is None and after.result is not None:
            after.result[_VERSION] = analysis.method_version
    return done


def calculated(job: Job, kind: Kind, sites: Sequence[Site], progress: Progress) -> list[Site]:
    """Sites of the job, with every result that is asked of them."""
    done = list(sites)
    for name in (name for name, its_kind in ANALYSES.items() if its_kind == kind):
        asked = enumerate(site.records(name) for site in done)
        pending = {at: its for at, its in asked if any(one.result is None for one in its)}
        if pending:
            every = [record for records in pending.values() for record in records]
            results = (r.result for r in calculate(name, every, progress, job.models.get(name)))
            for at, records in pending.items():
                done[at] = done[at].with_results(name, [next(results) for _ in records])
    return done


def completed(job: Job, progress: Progress = silent) -> Job:
    """The job with every result. Those that it already holds stay as they were reported."""
    for kind in KINDS:
        if not all(site.is_calculated for site in job.of_kind(kind)):
            job = job.with_sites(kind, calculated(job, kind, job.of_kind(kind), progress))
    cards: dict[str, object] = {}
    for analysis in analyses_of(job):
        used, known = analysis.models_used(job.records(analysis.name)), job.cards
        if used - set(known):
            now = analysis.cards(job.models.get(analysis.name))
            known = known | {name: asdict(card) for name, card in now.items()}
        cards |= {name: card for name, card in known.items() if name in used}
    return replace(job, cards=cards)


def outdated(job: Job) -> dict[str, str]:
    """The title, by name, of each analysis with results from an earlier method or model."""

    def is_outdated(analysis: Analysis) -> bool:
        records = [record for record in job.records(analysis.name) if record.result is not None]
        if any(record.number(_VERSION) != analysis.method_version for record in records):
            return True
        used = analysis.models_used(records)
        return bool(used and used - set(analysis.cards(job.models.get(analysis.name))))

    return {one.name: one.title for one in analyses_of(job) if is_outdated(one)}


def assessed(job: Job, analysis: Analysis) -> Assessed:
    """`job` is one that `completed` gave."""
    records = job.records(analysis.name)
    used = analysis.models_used(records)
    cards = {name: Card.from_json(card) for name, card in job.cards.items() if name in used}

    @cache
    def owners() -> list[Site]:
        sites = job.of_kind(ANALYSES[analysis.name])
        return [site for site in sites for _ in site.records(analysis.name)]

    model = job.models.get(analysis.name)
    return Assessed(records, job.units, cards, model, lambda at: advice_of(owners()[at], job.units))


def advice_of(site: Site, system: UnitSystem) -> Advice:
    """What a calculated site calls for."""
    results = [(analysis_named(n), r) for n in ANALYSES for r in site.records(n) if r.result]
    found = (finding for one, record in results for finding in one.findings(record, system))
    findings = reviewed(site.findings, found)
    suggested = (measure for one, record in results for measure in one.measures(record, system))
    remedies = (finding.measure for finding in findings if not finding.lapsed)
    loads = {use: kwh for one, record in results for use, kwh in one.loads(record).items()}
    measures = counted_once(reviewed(site.measures, suggested, remedies))
    return Advice(findings, measures, Terms.of(site.values, loads))
